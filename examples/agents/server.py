"""The server of the idempotent-payment example:

    sccheck conform idempotent-payment --role server -- python3 server.py
"""
import json
import os
import sys


def handle(message, key):
    global calling
    receipt = os.path.join(folder, f"done-{key}")  # on disk, so that it survives a crash
    if message == "pay" and os.path.exists(receipt):
        return [{"message": "paid"}]
    if message == "pay" and key not in busy:
        busy.add(key)
        calling = True
        return [{"message": "charge", "with": {"key": key}}]
    if message == "charged" and calling:
        open(receipt, "w").close()
        busy.discard(key)
        calling = False
        return [{"message": "paid"}]
    return []


for line in sys.stdin:
    event, send = json.loads(line), []
    if event["event"] in ("start", "restart"):
        folder, busy, calling = event["dir"], set(), False
    elif event["event"] == "message":
        send = handle(event["message"], event["with"]["key"])
    print(json.dumps({"send": send}), flush=True)

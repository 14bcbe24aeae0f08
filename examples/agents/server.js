// The server of the idempotent-payment example, which also shows one of its variables:
//
//     sccheck conform idempotent-payment --role server -- node server.js
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");

let folder, busy, calling;

function handle(message, key) {
  const receipt = path.join(folder, `done-${key}`); // on disk, so that it survives a crash
  if (message === "pay" && fs.existsSync(receipt)) return [{ message: "paid" }];
  if (message === "pay" && !busy.has(key)) {
    busy.add(key);
    calling = true;
    return [{ message: "charge", with: { key } }];
  }
  if (message === "charged" && calling) {
    fs.writeFileSync(receipt, "");
    busy.delete(key);
    calling = false;
    return [{ message: "paid" }];
  }
  return [];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const e = JSON.parse(line);
  if (e.event === "start" || e.event === "restart") [folder, busy, calling] = [e.dir, new Set(), false];
  const send = e.event === "message" ? handle(e.message, e.with.key) : [];
  console.log(JSON.stringify({ send, vars: { calling } }));
});

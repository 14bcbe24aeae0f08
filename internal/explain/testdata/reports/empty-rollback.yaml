# overtaken: in try-confirm-cancel, the cancel that a timeout sent arrives before the try, which then holds the funds for ever.
sccheck: 1
roles: {manager: 1, account: 1}
vars:
  manager: {outcome: [running, confirmed, cancelled]}
  account: {frozen: bool}
messages:
  try: {from: manager, to: account}
  tried: {from: account, to: manager}
  undo: {from: manager, to: account}
  spend: {from: manager, to: account}
moves:
  begin: {by: manager, then: send try}
  confirm: {by: manager, on: tried, when: outcome == running, then: [outcome = confirmed, send spend]}
  expire: {by: manager, when: outcome == running and age(try) > 1, then: [outcome = cancelled, send undo]}
  freeze: {by: account, on: try, then: [frozen = true, send tried]}
  thaw: {by: account, on: undo, when: frozen, then: frozen = false}
  pay: {by: account, on: spend, then: frozen = false}
network: {order: unordered}
properties:
  nothing_frozen: {finally: not account.frozen}

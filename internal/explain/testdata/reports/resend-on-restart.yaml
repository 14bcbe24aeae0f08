# crash: a worker that restarts replays its journal, although the first call had got through.
sccheck: 1
roles: {worker: 1, mailer: 1}
vars:
  worker: {pending: bool}
  mailer: {mails: 0..2}
messages:
  mail: {from: worker, to: mailer}
  done: {from: mailer, to: worker}
moves:
  start: {by: worker, then: [pending = true, send mail]}
  replay: {by: worker, on: restart, when: pending, then: send mail}
  post: {by: mailer, on: mail, then: [mails = mails + 1, send done]}
  clear: {by: worker, on: done, then: pending = false}
crashes: {worker: {forgets: []}}
properties:
  once: {always: mailer.mails <= 1}

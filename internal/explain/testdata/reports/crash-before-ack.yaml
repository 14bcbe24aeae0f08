# crash: the consumer dies after the side effect and before its acknowledgement, so the redelivery repeats it.
sccheck: 1
roles: {broker: 1, consumer: 1, smtp: 1}
vars: {broker: {acked: bool}, consumer: {stage: [idle, sending, sent_ok]}, smtp: {mails: 0..2}}
messages:
  job: {from: broker, to: consumer}
  ack: {from: consumer, to: broker}
  hello: {from: consumer, to: broker}
  mail: {from: consumer, to: smtp}
  accepted_mail: {from: smtp, to: consumer}
moves:
  push: {by: broker, then: send job}
  requeue: {by: broker, on: hello, when: not acked and made(push), then: send job}
  take: {by: consumer, on: job, when: stage == idle, then: [stage = sending, send mail]}
  post: {by: smtp, on: mail, then: [mails = mails + 1, send accepted_mail]}
  note: {by: consumer, on: accepted_mail, when: stage == sending, then: stage = sent_ok}
  finish: {by: consumer, when: stage == sent_ok, then: send ack}
  settle: {by: broker, on: ack, then: acked = true}
  reconnect: {by: consumer, on: restart, then: send hello}
crashes: {consumer: {forgets: [stage]}}
properties:
  once: {always: smtp.mails <= 1}

# lost: PUBREC is lost, the publish is sent again, and a broker that does not look at the id forwards it twice.
sccheck: 1
roles: {device: 1, broker: 1, app: 1}
vars: {device: {stage: [idle, published, released, done]}, app: {got: 0..1}}
messages:
  publish: {from: device, to: broker}
  pubrec: {from: broker, to: device}
  pubrel: {from: device, to: broker}
  pubcomp: {from: broker, to: device}
  event: {from: broker, to: app}
moves:
  begin: {by: device, then: [stage = published, send publish]}
  resend: {by: device, when: stage == published and age(publish) > 2, then: send publish}
  forward: {by: broker, on: publish, then: [send event, send pubrec]}
  let_go: {by: device, on: pubrec, when: stage == published, then: [stage = released, send pubrel]}
  complete: {by: broker, on: pubrel, then: send pubcomp}
  end: {by: device, on: pubcomp, then: stage = done}
  consume: {by: app, on: event, then: got = got + 1}
network: {order: fifo, delay: 1, lose: 1, reliable: [event]}
properties:
  ends: {possible: device.stage == done}

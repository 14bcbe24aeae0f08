# duplicated: a repeated window update gives the sender credit twice, and it overruns the receiver's buffer.
sccheck: 1
roles: {sender: 1, receiver: 1}
vars:
  sender: {credit: {values: 0..3, start: 1}}
  receiver: {buffered: 0..3}
messages:
  data: {from: sender, to: receiver}
  window: {from: receiver, to: sender}
moves:
  push: {by: sender, when: credit > 0, times: 3, then: [credit = credit - 1, send data]}
  buffer: {by: receiver, on: data, then: buffered = buffered + 1}
  drain: {by: receiver, when: buffered > 0, then: [buffered = buffered - 1, send window]}
  top_up: {by: sender, on: window, then: credit = credit + 1}
network: {order: fifo, duplicate: 1, reliable: [data]}
properties:
  fits: {always: receiver.buffered <= 1}

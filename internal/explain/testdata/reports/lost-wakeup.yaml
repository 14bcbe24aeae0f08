# lost: the only notice that a lock is free is lost, and the waiter never asks again.
sccheck: 1
roles: {lock: 1, waiter: 1}
vars: {lock: {taken: {values: bool, start: true}, watched: bool}, waiter: {has: bool}}
messages:
  freed: {from: lock, to: waiter}
moves:
  watch: {by: waiter, to: lock}
  note: {by: lock, on: watch, then: [watched = true, send freed if not taken]}
  free: {by: lock, urgency: immediate, then: [taken = false, send freed if watched]}
  enter: {by: waiter, on: freed, then: has = true}
network: {order: fifo, delay: 1, lose: 1, reliable: [watch]}
properties:
  gets_in: {whenever: waiter.sent(watch), eventually: waiter.has, within: 5}

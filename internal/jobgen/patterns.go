package jobgen

var keyPattern = pattern{
	head: `
roles: {a: «1|1|2», b: 1}
define: {n: «2|3|3», key: 1..n}
vars:
  a: {cur: 0..n, tries(key): 0..2, done(key): bool}
  b: {seen(key): bool, last: {values: 0..n, start: «0|0|0|0|1»}, link(key): 0..n, total: 0..«n|n|2»}
messages:
  req: {from: a, to: b, with: {k: key}}
  two: {from: a, to: b, with: {k: key, j: 0..n}}
  ack: {from: b, to: a, with: {k: key}}
network: {order: «fifo|unordered|unordered», delay: «unbounded|unbounded|1», «lose: 0|lose: 1|duplicate: 1»}
replies: {match: «any|any|id»}
«||||crashes: {b: {forgets: [«seen|last|link»]}}»`,
	always: 2,
	moves: []string{
		`try: {by: a, with: {k: key}, times: «1|2|2», when: "«not done(k)|tries(k) < 1|cur != k|not cur|cur == 0 or k == cur|k != 1|k >= cur»", then: ["«cur = k|tries(k) = tries(k) + 1»", "send req(k = k)"]}`,
		`serve: {by: b, on: req, when: "«true|not seen(req.k)|last != req.k|last < 1»", then: ["«total = total + 1 if not seen(req.k)|link(req.k) = last|link(last) = req.k if last > 0|assert last != req.k»", "«seen(req.k) = true|last = req.k»", "send ack(k = «req.k|req.k|req.k|req.k|last|1»)"]}`,
		`note: {by: a, on: ack, then: "«done(ack.k) = true|cur = 0 if cur == ack.k|cur = ack.k|done(k) = k == ack.k for k in key|cur = k for k in key if tries(k) > 0»"}`,
		`both: {by: a, with: {k: key}, when: "«cur > 0|done(k)|tries(k) > 0»", then: "send two(k = k, j = cur)", urgency: «optional|eventual|immediate»}`,
		`pair: {by: b, on: two, then: "«link(two.k) = two.j|seen(two.j) = false if two.j != 0|last = two.j|seen(two.k) = two.k == two.j|total = two.j»"}`,
		`flush: {by: b, peer: a, when: "«any|all»(seen(k) for k in key)", then: "«send ack(k = k) for k in key if seen(k)|seen(k) = false for k in key|link(k) = k for k in key»"}`,
	},
	properties: []string{
		`always: "b.total == count(b.seen(k) for k in key)"`,
		`always: "all(x.done(k) implies b.seen(k) for x in a for k in key)"`,
		`finally: "«all|any»(x.done(k) or x.cur == k for x in a for k in key)"`,
		`«never|possible»: "any(b.link(k) != 0 and b.link(b.link(k)) == k for k in key)"`,
		`«never|possible»: "b.last == «0|2|n» and any(b.seen(k) for k in key)"`,
		`«never|possible»: "count(b.seen(k) or b.last == k for k in key) > 1 and quiet"`,
		`always: "sum(k for k in key if b.seen(k)) != 3"`,
		`for: "x in a, k in key", whenever: "«x.cur == k|x.tries(k) > 0»", eventually: "«b.seen(k)|x.done(k)|b.last == k»"«||, within: 1»`,
	},
}

var namePattern = pattern{
	head: `
roles: {p: «2|3|3|3»}
define: {slot: 1..«1|2»}
vars:
  p: {friend: p, knows(p): bool, booked(slot): p, busy: bool}
messages:
  intro: {from: p, to: p, with: {who: p}}
  ok: {from: p, to: p, with: {s: slot}}
network: {order: «fifo|unordered», delay: «unbounded|unbounded|0|1», lose: «0|0|1»}
«||||crashes: {p: {forgets: [«friend|knows»], down: «0|forever»}}»`,
	always: 2,
	moves: []string{
		`hello: {by: p, to: p, with: {s: slot}, when: "not busy«|| and friend == none| and booked(s) == none| and not knows(peer)|| and peer > self»", then: [busy = true«|, friend = peer»]}`,
		`greet: {by: p, on: hello, when: "«true|friend == none|booked(hello.s) == none»", then: ["«send intro(who = friend) if friend != none|send ok(s = hello.s)|send intro(who = peer) to friend if friend != none|send intro(who = self)»", "«friend = peer|knows(peer) = true|booked(hello.s) = peer»"]}`,
		`meet: {by: p, on: intro, then: "«friend = intro.who|knows(intro.who) = true|assert intro.who != friend»"«|, urgency: optional»}`,
		`book: {by: p, on: ok, then: "«booked(ok.s) = peer|friend = none|knows(x) = x == peer for x in p»"}`,
		`drop: {by: p, when: "friend != none and «knows(friend)|received(hello, friend)»", then: friend = «none|self»}`,
	},
	properties: []string{
		`«always|finally»: "all(x.friend == y implies y.friend == x for x in p for y in p)"`,
		`«never|possible»: "all(x.friend != none and x.friend != x for x in p)"`,
		`«never|possible»: "any(x.knows(y) and y.knows(z) and z.knows(x) for x in p for y in p for z in p)"`,
		`always: "all(count(y.booked(s) == x for y in p) <= 1 for x in p for s in slot)"`,
		`finally: "any(x.knows(x.friend) or x.busy for x in p)"`,
		`for: "x in p, y in p", whenever: "x.sent(hello, y)", eventually: "«y.friend == x|y.knows(x)|y.received(hello, x)»"`,
	},
}

var phasePattern = pattern{
	head: `
roles: {hub: 1, w: «1|2»}
vars:
  hub: {phase: [open, closing, closed], votes(w): bool, n: 0..2, spare: 0..2}
  w: {stage: 0..2, tries: 0..2, note: bool}
messages:
  vote: {from: w, to: hub, with: {yes: bool}}
  stop: {from: hub, to: w}
network: {order: «fifo|unordered», «lose: 0|lose: 1|duplicate: 1»}
«|||crashes: {«hub: {forgets: [«phase|votes|n»]}|w: {forgets: [«stage|tries»]}»}»`,
	always: 3,
	moves: []string{
		`cast: {by: w, with: {v: bool}, times: «1|2|3|5», when: "stage «== 0|!= 2|== 0» and «tries < 2|not note|tries == 0|true»", then: ["«tries = tries + 1|note = true|stage = stage + 1|tries = 1 if v»", send vote(yes = v)]}`,
		`tally: {by: hub, on: vote, «|times: 1, |times: 2, »when: "«phase == open|phase != closed|phase == open and n < 2|n < 2»", then: "«votes(peer) = vote.yes|n = n + 1|n = n + 1 if vote.yes else spare = n»"}`,
		`close: {by: hub, times: «1|2», when: "phase «== open|!= closed» and «n > 0|all(votes(x) for x in w)|any(received(vote, x) for x in w)|spare == 0»", then: ["phase = «closing|closed|closed if n > 0 else phase = closing»", send stop to all], urgency: «eventual|optional»}`,
		`halt: {by: w, on: stop, when: "«true|stage == 0|tries > 0»", then: "«stage = 2|stage = 1|stage = tries»"}`,
		`again: {by: hub, when: "phase == closing«| and spare > 0| and made(close) == 1»", then: "«phase = open|phase = closed|n = 0|spare = spare + 1»"}`,
		`rest: {by: w, times: «1|2», when: "«stage == 1|stage == 1 and note|note and stage < 2|tries == 2»", then: "«stage = 2|stage = 0|note = false|tries = 0»"}`,
	},
	properties: []string{
		`finally: hub.phase «==|!=» closed`,
		`«never|possible»: "hub.phase == «open|closing|closed» and «all|any»(x.stage == «1|2» for x in w)"`,
		`«always|finally»: "hub.n <= «1|count(x.stage > 0 for x in w)»"`,
		`for: x in w, whenever: "«x.sent(vote)|x.stage == 0|x.note»", eventually: "«x.stage > 0|hub.phase == closed»"`,
		`«never|possible»: "any(x.made(cast) == 2 for x in w) and quiet"`,
		`always: "all(«hub.received(vote, x)|x.sent(vote)» + hub.n < «3|4|5|6» for x in w)"`,
	},
}

var spokePattern = pattern{
	head: `
roles: {hub: 1, s: «2|2|3»}
commitments: {c: {debtor: s, creditor: hub«||, once: true|, if: go|, then: done»}}
vars:
  hub: {got(s): bool, shut: bool}
  s: {step: 0..2}
messages:
  go: {from: hub, to: s}
  done: {from: s, to: hub}
network: {order: «fifo|unordered», «lose: 0|lose: 0|lose: 1|duplicate: 1»}
replies: {match: «any|id»}
«check: []|check: [handled]|check: [same_commitments, aligned]|»
«|||||crashes: {s: {forgets: [«c|step»]}}»`,
	always: 2,
	moves: []string{
		`ask: {by: hub, say: «propose adopt c|create c», when: "«true|true|not shut|not any(accepted(c, x) for x in s)»"«|, urgency: optional»}`,
		`take: {by: s, «say: accept adopt c|on: ask, say: accept adopt c|on: ask», then: "«step = 1|step = step + 1|send done»"«||, urgency: optional»}`,
		`refuse: {by: s, say: «reject adopt c|cancel c», when: "«step == 0|received(ask)»"«|, urgency: optional»}`,
		`work: {by: s, when: "«step == 1|accepted(c)|received(go)»", then: [step = 2, send done]«||, urgency: immediate|, urgency: optional»}`,
		`note: {by: hub, on: done, when: "«true|not got(peer)|not shut»", then: "«got(peer) = true|got(peer) = true|shut = true|assert accepted(c)»"}`,
		`push: {by: hub, peer: s, when: "«accepted(c)|sent(ask)|sent(ask) and not any(got(x) for x in s)»", then: send go}`,
		`end: {by: hub, when: "not shut and «any|all»(«got(x)|accepted(c, x)» for x in s)", then: [shut = true«|, send go to all»]}`,
	},
	properties: []string{
		`«always|finally»: "count(«x.accepted(c)|hub.got(x)|x.step == 2» for x in s) <= «1|2|3»"`,
		`finally: "all(«x.step != 1|hub.got(x) == (x.step == 2)|x.accepted(c) == hub.accepted(c, x)» for x in s)"`,
		`«never|possible»: "any(x.step == 2 and not y.received(ask) for x in s for y in s)"`,
		`never: "any(hub.got(x) and «x.step == 0|not x.sent(done)» for x in s)"`,
		`for: x in s, whenever: "«x.received(ask)|x.step == 1»", eventually: "«x.step > 0|hub.got(x)|hub.shut|x.sent(done)»"`,
		`whenever: "any(x.step == 1 for x in s)", eventually: "«all(x.step != 1 for x in s)|count(x.step == 2 for x in s) == 1|quiet»"`,
	},
}

var clockPattern = pattern{
	head: `
roles: {hub: 1, s: 2}
commitments:
  c: {debtor: s, creditor: hub}
  d: {debtor: s, creditor: hub, then: done, within: «0|1»}
vars: {s: {late: bool}}
messages: {done: {from: s, to: hub}}
network: {order: «fifo|fifo|unordered», delay: «0|1|1|unbounded», lose: «0|0|0|1»}
replies: {match: «any|id|id», timed: «received|sent»}
«||||clocks: {s: 1}»
«check: []|check: [same_commitments]|check: [consent]|»
«||||||crashes: {«s|hub»: {forgets: [], down: 1}}»`,
	always: 2,
	moves: []string{
		`ask: {by: hub, say: propose adopt c within «1|2|1..2», when: "«true|true|not any(open(ask, x) or accepted(c, x) for x in s)|all(not sent(ask, x) or age(ask, x) > 0 for x in s)»"«||, urgency: immediate|, urgency: optional»}`,
		`take: {by: s, say: accept adopt c, when: "«true|age(ask) == 0|age(ask) <= 1»"«||, urgency: timely|, urgency: immediate»}`,
		`pass: {by: s, say: reject adopt c«|, urgency: optional»}`,
		`deliver: {by: s, do: fulfil c«||, urgency: immediate»}`,
		`bind: {by: hub, say: create d, when: "«accepted(c)|expired(ask)|fulfilled(c) and not any(accepted(d, x) for x in s)»"«|, urgency: immediate»}`,
		`finish: {by: s, when: active(d), then: send done«|, urgency: timely»}`,
		`lapse: {by: s, when: "received(ask) and age(ask) > «0|1»", then: late = true«|, urgency: immediate»}`,
	},
	properties: []string{
		`«always|finally»: "count(«x.accepted(c)|x.late|hub.expired(ask, x)» for x in s) <= «1|2»"`,
		`«always|finally»: "all(«x.accepted(c) implies not hub.expired(ask, x)|not x.violated(d)|hub.accepted(c, x) <= x.accepted(c)» for x in s)"`,
		`«never|possible»: "any(«hub.expired(ask, x)|x.late» and «hub.open(ask, y)|not y.received(ask)» for x in s for y in s)"`,
		`for: x in s, whenever: "«hub.open(ask, x)|x.accepted(c)»", eventually: "«hub.expired(ask, x) or hub.accepted(c, x)|x.fulfilled(c)|not hub.open(ask, x)»"«|||, within: 2»`,
		`whenever: "any(hub.open(ask, x) for x in s)", eventually: "«count(hub.expired(ask, x) for x in s) == 1|any(x.received(ask) for x in s)»"`,
	},
}

package job_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

func listing[T any](items []T, word func(T) string) string {
	var words []string
	for _, item := range items {
		words = append(words, word(item))
	}
	return "[" + strings.Join(words, "; ") + "]"
}

func fieldText(f job.Field) string        { return f.Name + " " + f.Domain.String() }
func messageName(m *job.Message) string   { return m.Name }
func propertyName(p *job.Property) string { return p.Name }

// outline spells out all that a job with state holds, but for the trees of its expressions.
func outline(j *job.Job) string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("network %v, log %v", j.Network, *j.Log)
	for _, r := range j.Roles {
		line("role %s %d, ordered %t", r.Name, r.Count, r.Ordered)
		if c := r.Crash; c != nil {
			line("  crashes ×%d, down %d, forever %t, forgets %s %s", c.Times, c.Down, c.Forever,
				listing(c.Variables, func(v *job.Variable) string { return v.Name }),
				listing(c.Commitments, func(k *job.Commitment) string { return k.Name }))
		}
	}
	for _, v := range j.Variables {
		line("variable %s.%s%v in %s from %s", v.Role.Name, v.Name, v.Index, v.Domain, v.Domain.Format(v.Start))
	}
	for _, k := range j.Commitments {
		line("commitment %s%s, initially %t, once %t, if %s then %s within %d", k.Name, listing(k.Terms.Keys, fieldText),
			k.Initially, k.Once, listing(k.Terms.If, messageName), listing(k.Terms.Then, messageName), k.Terms.Within)
	}
	for _, m := range j.Messages {
		line("message %s%s %s>%s, reliable %t, says %s", m.Name, listing(m.With, fieldText), m.From.Name, m.To.Name,
			m.Reliable, listing(m.Say, job.Token.String))
	}
	for _, m := range j.Moves {
		line("move %s%s by %s ×%d %s, when %s, then %s", m.Name, listing(m.With, fieldText), m.By.Name, m.Times, m.Urgency,
			m.When, listing(m.Then, job.Statement.String))
		if m.To != nil {
			line("  toward %s", m.To.Name)
		}
		if m.On != nil {
			line("  on %s", m.On.Name)
		}
		if m.OnRestart {
			line("  on a restart")
		}
	}
	for _, p := range j.Properties {
		line("property %s: %s %v %v, timed %t %d, expect %s", p.Name, p.Kind, p.Body, p.Eventually, p.Timed, p.Within, p.Expect)
	}
	return b.String()
}

func TestStoredJobWithState(t *testing.T) {
	jobs, err := readAll(contents(t, "testdata/state.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	got := outline(jobs[0]) + "\n" + outline(jobs[2])
	if diff := cmp.Diff(strings.ReplaceAll(contents(t, "testdata/state.txt"), "\r", ""), got); diff != "" {
		t.Errorf("the job is read differently (-want +got):\n%s", diff)
	}
}

// shop ends inside `moves`. Its tests add a line, or change a key.
const shop = `sccheck: 1
roles: {client: 2, server: 1, bank: 1}
define:
  keys: 2
  key_id: 1..keys
  over(s): s in (done, failed)
  idle_now: state == idle
vars:
  server: {state: [idle, done, failed], n: 0..3, seen(key_id): bool, ready(client): bool, leader: client}
  client: {mood: [glad, idle]}
commitments:
  job: {debtor: server, creditor: client, with: {k: key_id}}
  loan: {debtor: server, creditor: bank}
messages:
  pay: {from: client, to: server, with: {key: key_id}}
  paid: {from: server, to: client}
  offer: {from: server, to: client, with: {key: key_id, who: client}}
  report: {from: server, to: bank}
properties: {p: {always: true}}
moves:
  ping: {by: client, to: server}
  rest: {by: server}
`

func adding(fields string) string { return shop + "  m: {" + fields + "}\n" }
func handler(statement string) string {
	return shop + "  m:\n    by: server\n    on: pay\n    then: " + statement + "\n"
}
func acting(statement string) string {
	return shop + "  m:\n    by: server\n    then: " + statement + "\n"
}
func claim(text string) string {
	return strings.Replace(shop, "properties: {p: {always: true}}", "properties:\n  p:\n    always: "+text, 1)
}

// section adds an entry to the start of a section.
func section(text, name, entry string) string {
	return strings.Replace(text, "\n"+name+":\n", "\n"+name+":\n  "+entry+"\n", 1)
}
func defining(entry string) string  { return section(shop, "define", entry) }
func declaring(entry string) string { return section(shop, "vars", "bank:\n    "+entry) }
func committing(rest string) string {
	return section(shop, "commitments", "c: {debtor: server, creditor: client, "+rest+"}")
}

func TestDefaultTimes(t *testing.T) {
	for fields, want := range map[string]int{
		"by: server":                                                            1,
		"by: server, peer: client":                                              1,
		"by: server, say: create loan":                                          1,
		"by: server, say: propose adopt loan":                                   1,
		"by: server, say: [accept adopt loan, cancel loan]":                     1,
		"by: server, say: accept adopt loan, then: send report":                 1,
		"by: server, say: accept adopt loan, then: n = 1 if n else send report": 1,
		"by: server, say: accept adopt loan, then: n = 1":                       job.Unlimited,
		"by: server, do: fulfil loan, then: send report":                        job.Unlimited,
		"by: server, on: pay, then: send paid":                                  job.Unlimited,
		"by: server, on: pay, times: keys":                                      2,
	} {
		if got := valid(t, adding(fields)).Move("m").Times; got != want {
			t.Errorf("%s: times is %d, want %d", fields, got, want)
		}
	}
}

func TestPropertiesCheckedByDefault(t *testing.T) {
	const four = "shared_state; same_commitments; consent; sound_replies"
	const plain = "sccheck: 1\nroles: {a: 1, b: 1}\nproperties: {p: {always: true}}\nmoves: {m: {by: a, to: b}}\n"
	for _, c := range []struct{ text, want string }{
		{plain, "[p]"},
		{plain + "commitments: {}", "[" + four + "; p]"}, // as a stored job may have it
		{plain + "commitments: {}\nvars: {a: {n: bool}}", "[p]"},
		{shop, "[" + four + "; p]"},
		{committing("if: pay"), "[" + four + "; aligned; p]"},
		{committing("then: paid") + "check: []", "[p]"},
		{acting("n = 1") + "check: [handled]", "[handled; in_range; p]"},
		{acting("assert n == 0") + "check: []", "[assertions; in_range; p]"},
		{strings.Replace(plain, "{p:", "{in_range:", 1), "[in_range]"},
	} {
		if got := listing(valid(t, c.text).Properties, propertyName); got != c.want {
			t.Errorf("%s\nchecks %s, want %s", c.text, got, c.want)
		}
	}
}

func TestOrderDefaultsToFIFO(t *testing.T) {
	for text, want := range map[string]job.Order{
		shop:                 job.Sync,
		shop + "crashes: {}": job.Sync,
		adding("by: server, on: pay") + "network: {lose: 1}": job.FIFO,
		shop + "crashes: {bank: {forgets: []}}":              job.FIFO,
	} {
		if got := valid(t, text).Network.Order; got != want {
			t.Errorf("%s\nhas the order %s, want %s", text, got, want)
		}
	}
}

func TestEmptyCountsAsLeftOut(t *testing.T) {
	want := valid(t, adding("by: server"))
	same(t, valid(t, adding("by: server, say: [], with: {}, then: [], when: []")+"network: []\ncrashes: []\nlog: {with: {}}"), want)
}

func TestAgeLimitOfMessagesAndActs(t *testing.T) {
	j := valid(t, adding("by: server, peer: client, when: age(pay) > keys and age(rest) < 5 or age(pay) == 1"))
	for name, want := range map[string]string{"pay": "2 true", "rest": "5 true", "paid": "0 false"} {
		if got := fmt.Sprint(j.AgeLimitOf(j.Role("server"), name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestWithAgentsResizesDomains(t *testing.T) {
	j, err := valid(t, shop, "roles.client=any").WithAgents(5)
	if err != nil {
		t.Fatal(err)
	}
	server := j.Role("server")
	if cells, leader := j.Variable(server, "ready").Cells(), j.Variable(server, "leader"); cells != 5 ||
		leader.Domain.Size() != 6 || leader.Start != expr.NoAgent {
		t.Errorf("ready has %d cells, and leader is %+v", cells, leader)
	}
}

// Each of these looks like an error, and is none.
func TestOddButValid(t *testing.T) {
	for _, text := range []string{
		// No word is reserved in a job that does not need it.
		"sccheck: 1\nroles: {none: 1, bool: 1, else: 1, send: 1, down: 1}\ncommitments: {made: {debtor: none, creditor: bool}}\n" +
			"moves: {restart: {by: none, to: else, when: none != else}, for: {by: send, to: down, when: sent(for)}}\n" +
			"properties: {aligned: {always: none.accepted(made)}, handled: {always: down.received(for)}}",
		shop + "  restart: {by: client, to: server}\n  m: {by: server, on: restart}",
		shop + "  restart: {by: client}\ncrashes: {client: {forgets: [], down: forever}}\n",
		declaring("open: [active, sent, to]"),
		declaring("state: bool"),
		declaring("down: bool"),
		declaring("x: {values: bool, start: 2}"),
		declaring("x: {values: client, start: none}"),
		defining("unused: nothing == known"),
		defining("p: (keys - 3) + 1"),
		section(claim("open and server.n"), "define", "open: server.n == 1"),
		section(claim("mode == done or over(done)"), "define", "mode: idle"),
		section(handler("n = 1 if pay.key"), "messages", "all: {from: client, to: server, with: {for: bool, to: client}}") +
			"  h: {by: server, on: all, when: all.for, then: send paid to all.to if all.for}\n" +
			"  g: {by: client, then: 'send all(for = 1, to = self)'}",
		adding("by: server, with: {mood: bool, send: bool}, then: n = send"),
		adding("by: client, to: client, when: sent(m) + received(m)"),
		adding("by: server, say: [create loan, create loan, cancel loan]"),
		adding("by: server, do: fulfil loan, when: age(m) < 1 and not made(m)"),
		acting("seen(1) = 7"),
		acting("n = keys + 9"),
		acting("seen(0 + 0) = true"),
		acting("assert ready(c) for c in client"),
		acting("send offer(who = leader, key = k) to all for k in key_id"),
		acting("n = accepted(job(9), leader) + conditional(loan) + sent(paid, none) + ready(none)"),
		acting("n = leader == bank"),
		claim("any(server.n == n for n in 0..1)"),
		committing("if: [report, pay, pay]"),
		shop + "network: {reliable: [ping]}",
	} {
		valid(t, text)
	}
}

func TestBadDefinitions(t *testing.T) {
	refused(t, []refusal{
		{section(defining("b: a + 1"), "define", "‸a: b"), "circle: a uses b, which uses a"},
		{defining("‸f(x): f(x - 1)"), "circle: f uses f"},
		{defining("low: ‸keys - 3"), "cannot be below 0"},
		{defining("low: ‸-1"), "cannot be below 0"},
		{defining("r: ‸3..keys"), "ends before it starts"},
		{defining("r: 1..‸idle_now"), "is not a constant"},
		{defining("r: 1..keys ‸+ 1"), "name the sum under `define`"},
		{defining("r: [a, ‸a]"), "listed twice"},
		{defining("r(x): ‸[a]"), "a single value"},
		{defining("e: n ==‸"), "found the end"},
		{defining("e: n‸) or (n"), "has no ("},
		{defining("e: n ‸= 1"), `write "=="`},
		{defining("f(x, ‸x): x"), "two parameters"},
		{defining("f(‸): 1"), "the name of a parameter"},
		{defining("‸count: 1"), "is a keyword"},
		{strings.Replace(defining("over: 1"), "over(s)", "‸over(s)", 1), "already declared"},
		{defining("f(‸keys): 1"), "is a definition, and cannot also name a bound name"},
		{defining("f: any(1 for ‸keys in client)"), "is a definition"},
		{claim("any(1 for ‸idle_now in client)"), "`for` cannot bind it"},
		{shop + "  ‸keys: {by: bank}", "cannot also name a move"},
		{declaring("‸keys: bool"), "cannot also name a variable"},
		{declaring("x: [‸keys]"), "cannot also name a symbol"},
		{committing("with: {‸keys: bool}"), "cannot also name a key"},
		{section(shop, "messages", "x: {from: bank, to: server, with: {‸over: bool}}"), "cannot also name a field"},
		{claim("‸over"), "takes 1 argument"},
		{claim("‸over(1, 2)"), "takes 1 argument"},
		{claim("‸idle_now(1)"), "no parameters"},
		{claim("server.‸over(done)"), "cannot follow a dot"},
		{claim("‸idle_now"), "`server.state` (in the definition of idle_now)"},
		{claim("‸key_id"), "a domain, not a value"},
		{section(claim("server.‸e"), "define", "e: quiet"), "for properties only"},
		{section(claim("server.‸e"), "define", "e: age(rest) > 1"), "for guards only"},
		{section(claim("all(server.‸e for c in client)"), "define", "e: ready(c)"), `unknown name "c"`},
		{adding("by: bank, times: ‸idle_now"), "is not a constant"},
		{adding("by: bank, times: ‸kyes"), `did you mean "keys"?`},
		{adding("by: bank, times: ‸keys + 1"), "name the sum"},
		{adding("by: bank, say: propose adopt loan within ‸key_id"), "is not a constant"},
		{strings.Replace(defining("zero: 0"), "bank: 1", "bank: ‸zero", 1), "but zero is 0"},
	})
}

func TestBadVariables(t *testing.T) {
	refused(t, []refusal{
		{section(shop, "vars", "‸bnak: {x: bool}"), `did you mean "bank"?`},
		{declaring("x: ‸boool"), `did you mean "bool"?`},
		{declaring("x: ‸int"), "a range such as 0..3"},
		{declaring("x: 3‸"), "a range, such as 0..3"},
		{declaring("x: ‸-1..3"), "below 0"},
		{declaring("x: ‸[]"), "at least one"},
		{declaring("x: [‸1, 2]"), "write a range"},
		{declaring("x: ‸idle_now"), "defined as an expression"},
		{declaring("‸x: {start: 1}"), "lacks its domain"},
		{declaring("x: {values: 0..1, start: ‸2}"), "a value of 0..1"},
		{declaring("x: {values: 0..1, start: ‸keys}"), "a value of 0..1"},
		{declaring("x: {values: [a, b], start: ‸done}"), "a value of [a, b]"},
		{declaring("x: {values: server, start: ‸server}"), "starts at none"},
		{declaring("t(‸bool): bool"), "write 0..1"},
		{declaring("t(‸[a]): bool"), "name it under `define`"},
		{declaring("{‸t(client, key_id): bool}"), "quote one that has a comma"},
		{declaring("t: bool\n    ‸t(client): bool"), "already declared"},
		{declaring("‸made(client): bool"), "cannot name a table"},
		{declaring("‸to: bool"), "a keyword of statements"},
		{declaring("‸count: bool"), "a keyword of expressions"},
		{declaring("‸client: bool"), "is a role"},
		{declaring("‸glad: bool"), "is a symbol"},
		{declaring("x: [‸true]"), "a keyword"},
		{declaring("x: [‸server]"), "is a role"},
		{declaring("‸down: bool") + "crashes: {bank: {forgets: []}}", "built-in variable"},
		{adding("by: server, with: {‸n: bool}"), "a variable of server"},
		{adding("by: bank, with: {‸done: bool}"), "is a symbol"},
	})
}

func TestBadMessagesAndHandlers(t *testing.T) {
	const crashing = "crashes: {server: {forgets: []}}\n"
	message := func(entry string) string { return section(shop, "messages", entry) }
	refused(t, []refusal{
		{message("‸x: {from: bank}"), `lacks the key "to"`},
		{message("‸rest: {from: bank, to: server}"), "is also a move"},
		{message("x: {from: client, to: client, say: create ‸job(1)}"), "this message goes to client"},
		{message("‸restart: {from: bank, to: server}") + crashing, "no message can have that name"},
		{adding("by: server, on: ‸pya"), `did you mean "pay"?`},
		{adding("by: server, on: ‸rest"), "is no message"},
		{adding("by: bank, on: ‸pay"), "cannot handle it"},
		{adding("by: server, on: ‸pay, to: bank"), "peer is the sender"},
		{adding("by: server, on: ‸pay, do: fulfil loan"), "peer is the sender"},
		{adding("by: server, on: pay, urgency: ‸eventual"), "the only urgency"},
		{adding("by: server, on: pay, peer: ‸client"), "does not go with"},
		{adding("by: server, to: client, peer: ‸client"), "does not go with"},
		{adding("by: server, on: ‸restart"), "never restarts"},
		{adding("by: server, on: ‸restart, to: bank") + crashing, "has no peer"},
		{shop + "  ‸m: {by: server, on: pay, then: send paid}\n  n: {by: client, on: paid, then: send pay(key = 1)}",
			"m leads to n, which leads to m"},
		{shop + "  ‸m: {by: client, on: m, to: client}", "m leads to m: give one of these moves a `times`"},
		{shop + "  ‸m: {by: server, on: pay, say: counter adopt job(1) with adopt job(2)}", "m leads to m"},
		{adding("by: server, on: pay") + "network: {order: ‸sync}", "needs messages in flight"},
		{shop + crashing + "replies: {match: ‸dialogue}", "does not go with handlers or crashes"},
		{shop + "network: {reliable: [‸rest]}", "is no message"},
		{shop + "crashes: {‸server: {times: 1}}", "`forgets: []`"},
		{shop + "crashes: {server: {forgets: [‸sen]}}", `did you mean "seen"?`},
		{shop + "crashes: {server: {forgets: [‸mood]}}", "no variable or commitment"},
		{shop + "crashes: {client: {forgets: [‸loan]}}", "no party"},
		{shop + "crashes: {client: {forgets: [], down: ‸never}}", "unbounded or forever"},
		{shop + "variants: {a: {from: ‸b}, b: {}}", "written before it"},
		{shop + "variants: {first: {}, b: {from: ‸frist}}", `did you mean "first"?`},
		{shop + "variants: {a: {}, b: {name: x, ‸from: a}}", "the first key"},
		{shop + "log: {from: ‸a..b}", "a dotted path"},
		{shop + "log: {with: {‸kye: a}}", `did you mean "key"?`},
		{shop + "log: {names: {a.b: ‸pya}}", `did you mean "pay"?`},
		{shop + "log: {tick: ‸30}", "with its unit"},
	})
}

func TestBadCommitments(t *testing.T) {
	refused(t, []refusal{
		{committing("with: {k: ‸client}"), "cannot be a role"},
		{committing("initially: ‸cancelled"), "expected accepted"},
		{committing("once: ‸yes"), "false or true"},
		{committing("within: ‸2"), "needs `then`"},
		{committing("if: ‸rest"), "is no message"},
		{committing("if: ‸report"), "client neither sends nor receives"},
		{committing("with: {who: bool}, then: ‸offer"), "cannot be compared with the key"},
		{committing("then: paid") + "  m: {by: server, do: ‸fulfil c}", "no deed can name it"},
		{adding("by: server, say: create ‸job"), "as in `job(k)`"},
		{adding("by: server, say: create ‸loan(1)"), "has no keys"},
		{adding("by: server, say: create job(‸3)"), "is none of these"},
		{adding("by: server, say: create job(‸n)"), "is none of these"},
		{adding("by: server, with: {x: 0..1}, do: fulfil job(‸x)"), "does not fit the key"},
		{adding("by: server, on: pay, say: create job(pay‸.key)"), "one word"},
		{adding("by: server, say: release ‸loan"), "only the creditor"},
		{adding("by: server, say: create ‸adopt loan"), "only a proposal or a reply"},
		{adding("by: server, say: [accept adopt job(1), ‸reject adopt job(2)]"), "two replies"},
		{adding("by: server, say: [propose adopt job(1), ‸propose adopt job(2)]"), "two proposals"},
		{claim("any(c.accepted(‸job) for c in client)"), "with 1 key"},
		{claim("any(c.accepted(job(‸idle)) for c in client)"), "is a symbol"},
	})
}

func TestBadStatements(t *testing.T) {
	refused(t, []refusal{
		{acting("‸staet = done"), `did you mean "state"?`},
		{acting("state = ‸doen"), `did you mean "done"?`},
		{acting("n ‸== 1"), `write "=" in place of "=="`},
		{acting("n ‸+= 1"), "`n = n + 1`"},
		{acting("seen‸[1] = true"), "as in `seen(1)`"},
		{acting("‸seen = true"), "with 1 index"},
		{acting("‸ready = true"), "say which"},
		{acting("‸n(1) = 1"), "not a table"},
		{acting("‸mood = glad"), "a variable of client"},
		{acting("‸bank.n = 1"), "only its own"},
		{acting("n = ‸bank.x"), "another agent's variable"},
		{acting("n = ‸4"), `can never be "4"`},
		{acting("seen(‸0) = true"), `can never be "0"`},
		{acting("state = ‸glad"), `can never be "glad"`},
		{acting("state = ‸none"), `can never be "none"`},
		{acting("state = ‸1"), "is a number"},
		{acting("n = ‸idle"), "is a symbol"},
		{acting("leader = ‸bank"), "is an agent of bank"},
		{acting("n = ‸age(rest) > 1"), "for guards only"},
		{acting("n = ‸quiet"), "for properties only"},
		{acting("n = ‸down"), "for properties only"},
		{acting("ready(‸peer) = true"), "no peer here"},
		{acting("n = ‸pay.key"), "only a move with `on: pay`"},
		{handler("n = ‸key"), "write `pay.key`"},
		{handler("n = pay.‸kye"), `did you mean "key"?`},
		{acting("send ‸ping"), "names an entry of `messages`"},
		{acting("send ‸pay(key = 1)"), "cannot send it"},
		{acting("send ‸paid"), "add `to all` or `to AGENT`"},
		{acting("‸paid"), "write `send paid`"},
		{acting("‸create loan"), "goes under `say`"},
		{acting("send paid to ‸bank"), "is an agent of bank"},
		{handler("send ‸offer(key = 1)"), `lacks "who"`},
		{handler("send offer(‸1, peer)"), "by its name"},
		{handler("send offer(key = 1, who = peer, ‸key = 2)"), "given twice"},
		{handler("send offer(key = 1, who = ‸none)"), `can never be "none"`},
		{handler("send offer(key = ‸3, who = peer)"), `can never be "3"`},
		{handler("[n = 1, send offer(key = 1‸, who = peer)]"), `quote one that has a comma: "send offer(key = 1, who = peer)"`},
		{handler("[‸n: 1]"), "not `key: value`"},
		{handler("[seen‸[1] = true]"), "round brackets"},
		{acting("n = 1‸; n = 2"), "go in a list"},
		{acting("n = 1 ‸for c in client"), "must be an index"},
		{acting("send report ‸for c in client"), "must go `to c`"},
		{acting("send paid to all ‸for c in client"), "cannot go with"},
		{acting("n = 1 ‸if n for k in key_id"), "`for` comes before `if`"},
		{acting("n = k for k in key_id if n ‸else n = 0"), "not both"},
		{acting("n = 1 if n else ‸2"), "a whole action"},
		{acting("n = k for k in key_id ‸for j in key_id"), "at most one `for`"},
		{acting("‸n = 1 for n in key_id"), "not a variable here"},
		{section(adding("by: client, then: send x to ‸self"), "messages", "x: {from: client, to: client}"), "to itself"},
	})
}

func TestBadUsesOfValues(t *testing.T) {
	refused(t, []refusal{
		{claim("‸n == 1"), "`server.n`"},
		{claim("server.‸staet == idle"), `did you mean "state"?`},
		{claim("server.‸mood == idle"), "a variable of client"},
		{claim("server.‸down"), "not under `crashes`"},
		{claim("server.‸state"), "not a number"},
		{claim("server.‸state < done"), "no order"},
		{claim("server.‸state == 1"), "cannot be compared"},
		{claim("server.‸state == server.leader"), "cannot be compared"},
		{claim("server.state in (idle, ‸glad)"), `can never be "glad"`},
		{claim("idle == ‸done"), `can never be "done"`},
		{claim("server.state in ‸[idle]"), "round brackets"},
		{claim(`server.state == ‸"idle"`), "without quotes"},
		{claim("bank == ‸none"), `can never be "none"`},
		{claim("server.leader‸.mood == idle"), "before a dot"},
		{claim("any(‸k.mood == idle for k in key_id)"), "not to an agent"},
		{strings.Replace(claim("all(server.‸leader <= c for c in client)"), "client: 2", "client: any", 1), "interchangeable"},
		{claim("server.sent(‸rest)"), `did you mean "made"?`},
		{claim("server.made(‸report)"), `did you mean "sent"?`},
		{claim("‸bank.made(rest)"), "is made by server"},
		{claim("server.made(rest, ‸bank)"), "has no peer"},
		{claim("server.sent(report‸(1))"), "whatever its values"},
		{claim("server.sent(report, server.‸n)"), "is a number"},
		{claim("true\n    within: ‸1"), "goes with `whenever`"},
		{strings.Replace(acting("n = 1"), "{p:", "{‸in_range:", 1), "that this job checks"},
		{strings.Replace(acting("n = 1"), "properties: {p: {always: true}}", "check: ‸[in_range]", 1), "no property to check"},
	})
}

// A long guard is read once for the variants that it means the same in, and again for the others.
func TestVariantsOfALongGuard(t *testing.T) {
	text := adding("by: server, when: n > keys"+strings.Repeat(" + 0", 100)) +
		"variants: {same: {name: x}, more: {define.keys: 3}, gone: {vars.server.n: null}}"
	f, err := job.Parse("job.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := f.Jobs(); err == nil || !strings.Contains(err.Error(), "in variant gone") {
		t.Errorf("without the variable: %v", err)
	}
	jobs, err := f.Jobs("vars.server.n=0..3")
	if err != nil {
		t.Fatal(err)
	}
	for i, variant := range f.Variants() {
		alone, _ := f.Job(variant, "vars.server.n=0..3")
		same(t, jobs[i+1], alone)
	}
}

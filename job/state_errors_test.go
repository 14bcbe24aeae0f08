package job_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
)

func TestBadDefinitions(t *testing.T) {
	refused(t, []refusal{
		{section(defining("b: a + 1"), "define", "‸a: b"), "circle: a uses b, which uses a"},
		{defining("‸f(x): f(x - 1)"), "circle: f uses f"},
		{defining("low: keys - 3") + "clocks: {bank: ‸low}", "is not below 0"},
		{defining("‸to: n + 1"), "a keyword of statements"},
		{defining("‸none: 1"), "the symbol for no agent"},
		{strings.Replace(shop, "roles: {", "roles: {‸none: 1, ", 1), "cannot also name a role"},
		{adding("by: server, with: {‸none: client}"), "cannot also name a parameter"},
		{acting("‸down = true") + "crashes: {server: {forgets: []}}", "only a crash or a restart"},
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
		{section(claim("all(server.‸e for c in client)"), "define", "e: ready(c)"), `cannot see the bound name "c"`},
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
	})
}

func TestBadLogLeavesTheJobValid(t *testing.T) {
	for _, c := range []refusal{
		{shop + "log: {from: ‸a..b}", "a dotted path"},
		{shop + "log: {with: {‸kye: a}}", `did you mean "key"?`},
		{shop + "log: {names: {a.b: ‸pya}}", `did you mean "pay"?`},
		{shop + "log: {tick: ‸30}", "with its unit"},
		{shop + "log: {‸form: a}", `did you mean "from"?`},
		{shop + "log: ‸[a]", "mapping"},
	} {
		jobs, err := readAll(c.unmarked())
		if err != nil {
			t.Fatal(err)
		}
		var list job.Errors
		if !errors.As(jobs[0].Log.Err, &list) {
			t.Fatalf("%s\ngives %v, want positioned errors", c.text, jobs[0].Log.Err)
		}
		c.matches(t, list)
		saved, _ := jobs[0].MarshalJSON()
		if _, err := readAll(string(saved)); err != nil {
			t.Errorf("%s\ndoes not read back: %v", saved, err)
		}
	}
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
		{adding("by: server, say: create job(‸3)"), "cannot be a key here"},
		{adding("by: server, say: create job(‸n)"), "cannot be a key here"},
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
		{acting("‸k = 1 for k in key_id"), "not a variable here"},
		{adding("by: server, peer: client, when: age(pay‸(1)) > 2"), "for a timer for each value"},
		{adding("by: server, when: age(‸pay) > 2"), "`any(age(pay, x) > 2 for x in client)`"},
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

package job_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
)

func TestBadOutline(t *testing.T) {
	const rest = "roles: {a: 1}\ncommitments: {}\nmoves: {}\n"
	refused(t, []refusal{
		{"‸", "nothing to read"},
		{"‸# a comment\n", "nothing to read"},
		{"‸[a, b]", "a job must be a mapping"},
		{"‸hello", "a job must be a mapping"},
		{"‸" + rest, "lacks its format version"},
		{"sccheck: ‸2\nnovelty: 1", "upgrade sccheck"},
		{"sccheck: ‸0\n" + rest, "at least 1"},
		{"sccheck: ‸1.5\n" + rest, "a whole number"},
		{"sccheck: ‸true\n" + rest, "a whole number"},
		{"‸sccheck: 1\ncommitments: {}\nmoves: {}", `lacks the key "roles"`},
		{"‸sccheck: 1\nroles: {a: 1}\nmoves: {}", "no property to check"},
		{"‸" + head, `lacks the key "moves"`},
		{base + "‸netwrok: {order: fifo}", `did you mean "network"?`},
		{base + "‸network.order: fifo", `put "order" in a mapping under network`},
		{base + "‸roles: {a: 1}", `repeated key "roles"; the first is on line 2`},
		{base + "  ‸ask: {by: a, to: b}", `repeated key "ask"`},
		{base + "name: ‸[a]", "a single value"},
		{head + "moves: ‸[ask]", "must be a mapping"},
	})
}

func TestBadRolesAndCommitments(t *testing.T) {
	cases := []refusal{
		{"sccheck: 1\nroles: ‸{}\ncommitments: {}\nmoves: {}", "no roles"},
		{"sccheck: 1\nroles: ‸[a, b]\ncommitments: {}\nmoves: {}", "must be a mapping"},
		{roles("a: ‸0"), "at least 1"},
		{roles("a: ‸-1"), "at least 1"},
		{roles("a: ‸1.5"), "a whole number or any"},
		{roles("a: ‸anny"), `did you mean "any"?`},
		{roles("a: any, b: ‸any"), "only one role"},
		{roles("‸1a: 1"), "cannot name a role"},
		{roles("‸a-b: 1"), "cannot name a role"},
		{roles("‸'': 1"), "cannot name a role"},
		{roles("a: 2, ‸a2: 1"), `two agents would be named "a2"`},
		{roles("‸a1: 2, a: 11"), `two agents would be named "a11"`},
		{roles("a: any, ‸a70: 1"), `two agents would be named "a70"`},
		{roles("a: 2, ‸a1: any"), `two agents would be named "a1"`},
		{head + "  ‸k: {debtor: a}\nmoves:", `lacks the key "creditor"`},
		{head + "  k: {debtor: a, creditor: ‸a}\nmoves:", "different roles"},
		{head + "  k: {debtor: ‸d, creditor: a}\nmoves:", `unknown role "d"`},
		{head + "  k: {‸debter: b, creditor: a}\nmoves:", `did you mean "debtor"?`},
		{head + "  k: ‸b\nmoves:", "must be a mapping"},
	}
	for keyword := range strings.FieldsSeq("implies or and not true false quiet all any count sum for in if self peer") {
		cases = append(cases, refusal{roles("‸" + keyword + ": 1"), "is a keyword"})
	}
	refused(t, cases)
}

func TestBadMoves(t *testing.T) {
	refused(t, []refusal{
		{base + "  ‸m: {to: b}", `lacks the key "by"`},
		{base + "  ‸m.n: {by: a, to: b}", "cannot name a move"},
		{move("by: ‸d, to: b"), `unknown role "d"`},
		{move("by: ‸task, to: b"), `"task" is a commitment`},
		{move("by: ‸[a, c], to: b"), "a single value"},
		{move("by: b, say: accept adopt task, do: ‸fulfil task"), "not both"},
		{move("by: b, do: fulfil task, times: ‸1"), "does not go with `do`"},
		{move("by: a, to: b, times: ‸-1"), "at least 0"},
		{move("by: a, to: b, times: ‸many"), "a whole number"},
		{move("by: a, to: b, ‸urgncy: timely"), `did you mean "urgency"?`},
		{move("by: a, to: b, urgency: ‸timly"), `did you mean "timely"?`},
		{move("by: a, to: b, urgency: ‸now"), "optional, eventual, timely or immediate"},
		{move("by: a, to: b, when: ‸[1]"), "a single value"},
		{move("by: a, to: b, when: '‸'"), "found the end"},
		{move("by: a, to: b, ‸times:2"), "put a space after the colon"},
		{move("by: c, say: accept adopt ‸task"), "a move by c cannot name it"},
		{move("by: c, do: fulfil ‸task"), "a move by c cannot name it"},
		{move("by: a, to: c, say: accept adopt ‸task"), "this move goes to c"},
		{move("by: a, to: c, do: violate ‸task"), "this move goes to c"},
		{move("by: b, do: ‸fulfill task"), `did you mean "fulfil"?`},
		{move("by: b, do: fulfil task ‸fee"), "expected the end"},
		{move("by: b, do: ‸[fulfil task]"), "a single value"},
		{move("by: b, do: ‸accept adopt task"), "goes under `say`"},
		{move("by: b, say: ‸fulfil task"), "goes under `do`"},
	})
}

func TestBadTokens(t *testing.T) {
	refused(t, []refusal{
		{say("‸{propose: task}"), "a single value"},
		{say("‸propse adopt task within 1"), `did you mean "propose"?`},
		{say("‸offer adopt task"), "propose, accept, reject, counter, create, cancel or release"},
		{say("accept ‸task"), "adopt or discharge"},
		{say("accept adopt‸"), "expected a commitment"},
		{say("accept adopt ‸tsak"), `did you mean "task"?`},
		{say("accept adopt ‸ask"), `"ask" is a move`},
		{say("accept adopt task ‸within 1"), "only a proposal has a window"},
		{say("accept adopt task‸, accept adopt fee"), "several tokens go in a list"},
		{say("propose adopt task ‸in 2"), "expected within"},
		{say("propose adopt task within‸"), "a number of ticks"},
		{say("propose adopt task within ‸-1"), "0 or more"},
		{say("propose adopt task within ‸..1"), "a number of ticks"},
		{say("propose adopt task within 1..‸"), "a number of ticks"},
		{say("propose adopt task within ‸2..1"), "ends before it starts"},
		{say("propose adopt task within 1‸.5"), "whole ticks"},
		{say("propose adopt task within 1‸-2"), "`within A..B`"},
		{say("propose adopt task within 1..2‸..3"), "expected the end"},
		{say("counter adopt task‸"), "expected with"},
		{say("counter adopt task with adopt fee within 1..2 ‸more"), "expected the end"},
		{say("counter adopt task with adopt ‸tax within 1"), "a move has one peer"},
		{say("[accept adopt task, accept adopt ‸tax]"), "a move has one peer"},
		{say("[accept adopt task, ‸reject discharge task]"), "two replies"},
		{say("[accept adopt task, ‸counter adopt task with adopt fee within 1]"), "two replies"},
		{say("[propose adopt fee within 1, ‸propose adopt fee within 2]"), "two proposals"},
		{say("[propose adopt fee within 1, ‸counter adopt task with adopt fee within 2]"), "two proposals"},
	})
}

func TestBadConditions(t *testing.T) {
	refused(t, []refusal{
		{base + "replies: ‸id", "must be a mapping"},
		{base + "replies: {match: ‸earliest_deadline}", `did you mean "earliest-deadline"?`},
		{base + "replies: {match: {a: ‸id}}", "needs both parties"},
		{base + "replies: {match: {a: ‸dialogue}}", "needs both parties"},
		{base + "replies: {match: {‸d: oldest}}", `unknown role "d"`},
		{base + "replies: {match: {a: ‸first}}", "newest or earliest-deadline"},
		{base + "replies: {admit: ‸all}", "recorded, sound, literal or retractable"},
		{base + "replies: {timed: ‸yes}", "received or sent"},
		{base + "replies: {‸order: fifo}", "unknown key"},
		{base + "network: {order: ‸FIFO, delay: 1}", `did you mean "fifo"?`},
		{base + "network: {delay: ‸0}", "with sync"},
		{base + "network: {order: sync, lose: ‸1}", "with sync"},
		{base + "network: {duplicate: ‸1}", "with sync"},
		{base + "network: {order: fifo, delay: ‸-1}", "at least 0"},
		{base + "network: {order: fifo, delay: ‸.inf}", "a whole number or unbounded"},
		{base + "network: {order: fifo, lose: ‸true}", "a whole number"},
		{base + "network: {order: fifo, duplicate: ‸unbounded}", "a whole number"},
		{base + "clocks: {‸b1: 1}", `unknown role "b1"`},
		{base + "clocks: {b: ‸0.5}", "a whole number"},
	})
}

func TestBadProperties(t *testing.T) {
	const own = base + "properties:\n  "
	refused(t, []refusal{
		{base + "check: ‸[]", "no property to check"},
		{base + "check: ‸consent", "must be a list"},
		{base + "check: [‸concent]", `did you mean "consent"?`},
		{base + "check: [‸p]\nproperties: {p: {always: 1}}", "built-in properties only"},
		{base + "check: []\nproperties: {‸consent: {always: 1}}", "is a built-in property"},
		{own + "p: ‸quiet", "needs a kind"},
		{own + "‸p: {}", "needs one of"},
		{own + "p: {‸alwasy: 1}", `did you mean "always"?`},
		{own + "p: {always: 1, never: ‸1}", "of one kind"},
		{own + "‸p: {whenever: 1}", `lacks the key "eventually"`},
		{own + "p: {eventually: ‸1}", "goes with `whenever`"},
		{own + "p: {always: 1, eventually: ‸1}", "goes with `whenever`"},
		{own + "p: {always: 1, for: ‸x in b}", "goes with `whenever` only"},
		{own + "p: {whenever: 1, eventually: 1, for: x in ‸d}", `unknown role or domain "d"`},
		{own + "p: {whenever: 1, eventually: 1, for: b‸}", "expected `in`"},
		{own + "p: {whenever: 1, eventually: 1, for: 'x in b, ‸x in a'}", "bound twice"},
		{own + "p: {whenever: 1, eventually: 1, for: x in b, ‸y in a}", "a comma ends a value"},
		{own + "p: {whenever: 1, eventually: 1, for: x in b}\n  q: {always: ‸x.sent(agree)}", `unknown name "x"`},
		{base + "expect: {‸concent: violated}", `did you mean "consent"?`},
		{base + "expect: {consent: ‸false}", "holds or violated"},
		{base + "expect: {consent: ‸unknown}", "holds or violated"},
		{base + "check: [consent]\nexpect: {‸shared_state: violated}", "not checked"},
	})
}

func TestStumbles(t *testing.T) {
	refused(t, []refusal{
		{move("by: a, to: b, when: sent(ask‸, peer)"), `quote the expression: "sent(ask, peer)"`},
		{move("by: a, to: b, when: sent(ask‸,peer), times: 2"), "quote the expression"},
		{move("by: a, to: c, when: any(sent(ask‸, x) or open(ask, x) for x in b)"), "quote the expression"},
		{head + "moves:\n‸\tm: {by: a, to: b}", "a tab"},
		{base + "  m:\n    by: a\n‸\tto: b", "a tab"},
		{base + "  m:\n    by: a\n    ‸\tto: b", "a tab"},
		{guard("sent(ask) ‸&& true"), `write "and"`},
		{guard("‸!sent(ask)"), "write `not`"},
		{guard("‸! sent(ask)"), "write `not`"},
		{move("by: a, to: b, when: ‸!sent(ask)"), "write `not`"},
		{guard("‸“sent(ask)”"), "straight quotes"},
		{guard("‸peer.accepted(task)"), "another agent's record"},
		{guard("‸received(ask)"), "can only be 0"},
		{guard("‸\"sent(ask)"), "never closed"},
		{guard("\"sent(ask) and\n      ‸snet(ask)\""), `did you mean "sent"?`},
		{guard(">-\n      sent(ask) and\n      sent(‸aks)"), `did you mean "ask"?`},
		{base + "name: Escrow‸: the basics", "quote a value that has a colon"},
		{base + "  m: {by: a, to: b\n  n‸: {by: a, to: b}", "the } that closes the { of line 12"},
		{"‸```yaml\n" + base + "```", "remove the Markdown"},
		{"sccheck‸:1\nroles: {a: 1}", "put a space after the colon"},
		{"sccheck:‸\u00a01\nroles: {a: 1}", "U+00A0 looks like a space"},
		{base + "‸\u00a0\u00a0m: {by: a, to: b}", "U+00A0 looks like a space"},
		{move("by: a, ‸to:\u3000b"), "U+3000 looks like a space"},
		{"name: 'Note:\u00a0a'\n" + base + "about: a‸: b", "quote a value that has a colon"},
		{base + "‸---\n" + base, "a second YAML document"},
		{base + "name: caf‸\xe9", "save the file as UTF-8"},
		{"s‸\x00c\x00", "UTF-16 with no byte order mark"},
		{base + "name: a‸\x1b", "does not allow the character U+001B"},
		{base + "‸name:x\nabout: y", "with a space after the colon"},
		{base + "  m:\n    by: a\n   ‸to: b", "check the indentation"},
		{base + "name: ‸*title", "title"},
		{base + "name: &x [‸*x]", "inside the value that it stands for"},
	})
}

func TestAllErrorsAtOnce(t *testing.T) {
	_, err := readAll(base+`  m: {by: a, say: accept adopt tsak, urgncy: timely}
  买: {by: a, to: b, when: sent(aks)}
variants:
  slow: {network.delay: 2}
`, "clocks.d=1")
	const want = `--set:1:8: unknown role "d"; expected a, b or c
    clocks.d=1
           ^
job.yaml:12:32: unknown commitment "tsak"; did you mean "task"?
      m: {by: a, say: accept adopt tsak, urgncy: timely}
                                   ^
job.yaml:12:38: unknown key "urgncy" in move m; did you mean "urgency"?
      m: {by: a, say: accept adopt tsak, urgncy: timely}
                                         ^
job.yaml:13:32: unknown move "aks"; did you mean "ask"?
      买: {by: a, to: b, when: sent(aks)}
                                    ^
job.yaml:15:25: network.delay needs ` + "`order: fifo` or `unordered`" + `: with sync, nothing is in flight (in variant slow)
      slow: {network.delay: 2}
                            ^`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
	if e := (*job.Error)(nil); !errors.As(err, &e) || e.File != "--set" {
		t.Errorf("errors.As finds %v", e)
	}
}

func TestErrorsAreSafeToPrint(t *testing.T) {
	text := faults(t, base+`"\e[2J": 1 # `+"\u202e").Error()
	if strings.ContainsAny(text, "\x1b\u202e") {
		t.Errorf("%q has a control character", text)
	}
}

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

func TestEmptyCrashIsNoneAndWarns(t *testing.T) {
	j := valid(t, shop+"crashes: {bank: {}}")
	if j.Role("bank").Crash != nil || len(j.Warnings) != 1 || !strings.Contains(j.Warnings[0], "bank never crashes") {
		t.Errorf("the crash is %v, and the warnings are %q", j.Role("bank").Crash, j.Warnings)
	}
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

package job_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

func TestDefaults(t *testing.T) {
	j := valid(t, base)
	if want := (job.Network{Order: job.Sync, Delay: job.Unlimited}); j.Network != want || j.Name != "" || j.About != "" {
		t.Errorf("network %+v, name %q, about %q", j.Network, j.Name, j.About)
	}
	for _, r := range j.Roles {
		if r.Clock != 0 || r.Rules != (pfp.Rules{Match: pfp.MatchAny, Admit: pfp.AdmitRecorded, Timed: pfp.TimedReceived}) {
			t.Errorf("role %+v", r)
		}
	}
	for _, m := range j.Moves {
		if m.Urgency != job.Eventual || m.When.String() != "true" {
			t.Errorf("move %+v", m)
		}
	}
	if k := j.Commitment("task"); k.Debtor != j.Role("b") || k.Creditor != j.Role("a") {
		t.Errorf("commitment %+v", k)
	}
}

// described spells a move out from its fields.
func described(m *job.Move) string {
	text := fmt.Sprintf("%s>%s ×%d %s", m.By.Name, m.To.Name, m.Times, m.Urgency)
	for _, t := range m.Say {
		text += ";"
		if r := t.Reply; r != nil {
			text += fmt.Sprintf(" %s:%t", r.Operation, r.Accepts)
		}
		if p := t.Proposal; p != nil {
			text += fmt.Sprintf(" %s[%d,%d]", p.Operation, p.From, p.Until)
		}
	}
	if m.Do != nil {
		text += fmt.Sprintf("; %s %s", m.Do.Commitment.Name, m.Do.Outcome)
	}
	return text
}

func TestMoves(t *testing.T) {
	for _, c := range []struct{ move, want string }{
		{"by: a, say: propose adopt task within 2", "a>b ×1 eventual; adopt task[0,2]"},
		{"by: b, say: propose discharge task within 0", "b>a ×1 eventual; discharge task[0,0]"},
		{"by: a, say: propose adopt tax within 1..3", "a>c ×1 eventual; adopt tax[1,3]"},
		{"by: a, say: propose  adopt   tax within 3 .. 3", "a>c ×1 eventual; adopt tax[3,3]"},
		{"by: a, say: propose adopt tax within 010..10000", "a>c ×1 eventual; adopt tax[10,10000]"},
		{"by: b, say: accept adopt task", "b>a ×-1 eventual; adopt task:true"},
		{"by: b, say: reject discharge fee", "b>a ×-1 eventual; discharge fee:false"},
		{"by: b, say: counter adopt task with adopt fee within 1..2", "b>a ×1 eventual; adopt task:false adopt fee[1,2]"},
		{"by: b, say: counter adopt task with adopt task within 1", "b>a ×1 eventual; adopt task:false adopt task[0,1]"},
		{"by: b, say: [accept adopt task]", "b>a ×-1 eventual; adopt task:true"},
		{"by: b, say: [accept adopt task, reject adopt fee]", "b>a ×-1 eventual; adopt task:true; adopt fee:false"},
		{"by: b, say: [accept adopt fee, propose adopt fee within 1]", "b>a ×1 eventual; adopt fee:true; adopt fee[0,1]"},
		{
			"by: a, say: [propose adopt fee within 1, propose discharge fee within 2]",
			"a>b ×1 eventual; adopt fee[0,1]; discharge fee[0,2]",
		},
		{"by: b, to: a, say: accept adopt task, times: 3", "b>a ×3 eventual; adopt task:true"},
		{"by: b, do: fulfil task", "b>a ×-1 eventual; task performed"},
		{"by: a, to: b, do: violate task", "a>b ×-1 eventual; task failed"},
		{"by: c, to: b", "c>b ×1 eventual"},
		{"by: c, to: b, times: 0, urgency: optional", "c>b ×0 optional"},
		{"by: c, to: b, times: 010, urgency: eventual", "c>b ×10 eventual"},
		{"by: c, to: b, times: 0x10, urgency: timely", "c>b ×16 timely"},
		{"by: c, to: b, times: '2', urgency: immediate", "c>b ×2 immediate"},
	} {
		if got := described(valid(t, move(c.move)).Move("m")); got != c.want {
			t.Errorf("%s\ngives %s\nwant  %s", c.move, got, c.want)
		}
	}
}

func TestConditions(t *testing.T) {
	network := func(j *job.Job) any { return j.Network }
	rules := func(j *job.Job) any {
		a, b := j.Role("a").Rules, j.Role("b").Rules
		return []any{a.Match, b.Match, b.Admit, b.Timed}
	}
	clocks := func(j *job.Job) any { return []model.Tick{j.Roles[0].Clock, j.Roles[1].Clock, j.Roles[2].Clock} }
	for _, c := range []struct {
		text string
		part func(*job.Job) any
		want string
	}{
		{"network:", network, "{sync -1 0 0}"},
		{"network: {order: sync, delay: unbounded, lose: 0, duplicate: 0}", network, "{sync -1 0 0}"},
		{"network: {order: fifo}", network, "{fifo -1 0 0}"},
		{"network: {order: fifo, delay: 0}", network, "{fifo 0 0 0}"},
		{"network: {order: unordered, delay: 1, lose: 2, duplicate: 3}", network, "{unordered 1 2 3}"},
		{"replies: {}", rules, "[any any recorded received]"},
		{"replies: {match: oldest, admit: sound}", rules, "[oldest oldest sound received]"},
		{"replies: {match: newest, admit: literal}", rules, "[newest newest literal received]"},
		{"replies: {match: earliest-deadline}", rules, "[earliest-deadline earliest-deadline recorded received]"},
		{"replies: {match: id, timed: sent}", rules, "[id id recorded sent]"},
		{"replies: {match: dialogue, timed: received}", rules, "[dialogue dialogue recorded received]"},
		{"replies: {match: {b: newest}, admit: sound, timed: sent}", rules, "[any newest sound sent]"},
		{"replies: {match: {a: earliest-deadline, b: any}}", rules, "[earliest-deadline any recorded received]"},
		{"clocks: {c: -2, a: +1}", clocks, "[1 0 -2]"},
		{"name: 12\nabout: |\n  a: b\n", func(j *job.Job) any { return j.Name + "/" + j.About }, "12/a: b"},
	} {
		if got := fmt.Sprint(c.part(valid(t, base+c.text))); got != c.want {
			t.Errorf("%s gives %s, want %s", c.text, got, c.want)
		}
	}
}

// stated spells a property out from its fields.
func stated(p *job.Property) string {
	text := p.Kind.String()
	for _, e := range []job.Expression{p.Body, p.Eventually} {
		if e != nil {
			text += " " + e.String()
		}
	}
	for _, b := range p.For {
		text += fmt.Sprintf(" %s:%d", b.Name, b.Role)
	}
	return text + " " + p.Expect.String()
}

func TestProperties(t *testing.T) {
	const own = "check: []\nproperties:\n  p: "
	for _, c := range []struct{ text, want string }{
		{"", "shared_state holds, same_commitments holds, consent holds, sound_replies holds"},
		{"check: [consent, shared_state, consent]\nexpect: {consent: violated}", "consent violated, shared_state holds"},
		{"check: [consent]\nproperties: {p: {never: quiet}}\nexpect: {p: holds}", "consent holds, never quiet holds"},
		{own + "{always: true}\nexpect: {p: violated}", "always true violated"},
		{own + "{possible: 0}", "possible 0 holds"},
		{own + "{finally: False}", "finally false holds"},
		{own + "{eventually: quiet, whenever: a.sent(ping)}", "whenever a.sent(ping) quiet holds"},
		{own + "{whenever: x.sent(agree), eventually: quiet, for: x in b}", "whenever x.sent(agree) quiet x:1 holds"},
		{own + "{for: 'x in b, y in c', whenever: 1, eventually: x != y}", "whenever 1 x != y x:1 y:2 holds"},
		{own + "{for: [x in b, y in c], whenever: 1, eventually: x != y}", "whenever 1 x != y x:1 y:2 holds"},
	} {
		var all []string
		for _, p := range valid(t, base+c.text).Properties {
			all = append(all, stated(p))
		}
		if got := strings.Join(all, ", "); got != c.want {
			t.Errorf("%s\ngives %s\nwant  %s", c.text, got, c.want)
		}
	}
}

func TestNames(t *testing.T) {
	for _, name := range []string{"yes", "no", "on", "null", "True", "_", "x_1", "élève", "e\u0301", "买方", "sent", "within"} {
		j := valid(t, strings.ReplaceAll(`sccheck: 1
roles: {N: 1, other: 1}
commitments: {N: {debtor: 'N', creditor: other}}
moves:
  N: {by: 'N', say: propose adopt N within 1, when: not sent(N) and not accepted(N)}
properties:
  N: {always: "N.sent(N) >= other.accepted(N, N)"}
expect: {N: violated}`, "N", name))
		if j.Move(name).By != j.Role(name) || j.Commitment(name) == nil || j.Property(name).Expect != job.Violated {
			t.Errorf("the name %s is misread", name)
		}
	}
	valid(t, base+"  for: {by: a, to: b}\n  any: {by: a, to: b, when: 'any(sent(for, x) or sent(any) for x in b)'}")
}

func TestAgentNames(t *testing.T) {
	for written, want := range map[string]string{
		"a: 1, b: 3":  "a b1 b2 b3",
		"a: 1, a1: 1": "a a1",
		"a: 2, a3: 1": "a1 a2 a3",
		"a: 2, a1: 2": "a1 a2 a11 a12",
		"a: 2, a0: 2": "a1 a2 a01 a02",
	} {
		var names []string
		for _, r := range valid(t, roles(written)).Roles {
			for i := range r.Count {
				names = append(names, string(r.Agent(i)))
			}
		}
		if !slices.Equal(names, strings.Fields(want)) {
			t.Errorf("%s gives %v, want %s", written, names, want)
		}
	}
}

func TestAgeLimit(t *testing.T) {
	j := valid(t, base+`  x: {by: a, to: b, when: age(ask) > 3 or age(ask) == 1}
  y: {by: a, to: c, when: "any(1 for z in b if age(ask, z) <= 5)"}
  z: {by: b, to: a, when: not age(ask) == 0}`)
	for _, c := range []struct{ role, move, want string }{
		{"a", "ask", "5 true"}, {"b", "ask", "0 true"}, {"a", "agree", "0 false"}, {"c", "ping", "0 false"},
	} {
		if got := fmt.Sprint(j.AgeLimit(j.Role(c.role), j.Move(c.move))); got != c.want {
			t.Errorf("the age of %s for %s: got %s, want %s", c.move, c.role, got, c.want)
		}
	}
}

func TestWithAgents(t *testing.T) {
	j := valid(t, base, "roles.b=any")
	if j.AnyRole() != j.Role("b") {
		t.Fatalf("the role of any number is %v", j.AnyRole())
	}
	for _, n := range []int{1, 7} {
		fixed, err := j.WithAgents(n)
		if err != nil {
			t.Fatal(err)
		}
		same(t, fixed, valid(t, base, fmt.Sprint("roles.b=", n)))
		if _, err := fixed.WithAgents(2); err == nil {
			t.Error("a job with fixed counts took a number of agents")
		}
	}
	for _, n := range []int{0, 1001} {
		if _, err := j.WithAgents(n); err == nil {
			t.Errorf("%d agents are accepted", n)
		}
	}
}

package props_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/cutoff"
	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/props"
)

const voting = `
sccheck: 1
roles: {hub: 1, node: any, log: 1}
vars:
  hub: {"vote(node)": [unknown, yes, no], result: [open, commit, abort], total: 0..2}
  node: {agreed: bool, outcome: [open, commit, abort]}
messages:
  ask:    {from: hub, to: node}
  answer: {from: node, to: hub, with: {ok: bool}}
  decide: {from: hub, to: node, with: {result: [commit, abort]}}
moves:
  begin:  {by: hub, then: send ask to all}
  choose: {by: node, on: ask, with: {ok: bool}, then: [agreed = ok, send answer(ok = ok)]}
  note:   {by: hub, on: answer, then: vote = yes if answer.ok else vote = no}
  pass:
    by: hub
    when: result == open and all(vote(n) == yes for n in node)
    then: [result = commit, send decide(result = commit) to all]
  fail:
    by: hub
    when: result == open and any(vote(n) == no for n in node)
    then: [result = abort, send decide(result = abort) to all]
  learn:  {by: node, on: decide, then: outcome = decide.result}
crashes:
  node: {forgets: []}
check: [handled]
properties:
  p: {never: any(n.outcome == commit and not n.agreed for n in node)}
`

func TestAnyNumberOfVoters(t *testing.T) {
	for _, c := range []struct {
		property, want string
		settings       []string
	}{
		{"p", "holds with 2", nil}, // one more for the guard of fail
		{"p", "holds with 1", []string{"moves.fail.times=0"}},
		{"handled", "holds with 2", nil},
		{"in_range", "holds with 2", nil},
		{"p", "violated with 1 in 6 steps", []string{"crashes.node.forgets=[agreed]"}},
		{"p", "violated with 2 in 6 steps", []string{"properties.p.never=any(n.outcome == abort and n.agreed for n in node)", "crashes=null"}},
		{"assertions", "violated with 3", []string{"moves.begin.then=assert count(true for n in node) < 3"}},
	} {
		for _, o := range check(t, known.Parse(t, voting, c.settings...), props.Options{Workers: 1}).Outcomes {
			got := fmt.Sprint(o.Verdict, " with ", o.Agents, o.Reason)
			if o.Run != nil {
				got += fmt.Sprintf(" in %d steps", o.Run.Len())
			}
			if o.Property.Name == c.property && !strings.HasPrefix(got, c.want) {
				t.Errorf("%s with %q: %s, want %s", c.property, c.settings, got, c.want)
			}
		}
	}
}

// In each case one agent has no run that shows the property, and two have one. The property alone would have the cutoff
// 1, so to overlook the obstacle would give a false verdict.
func TestWhatHasNoCutoff(t *testing.T) {
	const base = `
sccheck: 1
roles: {hub: 1, node: any, log: 1}
vars:
  hub: {"seen(node)": bool, total: 0..9}
messages:
  hello: {from: node, to: hub}
  note:  {from: hub, to: log}
  word:  {from: hub, to: node}
moves:
  greet: {by: node, then: send hello, urgency: optional}
  hear:  {by: hub, on: hello, then: seen = true}
check: []
properties:
  p: {never: hub.total == 2}
`
	const stuck = "properties.p={finally: 'all(hub.received(hello, n) implies hub.seen(n) for n in node)'}"
	const everyone = "all(received(hello, n) for n in node)"
	for want, settings := range map[string][]string{
		"`total = total + 1` lets one agent": {"moves.hear.then=total = total + 1"},
		"`send note` lets one agent":         {"moves.hear.then=send note", "properties.p.never=log.received(note) == 2"},
		"`send word to all` lets one agent": {
			"moves.hear.then=send word to all", "properties.p.never=any(n.received(word) == 2 for n in node)",
		},
		"can change its effect": {"moves.add={by: hub, then: total = count(seen(n) for n in node)}"},
		"variable last holds an agent": {
			"vars.hub.last=node", "moves.pick={by: hub, with: {who: node}, when: who != last, times: 2, then: [last = who, total = total + 1]}",
		},
		"a parameter of move pick": {"moves.pick={by: hub, with: {x: node, y: node}, when: x != y, then: total = 2}"},
		"have to run as a handler": {"moves.hear.when=" + everyone, stuck},
		"keep a run from ending": {
			"moves.hear={by: hub, peer: node, when: '" + everyone + "', then: seen = true}", stuck,
		},
		"handle a message that was not handled": {"moves.hear.when=" + everyone, "moves.hear.urgency=optional", "check=[handled]", "properties=null"},
		"bears on commitment c": {
			"commitments.c={debtor: hub, creditor: node, initially: accepted, if: [hello, tip]}", "moves.tip={by: node, to: node}",
			"properties.p.never=any(n.active(c) and not n.sent(hello) for n in node)",
		},
		"move thank can become possible": {
			"commitments.c={debtor: hub, creditor: node}", "messages.hello.say=propose adopt c", "messages.word.say=accept adopt c",
			"moves.hear.then=null", "moves.thank={by: hub, then: [send word to all, seen(n) = true for n in node]}", stuck,
		},
	} {
		j := known.Parse(t, base, settings...)
		p := j.Properties[len(j.Properties)-1]
		if j.Property("handled") != nil {
			p = j.Property("handled")
		}
		if got := cutoff.Of(j, p); got.Agents != 0 || !strings.Contains(got.Obstacle, want) {
			t.Errorf("%q: got %+v, want the obstacle %q", settings, got, want)
		}
		for _, o := range check(t, j, props.Options{Workers: 1, MaxStates: 2000}).Outcomes {
			if o.Property == p && (o.Run == nil || o.Agents != 2) {
				t.Errorf("%q: %s with %d agents, want a run with 2. %s", settings, o.Verdict, o.Agents, o.Reason)
			}
		}
	}
}

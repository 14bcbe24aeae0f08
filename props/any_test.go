package props_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/cutoff"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

func TestAnyNumberOfBidders(t *testing.T) {
	for _, c := range []struct{ variant, property, definition, want string }{
		{"", "same_commitments", "", "violated with 1 in 7 steps"},
		{"", "one_contractor", "", "violated with 2 in 19 steps"},
		{"punctual", "same_commitments", "", "holds with 1"},
		{"punctual", "one_contractor", "", "holds with 2"},
		{"punctual", "p", `{never: "not quiet and any(manager.accepted(work, b) for b in bidder)"}`, "violated with 2 in 10 steps"},
		{"punctual", "p", `{possible: "count(b.received(call) for b in bidder) == 4"}`, "holds with 4 in 8 steps"},
		{"punctual", "p", `{possible: "count(b.accepted(work) for b in bidder) > 1"}`, "violated with 2"},
		{"punctual", "p", `{finally: "all(b.received(call) for b in bidder)"}`, "guard of move award"},
		{"punctual", "p", `{always: "count(b.sent(join) for b in bidder) <= count(b.received(call) for b in bidder)"}`, "property p can depend"},
	} {
		settings := []string{"roles.bidder=any"}
		if c.definition != "" {
			settings = append(settings, "properties.p="+c.definition)
		}
		j := known.Load(t, "../examples/protocols/contract-net.yaml", c.variant, settings...)
		for _, o := range check(t, j, props.Options{}).Outcomes {
			got := fmt.Sprint(o.Verdict, " with ", o.Agents, o.Reason)
			if o.Run != nil {
				got += fmt.Sprintf(" in %d steps", o.Run.Len())
			}
			if o.Property.Name == c.property && got != c.want && (o.Verdict != job.Unknown || !strings.Contains(got, c.want)) {
				t.Errorf("%s %s%s: %s, want %s", c.variant, c.property, c.definition, got, c.want)
			}
		}
	}
}

func TestAnyAgreesWithBruteForce(t *testing.T) {
	draws := map[string]draw{
		"stateless":    {250, jobgen.Shape{Moves: 2, Window: 1, Extra: 1, Any: true}},
		"local guards": {250, jobgen.Shape{Moves: 2, Window: 1, Extra: 1, Any: true, Local: true}},
		"local state":  {250, jobgen.Shape{Moves: 2, Window: 1, Any: true, Local: true, State: true}},
	}
	overDrawnJobs(t, draws, func(t *rapid.T, j *job.Job, n *tally) {
		want, ok := bruteForce(t, j)
		if !ok {
			n.skipped++
			return
		}
		got := map[string]answer{}
		for _, o := range check(t, j, props.Options{Workers: 1, MaxStates: 2 * bruteBudget}).Outcomes {
			if _, decided := want[o.Property.Name]; decided {
				got[o.Property.Name] = answerOf(o)
			} else if o.Verdict != job.Unknown && o.Run == nil {
				t.Fatalf("%s %s without a cutoff", o.Property.Name, o.Verdict)
			}
		}
		n.agree(t, j, want, got)
	})
}

const bruteBudget = 60_000

// bruteForce answers each property that has a cutoff, by trying every number up to two past it.
func bruteForce(t *rapid.T, j *job.Job) (map[string]answer, bool) {
	most, all := map[string]int{}, map[string]answer{}
	for _, p := range j.Properties {
		if c := cutoff.Of(j, p); c.Agents > 0 {
			most[p.Name], all[p.Name] = c.Agents+2, answer{Verdict: p.Decide(false).String()}
		}
	}
	for n := 1; len(most) > 0; n++ {
		fixed, err := j.WithAgents(n)
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range check(t, fixed, props.Options{Workers: 1, MaxStates: bruteBudget}).Outcomes {
			name := o.Property.Name
			switch _, open := most[name]; {
			case open && o.Verdict == job.Unknown:
				return nil, false
			case open && o.Run != nil:
				o.Agents = n
				all[name] = answerOf(o)
				delete(most, name)
			case most[name] == n:
				delete(most, name)
			}
		}
	}
	return all, true
}

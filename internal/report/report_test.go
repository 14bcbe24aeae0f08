package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/chart/charttest"
)

func state(left, right []string) State {
	return State{Pairs: []Pair{{Left: Record{"manager's record", left}, Right: Record{"bidder1's record", right}}}}
}

func TestOutcome(t *testing.T) {
	oneStep := &Run{Chart: chart.Chart{Rows: make([]chart.Row, 1)}}
	for _, c := range []struct {
		result Result
		want   string
	}{
		{Result{Verdict: Holds, Expected: Holds}, "✓ holds (as expected)"},
		{Result{Verdict: Holds, Expected: Violated}, "✗ holds (expected to be violated)"},
		{Result{Verdict: Holds, Run: oneStep}, "✓ holds, shown in 1 step"},
		{Result{Verdict: Violated, Expected: Holds, Run: &Run{Chart: charttest.Eventful()}}, "✗ violated in 14 steps (expected to hold)"},
		{Result{Verdict: Violated, Expected: Violated, Run: &Run{}}, "! violated in 0 steps (as expected)"},
		{Result{Verdict: Violated}, "✗ violated"},
		{Result{Verdict: Violated, Wording: "1 open", Run: oneStep}, "✗ 1 open"},
		{Result{Verdict: Unknown, Expected: Holds}, "? unknown"},
	} {
		if got := c.result.Standing().Sign() + " " + c.result.Outcome(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestCounterpartsStandSideBySide(t *testing.T) {
	s := state([]string{"call: expired", "same", "left"}, []string{"holds bid", "call: agreed", "right", "same"})
	var got []string
	for _, row := range (&Run{States: []State{s}}).tables()[0].Rows {
		got = append(got, row[0].Text+"|"+row[1].Text)
	}
	want := []string{"|holds bid", "call: expired|call: agreed", "|right", "same|same", "left|"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRecordsAreComparedAsMultisets(t *testing.T) {
	before, after := state([]string{"a", "b"}, []string{"b", "a"}), state([]string{"a", "b", "a"}, []string{"b", "a"})
	titles, a, b := [2]string{"manager's record", "bidder1's record"}, line{Text: "a"}, line{Text: "b"}
	want := []table{
		{First: 0, Last: 1, Titles: titles, Rows: [][2]line{{a, a}, {b, b}}},
		{First: 2, Last: 2, Titles: titles, Differs: true, Parted: 2, Rows: [][2]line{
			{a, a}, {b, b}, {{Text: "a", Differs: true, New: true}},
		}},
	}
	if diff := cmp.Diff(want, (&Run{States: []State{before, before, after}}).tables()); diff != "" {
		t.Errorf("tables (-want +got):\n%s", diff)
	}
}

func TestRecordsPartWhereTheyNeverAgreeAgain(t *testing.T) {
	agreed, apart := state([]string{"bid: held"}, []string{"bid: held"}), state([]string{"bid: held"}, nil)
	passing, other := state([]string{"bid: held"}, nil), state([]string{"call: open"}, nil)
	passing.Pairs[0].InFlight, other.Pairs[0].InFlight = true, true
	for name, c := range map[string]struct {
		states []State
		want   int
	}{
		"mended":                      {[]State{agreed, apart, agreed}, 0},
		"still in flight":             {[]State{agreed, passing, passing}, 0},
		"lost":                        {[]State{agreed, passing, agreed, passing, apart}, 3},
		"more is sent afterwards":     {[]State{agreed, apart, passing}, 1},
		"another message came before": {[]State{agreed, other, passing, apart}, 2},
	} {
		tables := (&Run{States: c.states}).tables()
		if got := tables[len(tables)-1].Parted; got != c.want {
			t.Errorf("%s: they part at %d, want %d", name, got, c.want)
		}
	}
}

func TestFirstSentence(t *testing.T) {
	for text, want := range map[string]string{
		"One. Two.": "One.", "One\nTwo.": "One", "`a. b` and a.b fail. Two.": "`a. b` and a.b fail.", "A ` alone. Two": "A ` alone.",
		"": "", "No stop": "No stop",
	} {
		if got := firstSentence(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestTwoSectionsOfOneNameGetLinksOfTheirOwn(t *testing.T) {
	section := Section{Job: "net", Results: []Result{{Name: "p"}}}
	p := newPage(Report{Sections: []Section{section, section}})
	got := []string{p.Sections[0].Results[0].Link(), p.Sections[1].Results[0].Link()}
	if want := []string{"#job=net&property=p", "#job=net&copy=2&property=p"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCellsThatNeverChangeAreFolded(t *testing.T) {
	holding := func(changed string) State {
		agent := Agent{Name: "server"}
		for _, name := range strings.Fields("a(1) a(2) a(3) a(4) b(1) b(2) b(3) c(1) c(2) x y z") {
			field := chart.Field{Name: name, Value: "0"}
			if name == changed {
				field.Value = "1"
			}
			agent.Variables = append(agent.Variables, field)
		}
		return State{Agents: []Agent{agent}}
	}
	var got []string
	for _, v := range (&Run{States: []State{holding(""), holding("a(2)"), holding("")}}).agents()[0].Variables {
		got = append(got, v.Name)
	}
	if want := []string{"a(2)", "c(1)", "c(2)", "x", "y", "z", "other a", "all b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

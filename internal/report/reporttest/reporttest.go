// Package reporttest has reports for the tests of whatever shows one.
package reporttest

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/report"
)

// State has one pair of records, with the given lines.
func State(left, right []string) report.State {
	return report.State{Pairs: []report.Pair{{Left: report.Record{Title: "manager's record", Lines: left}, Right: report.Record{Title: "bidder1's record", Lines: right}}}}
}

// LateRun has 14 steps. The records differ while a call is in flight, agree from step 3, and part for good at step 7.
func LateRun() *report.Run {
	call := []string{"call: unanswered"}
	inFlight := func(s report.State) []report.State {
		s.Pairs[0].InFlight = true
		return []report.State{s}
	}
	return &report.Run{Chart: charttest.Eventful(), States: slices.Concat(
		[]report.State{State(nil, nil)},
		slices.Repeat(inFlight(State(call, nil)), 2),
		slices.Repeat([]report.State{State(call, call)}, 4),
		slices.Repeat(inFlight(State(call, []string{"call: unanswered", "holds bid"})), 4),
		slices.Repeat([]report.State{State(call, []string{"call: unanswered", "holds bid"})}, 4),
	)}
}

// StatefulRun has variables, and a server that is down from step 5 to step 7. Its last row is step 11.
func StatefulRun() *report.Run {
	run := &report.Run{Chart: charttest.Stateful()}
	for position, charges := range []int{0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2} {
		run.States = append(run.States, report.State{Agents: []report.Agent{
			{Name: "client"},
			{Name: "server", Down: 5 <= position && position <= 7, Variables: []chart.Field{
				{Name: "charges", Value: fmt.Sprint(charges)},
				{Name: "seen(1)", Value: fmt.Sprint(2 <= position && position < 5)},
			}},
		}})
	}
	return run
}

// Sample has every kind of verdict, and a job that could not be checked.
func Sample() report.Report {
	return report.Report{Title: "sccheck check", Summary: "FAIL: 1 verdict is not as expected.", Sections: []report.Section{
		{Job: "contract-net", Bounds: []string{"fifo, delay 1"}, Stats: "11,340 states", Seconds: 0.02, Results: []report.Result{
			{Name: "same_commitments", Verdict: report.Violated, Expected: report.Holds, Run: LateRun(), Files: []string{"a b/c%2E#.svg"}},
			{Name: "consent", Verdict: report.Holds, Expected: report.Holds},
			{Name: "one_contractor", Verdict: report.Violated, Expected: report.Violated, Run: &report.Run{Chart: charttest.Crowded(1, 6, 40)}},
			{Name: "starts", Verdict: report.Holds, Expected: report.Holds, Run: &report.Run{}},
		}},
		{Job: "contract-net", Variant: "big", Results: []report.Result{
			{Name: "consent", Verdict: report.Unknown, Expected: report.Holds, Detail: "out of time"},
		}},
		{Job: "broken", Error: "broken.yaml:1:1: unknown key\n  rolez:"},
	}}
}

// Everywhere puts the text in each field that takes any, after the field's name.
func Everywhere(text string) report.Report {
	record := report.Record{Title: "record " + text, Lines: []string{"line " + text}}
	state := report.State{
		Agents: []report.Agent{{Name: "agent " + text, Variables: []chart.Field{{Name: "cell " + text, Value: "content " + text}}}},
		Pairs:  []report.Pair{{Left: record, Right: record}},
	}
	run := &report.Run{Chart: charttest.Everywhere(text), Unit: "unit " + text}
	run.States = slices.Repeat([]report.State{state}, len(run.Chart.Rows)+1)
	section := report.Section{
		Job: "job " + text, Variant: "variant " + text, About: "about " + text, Bounds: []string{"bounds " + text},
		Warnings: []string{"warning " + text}, Stats: "stats " + text, Error: "error " + text,
		Results: []report.Result{{
			Name: "name " + text, Verdict: report.Violated, Expected: report.Holds, Detail: "detail " + text, Run: run,
			Claim: "claim " + text, Repair: "repair " + text, Files: []string{"javascript:alert(1)//.svg"},
		}},
	}
	return report.Report{
		Title: "heading " + text, Summary: "summary " + text, Counts: []report.Count{{Number: 1, Of: "count " + text}},
		Sections: []report.Section{section, {Job: "other"}},
	}
}

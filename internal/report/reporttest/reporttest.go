// Package reporttest has reports for the tests of whatever shows one.
package reporttest

import (
	"slices"

	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/report"
)

// State has one pair of records, with the given lines.
func State(left, right []string) report.State {
	return report.State{Pairs: []report.Pair{{Left: report.Record{Title: "manager's record", Lines: left}, Right: report.Record{Title: "bidder1's record", Lines: right}}}}
}

// LateRun has 14 steps. The records part at step 1, agree from step 3, and part again at step 7.
func LateRun() *report.Run {
	call := []string{"call: unanswered"}
	return &report.Run{Chart: charttest.Eventful(), States: slices.Concat(
		[]report.State{State(nil, nil)},
		slices.Repeat([]report.State{State(call, nil)}, 2),
		slices.Repeat([]report.State{State(call, call)}, 4),
		slices.Repeat([]report.State{State(call, []string{"call: unanswered", "holds bid"})}, 8),
	)}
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
	run := &report.Run{Chart: charttest.Everywhere(text), States: slices.Repeat([]report.State{{Pairs: []report.Pair{{Left: record, Right: record}}}}, 5)}
	section := report.Section{
		Job: "job " + text, Variant: "variant " + text, About: "about " + text, Bounds: []string{"bounds " + text},
		Warnings: []string{"warning " + text}, Stats: "stats " + text, Error: "error " + text,
		Results: []report.Result{{
			Name: "name " + text, Verdict: report.Violated, Expected: report.Holds, Detail: "detail " + text, Run: run,
			Files: []string{"javascript:alert(1)//.svg"},
		}},
	}
	return report.Report{Title: "heading " + text, Summary: "summary " + text, Sections: []report.Section{section, {Job: "other"}}}
}

package stategraph

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

func lossy(t *testing.T) *job.Job {
	return known.Parse(t, `
sccheck: 1
roles: {alice: 1, bob: 1}
commitments: {task: {debtor: bob, creditor: alice}}
moves:
  ask: {by: alice, say: propose adopt task within 0}
  yes: {by: bob, say: accept adopt task}
network: {order: fifo, delay: 0, lose: 1}
check: [same_commitments]
`)
}

func TestMarksAShortestPathToABadState(t *testing.T) {
	g, err := Build(t.Context(), lossy(t), 500)
	if err != nil {
		t.Fatal(err)
	}
	at, labels := 0, []string{}
	for _, e := range g.Edges {
		if e.OnPath && e.From == at {
			at, labels = e.To, append(labels, e.Label)
		}
	}
	want := []string{"alice says ask to bob", "bob receives ask from alice", "bob says yes to alice", "yes from bob to alice is lost"}
	if !slices.Equal(labels, want) {
		t.Errorf("path %q, want %q", labels, want)
	}
	bad := chart.State{Label: "violates same_commitments\nalice: ask open\nbob: task active", Bad: true}
	if g.States[at] != bad {
		t.Errorf("it ends at %+v, want %+v", g.States[at], bad)
	}
}

func TestRefusesExactlyPastTheLimit(t *testing.T) {
	g, _ := Build(t.Context(), lossy(t), 500)
	if _, err := Build(t.Context(), lossy(t), len(g.States)); err != nil {
		t.Error(err)
	}
	if _, err := Build(t.Context(), lossy(t), len(g.States)-1); err == nil || !strings.Contains(err.Error(), "more than") {
		t.Errorf("got %v", err)
	}
}

func TestShowsAValueThatNothingReads(t *testing.T) {
	g, err := Build(t.Context(), known.Parse(t, `
sccheck: 1
roles: {painter: 1}
vars: {painter: {wall: [bare, red, blue]}}
moves:
  paint: {by: painter, with: {colour: [red, blue]}, then: wall = colour}
properties:
  painted: {finally: painter.made(paint)}
`), 500)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range g.Edges {
		got = append(got, e.Label+" → "+g.States[e.To].Label)
	}
	want := []string{
		"painter does paint(colour=red) → painter: wall = red",
		"painter does paint(colour=blue) → painter: wall = blue",
	}
	if !slices.Equal(got, want) {
		t.Errorf("edges %q, want %q", got, want)
	}
}

func TestEveryRunIsAPathWithTheRightLabels(t *testing.T) {
	jobgen.Check(t, 60, func(rt *rapid.T) {
		j := jobgen.Jobs(jobgen.Shape{Moves: 2, Window: 1, State: true}).Draw(rt, "job")
		g, err := Build(t.Context(), j, 100)
		if err != nil && strings.Contains(err.Error(), "more than") {
			rt.Skip(err)
		}
		if err != nil {
			rt.Fatal(err)
		}
		run, _ := world.Start(j)
		at := map[int]bool{0: true}
		for range 12 {
			successors := slices.Collect(run.Successors())
			if len(successors) == 0 {
				return
			}
			run = successors[rapid.IntRange(0, len(successors)-1).Draw(rt, "step")]
			at = statesAfter(g, at, describe(run).Label)
			if len(at) == 0 {
				rt.Fatalf("no path leads to %q, as this run does:\n%#v", describe(run).Label, run)
			}
		}
	})
}

// statesAfter gives the states with a label that are at most one edge on from the given ones.
func statesAfter(g chart.Graph, from map[int]bool, label string) map[int]bool {
	after := maps.Clone(from)
	for _, e := range g.Edges {
		if from[e.From] {
			after[e.To] = true
		}
	}
	maps.DeleteFunc(after, func(state int, _ bool) bool { return g.States[state].Label != label })
	return after
}

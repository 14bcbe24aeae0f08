package stategraph

import (
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/job"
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

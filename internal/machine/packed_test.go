package machine_test

import (
	"context"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/internal/machine"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// countPacked adds a goal that is never reached, so that the search does not end early.
func countPacked(t rapid.TB, m *machine.Machine, limit int) *search.Result {
	found, err := search.Run(context.Background(), m, search.Options{Goals: m.Goals() + 1, Marks: m.Marks(), MaxStates: limit})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func countCursors(t rapid.TB, m *machine.Machine) int {
	queue := []*machine.Cursor{m.Start()}
	seen := map[uint64]bool{queue[0].Hash(): true}
	for ; len(queue) > 0; queue = queue[1:] {
		view, err := queue[0].View()
		if err != nil {
			t.Fatal(err)
		}
		for _, next := range view.Transitions {
			if !seen[next.To.Hash()] {
				seen[next.To.Hash()], queue = true, append(queue, next.To)
			}
		}
	}
	return len(seen)
}

func compareCounts(t rapid.TB, j *job.Job, symmetric bool, limit int) (compared bool) {
	m, err := machine.New(j, symmetric)
	if err != nil {
		t.Fatal(err)
	}
	found := countPacked(t, m, limit)
	if !found.Exhaustive {
		return false
	}
	if want := countCursors(t, m); found.States != want {
		t.Fatalf("the search has %d states, and cursors reach %d", found.States, want)
	}
	return true
}

// TestLockstep vouches for cursors. The search takes short cuts that they do not: the memo, edits and mirrors.
func TestSearchReachesWhatCursorsDo(t *testing.T) {
	jobs, compared := jobgen.Jobs(jobgen.Shape{Moves: 2, Window: 1, Extra: 3, Crowd: true}), 0
	jobgen.Check(t, 200, func(t *rapid.T) {
		j := jobs.Draw(t, "job")
		crowds := 0
		for _, role := range j.Roles {
			crowds += min(role.Count-1, 1)
		}
		// Sorting is canonical only for one role, and then only if no monitor binds it twice.
		symmetric := crowds == 1 && rapid.Bool().Draw(t, "symmetric")
		for _, p := range j.Properties {
			symmetric = symmetric && len(p.For) < 2
		}
		if compareCounts(t, j, symmetric, 3000) {
			compared++
		}
	})
	if compared < 100 && !testing.Short() {
		t.Errorf("only %d jobs were small enough to compare", compared)
	}
}

func TestNumbersOfSeveralBytes(t *testing.T) {
	j := known.Parse(t, `
sccheck: 1
roles: {a: 1, b: 1, c: 1}
commitments: {x: {debtor: a, creditor: b}}
moves:
  ping: {by: a, to: b, times: 190, urgency: optional}
  pong: {by: b, to: a, times: 90, urgency: optional}
  wave: {by: a, to: c, times: 1, urgency: optional}
check: [consent]
`)
	m, err := machine.New(j, false)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := countPacked(t, m, 0).States, 191*91*2; got != want {
		t.Errorf("%d states, want %d", got, want)
	}
}

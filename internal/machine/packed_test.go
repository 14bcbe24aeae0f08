package machine_test

import (
	"context"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/internal/machine"
	"github.com/sccheck/sccheck/job"
)

func countStates(t rapid.TB, j *job.Job, symmetric bool, limit int) (m *machine.Machine, states int, exhaustive bool) {
	m, found, err := machine.CountStates(j, symmetric, limit)
	if err != nil {
		t.Fatal(err)
	}
	return m, found.States, found.Exhaustive
}

func countCursors(t rapid.TB, m *machine.Machine) int {
	queue := []*machine.Cursor{m.Start()}
	first, _ := queue[0].Hash()
	seen := map[uint64]bool{first: true}
	for ; len(queue) > 0; queue = queue[1:] {
		view, err := queue[0].View()
		if err != nil {
			t.Fatal(err)
		}
		for _, next := range view.Transitions {
			if hash, ok := next.To.Hash(); ok && !seen[hash] {
				seen[hash], queue = true, append(queue, next.To)
			}
		}
	}
	return len(seen)
}

// TestLockstep vouches for cursors. The search takes short cuts that they do not: it interns the states of pairs, packs
// states into bytes, and passes over the steps of an agent whose twin has the same.
func TestSearchReachesWhatCursorsDo(t *testing.T) {
	for _, state := range []bool{false, true} {
		t.Run(fmt.Sprint("state=", state), func(t *testing.T) {
			jobs, compared := jobgen.Jobs(jobgen.Shape{Moves: 2, Window: 1, Extra: 3, Crowd: true, State: state}), 0
			jobgen.Check(t, 150, func(t *rapid.T) {
				m, states, exhaustive := countStates(t, jobs.Draw(t, "job"), rapid.Bool().Draw(t, "symmetric"), 1500)
				if !exhaustive || !m.SortsRows() {
					return
				}
				if want := countCursors(t, m); states != want {
					t.Fatalf("the search has %d states, and cursors reach %d", states, want)
				}
				compared++
			})
			if compared < 50 && !testing.Short() {
				t.Errorf("only %d jobs were small enough to compare", compared)
			}
		})
	}
}

func TestNumbersOfSeveralBytes(t *testing.T) {
	j := known.Parse(t, `
sccheck: 1
roles: {a: 1, b: 1, c: 1}
commitments: {x: {debtor: a, creditor: b}}
moves:
  ping: {by: a, to: b, times: 190, urgency: optional}
  wave: {by: a, to: c, times: 1, urgency: optional}
network: {order: fifo}
check: [consent]
`)
	if _, states, _ := countStates(t, j, false, 0); states != 191*192/2*3 {
		t.Errorf("%d states, want %d", states, 191*192/2*3)
	}
}

// A count starts with little room. What the job says of larger values must not be lost with them.
func TestCountsOutgrowTheirRoom(t *testing.T) {
	for _, body := range []string{"a.sent(ping) < 40", "b.received(ping) + 1 <= 40", "b.n == 0"} {
		j := known.Parse(t, `
sccheck: 1
roles: {a: 1, b: 1}
vars: {b: {n: 0..1}}
messages: {ping: {from: a, to: b}}
moves:
  go:   {by: a, times: 50, when: sent(ping) == received(pong), then: send ping}
  pong: {by: b, to: a, on: ping, times: 50, then: n = 1 if received(ping) - 39 > 0}
properties: {p: {always: `+body+`}}
`)
		found, err := machine.Check(context.Background(), j, machine.Options{Reduce: true})
		if err != nil {
			t.Fatal(err)
		}
		if steps := len(found.Runs[j.Property("p")]); steps < 3*39 || steps > 3*40 {
			t.Errorf("%s: a run of %d steps", body, steps)
		}
	}
}

// With so many values, a parameter is not written out, and has none until its move is tried.
func TestGuardsOnALargeParameter(t *testing.T) {
	j := known.Parse(t, `
sccheck: 1
roles: {a: 1, b: 1}
vars: {a: {x: bool}, b: {y: 0..255}}
moves:
  guess: {by: a, with: {k: 0..4000}, when: k == 7, then: x = true}
  other: {by: b, with: {k: 0..255}, then: y = k}
properties: {p: {never: b.y == 200 and a.x}}
`)
	found, err := machine.Check(context.Background(), j, machine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if steps := len(found.Runs[j.Property("p")]); steps != 2 {
		t.Errorf("a run of %d steps, want 2", steps)
	}
}

// The counts of commit and ledger are those of the models for SPIN and rumur, which forget by hand what is dead.
func TestStatesOfTheBenchmarks(t *testing.T) {
	for _, c := range []struct {
		name, size           string
		unreduced, symmetric int
	}{
		{"contract-net", "roles.bidder=3", 64757, 7622},
		{"marketplace", "roles.buyer=3", 229389, 11092},
		{"haggling", "moves.ask.times=2", 13777, 13777},
		{"commit", "roles.participant=3", 77190, 14578},
		{"ledger", "define.keys=3", 9049, 1701},
		{"peers", "roles.person=3", 27250, 215},
	} {
		j := known.Load(t, "../../testdata/bench/"+c.name+".yaml", "", c.size)
		for reduce, want := range map[bool]int{false: c.unreduced, true: c.symmetric} {
			found, err := machine.Check(context.Background(), j, machine.Options{Reduce: reduce})
			if err != nil {
				t.Fatal(err)
			}
			if found.States != want {
				t.Errorf("%s, reduced %v: %d states, want %d", c.name, reduce, found.States, want)
			}
		}
	}
}

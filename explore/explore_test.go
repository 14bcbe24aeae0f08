package explore_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/explore"
)

// drawn is a graph whose states are letters, starting at a. "ab bc" has edges from a to b and from b to c.
type drawn string

func (drawn) Initial() []byte { return []byte("a") }

func (g drawn) Next(state []byte) (next [][]byte) {
	for _, edge := range strings.Fields(string(g)) {
		if edge[0] == state[0] {
			next = append(next, []byte(edge[1:]))
		}
	}
	return next
}

func is(want string) explore.Goal { return func(state []byte) bool { return string(state) == want } }

func TestDrawnGraphs(t *testing.T) {
	for _, c := range []struct {
		name, graph, goal, path string
		states                  int
	}{
		{"the initial state", "ab", "a", "a", 2},
		{"a chain", "ab bc cd", "d", "abcd", 4},
		{"a shortcut", "ab bc cd ae ed", "d", "aed", 5},
		{"cycles", "aa ab ba bc cb", "c", "abc", 3},
		{"out of reach", "ab ba zc", "c", "", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, err := explore.Search(t.Context(), drawn(c.graph), []explore.Goal{is(c.goal), is("none")}, explore.Options{})
			if err != nil {
				t.Fatal(err)
			}
			path := ""
			if r.Paths[0] != nil {
				for _, state := range r.Paths[0].States {
					path += string(state)
				}
			}
			if path != c.path || r.States != c.states || !r.Exhaustive || r.Paths[1] != nil {
				t.Errorf("path %q, result %+v; want %q and all %d states", path, r, c.path, c.states)
			}
		})
	}
}

// grid has three counters that each go up to a bound, so there are many shortest paths.
type grid byte

func (grid) Initial() []byte { return make([]byte, 3) }

func (g grid) Next(state []byte) (next [][]byte) {
	for i, v := range state {
		if v < byte(g) {
			after := append([]byte(nil), state...)
			after[i]++
			next = append(next, after)
		}
	}
	return next
}

func TestWorkersDoNotChangeTheResult(t *testing.T) {
	goals := []explore.Goal{func(s []byte) bool { return s[0]+s[1]+s[2] == 70 }, is("none")}
	var first *explore.Result
	for _, workers := range []int{1, 2, 8} {
		r, err := explore.Search(t.Context(), grid(39), goals, explore.Options{Workers: workers})
		if err != nil {
			t.Fatal(err)
		}
		if r.States != 40*40*40 || r.Transitions != 3*39*40*40 || len(r.Paths[0].Steps) != 70 {
			t.Fatalf("%d workers: %d states, %d transitions, path %v", workers, r.States, r.Transitions, r.Paths[0].Steps)
		}
		if first == nil {
			first = r
		} else if diff := cmp.Diff(first, r); diff != "" {
			t.Errorf("%d workers differ from 1:\n%s", workers, diff)
		}
	}
}

func TestLimitsKeepWhatWasFound(t *testing.T) {
	near, far := is("\x01\x00\x00"), is("\xc8\xc8\xc8")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupt := func(s []byte) bool {
		if s[0] == 5 {
			cancel()
		}
		return false
	}
	for _, c := range []struct {
		ctx  context.Context
		last explore.Goal
		opts explore.Options
		want error
	}{
		{t.Context(), far, explore.Options{MaxStates: 100}, explore.ErrStates},
		{t.Context(), far, explore.Options{MaxMemory: 1}, explore.ErrMemory},
		{ctx, interrupt, explore.Options{}, context.Canceled},
	} {
		r, err := explore.Search(c.ctx, grid(200), []explore.Goal{near, c.last}, c.opts)
		if err != nil {
			t.Fatal(err)
		}
		if !errors.Is(r.Stopped, c.want) || r.Exhaustive || r.Paths[0] == nil || r.Paths[1] != nil || r.States > 5000 {
			t.Errorf("want to be stopped by %q with one path; got %+v", c.want, r)
		}
	}
}

func TestALimitThatIsJustMetDoesNotStop(t *testing.T) {
	r, err := explore.Search(t.Context(), grid(4), nil, explore.Options{MaxStates: 125})
	if err != nil || !r.Exhaustive || r.States != 125 {
		t.Errorf("got %+v, %v; want all 125 states", r, err)
	}
}

// jugs is a jug of three litres and one of five. A state is how much each holds.
type jugs struct{}

func (jugs) Initial() []byte { return []byte{0, 0} }

func (jugs) Next(s []byte) [][]byte {
	right, left := min(s[0], 5-s[1]), min(s[1], 3-s[0])
	return [][]byte{{3, s[1]}, {s[0], 5}, {0, s[1]}, {s[0], 0}, {s[0] - right, s[1] + right}, {s[0] + left, s[1] - left}}
}

func ExampleSearch() {
	fourLitres := func(s []byte) bool { return s[1] == 4 }
	result, err := explore.Search(context.Background(), jugs{}, []explore.Goal{fourLitres}, explore.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Paths[0].States)
	// Output: [[0 0] [0 5] [3 2] [0 2] [2 0] [2 5] [3 4]]
}

package explore_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/sccheck/sccheck/explore"
)

// levels is the water in a jug of three litres and in one of five.
type levels struct{ small, big int }

type pouring struct{}

func (pouring) Initial() levels { return levels{} }

func (pouring) Next(j levels) []explore.Step[levels] {
	toBig, toSmall := min(j.small, 5-j.big), min(j.big, 3-j.small)
	return []explore.Step[levels]{
		{Name: "fill small", To: levels{3, j.big}},
		{Name: "fill big", To: levels{j.small, 5}},
		{Name: "empty small", To: levels{0, j.big}},
		{Name: "empty big", To: levels{j.small, 0}},
		{Name: "pour into big", To: levels{j.small - toBig, j.big + toBig}},
		{Name: "pour into small", To: levels{j.small + toSmall, j.big - toSmall}},
	}
}

func ExampleSearchTyped() {
	four := func(j levels) bool { return j.big == 4 }
	r, err := explore.SearchTyped(context.Background(), pouring{}, []func(levels) bool{four}, explore.Options{})
	if err != nil {
		panic(err)
	}
	for _, step := range r.Paths[0].Steps {
		fmt.Println(step.Name, step.To)
	}
	// Output:
	// fill big {0 5}
	// pour into small {3 2}
	// empty small {0 2}
	// pour into small {2 0}
	// fill big {2 5}
	// pour into small {3 4}
}

func TestATypedSearchCountsAndStops(t *testing.T) {
	goals := []func(levels) bool{func(j levels) bool { return j == levels{1, 1} }, func(j levels) bool { return j == levels{} }}
	for _, workers := range []int{1, 4} {
		r, err := explore.SearchTyped(t.Context(), pouring{}, goals, explore.Options{Workers: workers})
		if err != nil || r.States != 16 || !r.Exhaustive || r.Paths[0] != nil || len(r.Paths[1].Steps) != 0 {
			t.Errorf("%d workers: %+v, %v; want all 16 states, no path to the first goal and an empty one to the second", workers, r, err)
		}
	}
	r, err := explore.SearchTyped(t.Context(), pouring{}, goals, explore.Options{MaxStates: 4})
	if err != nil || r.Exhaustive || !errors.Is(r.Stopped, explore.ErrStates) {
		t.Errorf("with a limit: %+v, %v", r, err)
	}
}

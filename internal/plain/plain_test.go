package plain_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/plain"
)

// A key that left out something that matters would hide runs from Search.
func TestKeysLoseNoRun(t *testing.T) {
	compared, drawn := 0, 0
	jobgen.Check(t, 80, func(t *rapid.T) {
		j := jobgen.Jobs(jobgen.Shape{Moves: 2, Window: 1, Extra: 1, State: rapid.Bool().Draw(t, "state")}).Draw(t, "job")
		drawn++
		want, err := plain.SearchHistories(j, 1000)
		if errors.Is(err, plain.ErrBudget) {
			return
		}
		got, keyErr := plain.Search(j, 1000)
		if err := errors.Join(err, keyErr); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(lengths(want), lengths(got)); diff != "" {
			t.Fatalf("(-by histories +by keys):\n%s", diff)
		}
		compared++
	})
	if compared*2 < drawn {
		t.Errorf("only %d of %d jobs were small enough", compared, drawn)
	}
}

func lengths(runs plain.Runs) map[string]int {
	steps := map[string]int{}
	for name, end := range runs {
		steps[name] = end.Len()
	}
	return steps
}

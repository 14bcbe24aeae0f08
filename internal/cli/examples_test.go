package cli

import (
	"slices"
	"testing"

	"github.com/sccheck/sccheck/examples"
)

func TestEachExampleIsListedOnce(t *testing.T) {
	var listed []string
	for _, lesson := range lessons {
		listed = append(listed, lesson.names...)
	}
	slices.Sort(listed)
	if !slices.Equal(listed, examples.Names()) {
		t.Errorf("listed %v, want %v", listed, examples.Names())
	}
}

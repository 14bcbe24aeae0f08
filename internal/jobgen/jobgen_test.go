package jobgen_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/sccheck/sccheck/internal/jobgen"
)

func TestJobsAreValidAndUseEveryOption(t *testing.T) {
	for _, shape := range []jobgen.Shape{
		{Moves: 4, Window: 2, Extra: 2},
		{Moves: 4, Window: 2, Extra: 2, State: true},
		{Moves: 4, Window: 2, Extra: 2, State: true, Any: true, Local: true},
	} {
		coverage, texts := jobgen.Coverage{}, make([]string, 250)
		for seed := range texts {
			texts[seed] = jobgen.Texts(shape).Example(seed)
			j, err := jobgen.Read(texts[seed])
			if err != nil {
				t.Fatalf("%v\n%s", err, texts[seed])
			}
			coverage.Add(j, shape)
		}
		if missing := coverage.Missing(); len(missing) > 0 {
			t.Errorf("no job of shape %+v had %q", shape, missing)
		}
		for name, pattern := range shorthands {
			if shape.State && !slices.ContainsFunc(texts, regexp.MustCompile(pattern).MatchString) {
				t.Errorf("no job of shape %+v had %s", shape, name)
			}
		}
	}
}

// shorthands leave no trace in a job that has been read, so they are sought in its text.
var shorthands = map[string]string{
	"a constant":                   `const\d+: .*const`,
	"a named domain":               `in dom\d`,
	"a definition with parameters": `def\d+\(q`,
	"an agent's definition":        `\.def\d`,
	"`not in`":                     `not in \(`,
	"several `for`":                `for x\d+ in \w+ for`,
	"a variant from another":       `from: wired`,
}

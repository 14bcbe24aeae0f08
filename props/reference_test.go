package props_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

var drawnAnswers = flag.String("answers", "testdata/drawn.jsonl", "the drawn jobs for TestIndependentAnswers")

// Each line of the file is a job that jobgen drew, with the answers of a checker in Python that was written from the
// definition of the format alone. They catch a misreading that world and the machine share.
func TestIndependentAnswers(t *testing.T) {
	for line := range bytes.Lines(readFile(t, *drawnAnswers)) {
		var k struct {
			Name, Job  string
			Properties map[string]answer
		}
		if err := json.Unmarshal(line, &k); err != nil {
			t.Fatal(err)
		}
		t.Run(k.Name, func(t *testing.T) {
			t.Log("\n" + k.Job)
			j, err := jobgen.Read(k.Job)
			if err != nil {
				t.Fatal(err)
			}
			bothGive(t, j, k.Properties)
		})
	}
}

func TestCornerCases(t *testing.T) {
	var cases map[string]struct {
		Job     yaml.Node
		Variant string
		Results map[string]string
	}
	if err := yaml.Unmarshal(readFile(t, "testdata/corner_cases.yaml"), &cases); err != nil {
		t.Fatal(err)
	}
	for name, k := range cases {
		t.Run(name, func(t *testing.T) {
			want := map[string]answer{}
			for property, result := range k.Results {
				var verdict string
				var steps int
				if n, _ := fmt.Sscan(result, &verdict, &steps); n == 2 {
					want[property] = answer{Verdict: verdict, Steps: &steps}
				} else {
					want[property] = answer{Verdict: verdict}
				}
			}
			bothGive(t, jobOf(t, k.Job, k.Variant), want)
		})
	}
}

// jobOf reads a job that is part of a larger document, and has no version of its own.
func jobOf(t *testing.T, node yaml.Node, variant string) *job.Job {
	if node.Alias != nil {
		node = *node.Alias
	}
	node.Anchor = ""
	text, err := yaml.Marshal(&node)
	if err != nil {
		t.Fatal(err)
	}
	file, err := job.Parse("case.yaml", append([]byte("sccheck: 1\n"), text...))
	if err != nil {
		t.Fatal(err)
	}
	j, err := file.Job(variant)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

// bothGive holds the plain search of world, and the machine with and without symmetry, to the same answers.
func bothGive(t *testing.T, j *job.Job, want map[string]answer) {
	t.Run("plain", func(t *testing.T) {
		got, err := plainAnswers(j, 100_000)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
	t.Run("check", func(t *testing.T) { checkGives(t, j, want, props.Options{Workers: 1}) })
}

func readFile(t *testing.T, path string) []byte {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

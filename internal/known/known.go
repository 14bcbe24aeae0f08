// Package known gives tests the examples and benchmarks, with the answers that other checkers gave for them: a
// translation to SPIN, or for jobs with state a plain search that shares no code with this one.
package known

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
)

// Answer is a verdict, with the length of its shortest run if it has one.
type Answer struct {
	Verdict string
	Steps   *int
	Agents  int // that the run needs, of a role of any number
}

// Case is one variant of a job.
type Case struct {
	Name    string
	Job     *job.Job
	Big     bool // it is a benchmark
	Answers map[string]Answer
}

// Cases reads them all, given the root of the repository.
func Cases(t testing.TB, root string) (all []Case) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, "testdata", "expected.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var k struct {
			Job, Variant string
			Properties   map[string]Answer
		}
		if err := json.Unmarshal(line, &k); err != nil {
			t.Fatal(err)
		}
		folder, big := "examples", strings.HasPrefix(k.Job, "bench/")
		if big {
			folder = "testdata"
		}
		all = append(all, Case{k.Job + "@" + k.Variant, Load(t, filepath.Join(root, folder, k.Job), k.Variant), big, k.Properties})
	}
	return all
}

// Load reads a job that must be valid.
func Load(t testing.TB, path, variant string, settings ...string) *job.Job {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, path, text, variant, settings)
}

// Parse is [Load] for the text of a job, as written.
func Parse(t testing.TB, text string, settings ...string) *job.Job {
	t.Helper()
	return parse(t, "test.yaml", []byte(text), "", settings)
}

func parse(t testing.TB, filename string, text []byte, variant string, settings []string) *job.Job {
	t.Helper()
	file, err := job.Parse(filename, text)
	if err != nil {
		t.Fatal(err)
	}
	j, err := file.Job(variant, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

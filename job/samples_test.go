package job_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/job"
)

func contents(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// samples gives the text of the examples, the benchmarks and the frozen jobs.
func samples(t testing.TB) (texts []string) {
	t.Helper()
	for _, folder := range []string{"../examples", "../testdata/bench", "testdata"} {
		entries, err := job.Find(folder)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			texts = append(texts, contents(t, e.Path))
		}
	}
	return texts
}

func TestSamplesSurviveJSON(t *testing.T) {
	for _, text := range samples(t) {
		jobs, err := readAll(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, j := range jobs {
			roundTrip(t, j)
		}
	}
}

func TestJSONNeedsText(t *testing.T) {
	if text, err := json.Marshal(&job.Job{Name: "built by hand"}); err == nil {
		t.Errorf("got %s, want an error", text)
	}
}

func TestVersion1(t *testing.T) {
	jobs, err := readAll(contents(t, "testdata/v1.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	for _, j := range jobs {
		fmt.Fprintf(&b, "job %s: %s\nnetwork %v\n", j.Name, j.About, j.Network)
		for _, r := range j.Roles {
			fmt.Fprintf(&b, "role %s %d, clock %d, %s %s %s\n", r.Name, r.Count, r.Clock, r.Rules.Match, r.Rules.Admit, r.Rules.Timed)
		}
		for _, k := range j.Commitments {
			fmt.Fprintf(&b, "commitment %s %s>%s\n", k.Name, k.Debtor.Name, k.Creditor.Name)
		}
		for _, m := range j.Moves {
			fmt.Fprintf(&b, "move %s %s when %s\n", m.Name, described(m), m.When)
		}
		for _, p := range j.Properties {
			fmt.Fprintf(&b, "property %s: %s\n", p.Name, stated(p))
		}
	}
	if diff := cmp.Diff(strings.ReplaceAll(contents(t, "testdata/v1.txt"), "\r", ""), b.String()); diff != "" {
		t.Errorf("version 1 is read differently (-want +got):\n%s", diff)
	}
}

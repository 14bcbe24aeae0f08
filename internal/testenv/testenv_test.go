package testenv

import "testing"

// A recorder notes how a test would have been stopped.
type recorder struct {
	testing.TB
	stopped string
}

func (r *recorder) Skipf(string, ...any)  { r.stopped = "skipped" }
func (r *recorder) Fatalf(string, ...any) { r.stopped = "failed" }

func TestAMissingProgramSkipsButNotInCI(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for ci, want := range map[string]string{"": "skipped", "true": "failed"} {
		t.Setenv("CI", ci)
		r := &recorder{TB: t}
		if Need(r, "dot"); r.stopped != want {
			t.Errorf("with CI=%q the test was %q, want %q", ci, r.stopped, want)
		}
	}
}

func TestAWarningFromGraphvizFails(t *testing.T) {
	Need(t, "dot")
	for source, want := range map[string]string{"digraph{a}": "", "digraph{a[shape=wrong]}": "failed"} {
		r := &recorder{TB: t}
		if DrawDOT(r, source); r.stopped != want {
			t.Errorf("for %s the test was %q, want %q", source, r.stopped, want)
		}
	}
}

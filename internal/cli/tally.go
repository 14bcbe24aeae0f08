package cli

import (
	"fmt"
	"strings"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// tally counts what a batch found. The exit code and the last line both come from it, so they agree.
type tally struct {
	verdicts, unexpected, unknown, runs int
	known                               int  // violated, as expected
	refused, skipped                    int  // jobs
	unsaved                             bool // a file could not be written
}

func (t *tally) add(o props.Outcome) {
	t.verdicts++
	if o.Run != nil {
		t.runs++
	}
	if o.Unexpected() {
		t.unexpected++
	}
	if o.Verdict == job.Unknown {
		t.unknown++
	}
	if o.Verdict == job.Violated && !o.Unexpected() {
		t.known++
	}
}

func (t tally) summary(sampled bool) (Status, string) {
	var clauses []string
	add := func(when bool, clause string) {
		if when {
			clauses = append(clauses, clause)
		}
	}
	add(t.refused > 0, counted(t.refused, "job")+" could not be checked")
	add(t.unsaved, "a file could not be written")
	add(t.unexpected > 0, t.share(t.unexpected)+" not as expected")
	add(sampled && t.unexpected == 0 && t.verdicts > 0, "no run is against expectation")
	add(t.unknown > 0, t.share(t.unknown)+" unknown")
	add(t.skipped > 0, counted(t.skipped, "job")+" not started")
	add(!sampled && t.unexpected+t.unknown == 0 && t.verdicts > 0, t.share(t.verdicts)+" as expected")

	status := OK
	switch {
	case t.refused > 0 || t.unsaved:
		status = BadInput
	case t.unexpected > 0:
		status = Unexpected
	case t.unknown > 0 && !sampled:
		status = Undecided
	}
	word := [...]string{OK: "PASS", Unexpected: "FAIL", BadInput: "ERROR", Undecided: "UNKNOWN"}[status]
	return status, word + ": " + strings.Join(clauses, "; ") + "."
}

// share writes "1 of 2 verdicts is".
func (t tally) share(n int) string {
	verb := "are"
	if n == 1 {
		verb = "is"
	}
	return fmt.Sprintf("%s of %s %s", grouped(n), counted(t.verdicts, "verdict"), verb)
}

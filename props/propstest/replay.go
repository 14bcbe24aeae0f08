package propstest

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

// Replay makes a saved run a regression test for the job at a path: as written, or the [Variant] given. The test fails
// if a saved violation still shows, at any step, or if a saved witness no longer does. It also fails if the run names
// a property, move or agent that the job no longer has, since a renaming mends nothing.
//
// It tries this one run only. [Check] tries the others.
func Replay(t testing.TB, savedRun, path string, options ...Option) {
	t.Helper()
	s := configure(options).one(t, path)
	saved, err := trace.Load(savedRun)
	if err != nil {
		t.Fatal(err)
	}
	if original, err := saved.Replay(); err != nil {
		t.Fatalf("%s is not a run of the job that was saved with it: %v", savedRun, err)
	} else if !original.Shows() {
		t.Fatalf("%s does not show %s even on the job that was saved with it", savedRun, saved.Property)
	}
	run, blocked := saved.ReplayOn(s.job)
	err = blocked
	if run != nil {
		err = lacking(saved, run)
	}
	if err != nil {
		t.Fatalf("%s does not fit %s: %v", savedRun, s, err)
	}

	history := run.End.History()
	shown := slices.IndexFunc(history, func(at *world.State) bool { return at.Shows(run.Property) })
	switch witness := run.Property.Kind == job.Possible; {
	case !witness && shown >= 0:
		run.End = history[shown]
		t.Error(s.tell(t, fmt.Sprintf("%s still violates %s", savedRun, saved.Property), run))
	case witness && shown < 0:
		headline := fmt.Sprintf("%s no longer witnesses %s", savedRun, saved.Property)
		if blocked != nil {
			headline += ": " + blocked.Error()
		}
		t.Error(s.tell(t, headline, run))
	}
}

// lacking looks at all the saved steps, since the replay may stop short of one that names something which is gone.
func lacking(saved *trace.Saved, run *trace.Run) error {
	if was := saved.Job.Property(saved.Property).Kind; (was == job.Possible) != (run.Property.Kind == job.Possible) {
		return fmt.Errorf("property %s was `%s`, and is now `%s`", saved.Property, was, run.Property.Kind)
	}
	for i, step := range saved.Steps {
		alone := trace.Saved{Job: saved.Job, Property: saved.Property, Steps: []world.Step{step}}
		_, err := alone.ReplayOn(run.End.Job())
		if missing, ok := errors.AsType[*trace.MissingError](err); ok {
			missing.Step = i + 1
			return missing
		}
	}
	return nil
}

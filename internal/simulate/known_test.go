package simulate_test

import (
	"testing"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// solved is a job with the length of the shortest run for each property that has one.
type solved struct {
	name     string
	job      *job.Job
	shortest map[string]int
}

func knownJobs(t testing.TB) (all []solved) {
	for _, c := range known.Cases(t, "../..") {
		k := solved{c.Name, c.Job, map[string]int{}}
		for name, answer := range c.Answers {
			if answer.Steps != nil {
				k.shortest[name] = *answer.Steps
			}
		}
		all = append(all, k)
	}
	return all
}

func run(t testing.TB, j *job.Job, o simulate.Options) *simulate.Result {
	t.Helper()
	r, err := simulate.Run(t.Context(), j, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// tally counts the runs that exist, those that were found, and those found within two steps of the shortest.
type tally struct{ exist, found, near int }

func (c tally) foundShare() float64 { return 100 * float64(c.found) / float64(c.exist) }
func (c tally) nearShare() float64  { return 100 * float64(c.near) / float64(c.found) }

// score tallies all runs, and those of 12 steps or more.
type score struct{ all, deep tally }

// add compares a result with the known answers. A run that is invented fails the test.
func (s *score) add(t testing.TB, k solved, r *simulate.Result) {
	t.Helper()
	for _, o := range r.Outcomes {
		name := k.name + " " + o.Property.Name
		shortest, exists := k.shortest[o.Property.Name]
		if o.Run == nil && o.Verdict != job.Unknown {
			t.Errorf("%s: %s without a run", name, o.Verdict)
		}
		if o.Run != nil {
			end, err := world.Replay(k.job, o.Run.Steps())
			if err != nil || !end.Shows(o.Property) || !exists || o.Run.Len() < shortest {
				t.Errorf("%s: the run is invented (%v): %v", name, err, o.Run.Steps())
			}
		}
		if !exists {
			continue
		}
		one := tally{exist: 1}
		switch {
		case o.Run == nil:
			t.Logf("%s: missed a run of %d steps", name, shortest)
		case o.Run.Len() > shortest+2:
			t.Logf("%s: %d steps, where %d would do", name, o.Run.Len(), shortest)
			one.found = 1
		default:
			one.found, one.near = 1, 1
		}
		s.all.add(one)
		if shortest >= 12 {
			s.deep.add(one)
		}
	}
}

func (c *tally) add(other tally) {
	*c = tally{c.exist + other.exist, c.found + other.found, c.near + other.near}
}

package conform

import (
	"context"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

var drawnJobs = flag.Int("jobs", 40, "how many drawn jobs the obedient agent plays")

// obedient keeps a run of the job for itself, in which it makes its moves at random. It reads the others' steps from
// the trial's script.
type obedient struct {
	*stage
	rng   *rand.Rand
	trial *trial
	truth *world.State
	cues  int  // that truth has taken
	frank bool // it shows its deeds, variables and commitments
}

func (o *obedient) Answer(_ context.Context, e Event, _ time.Duration) (Answer, error) {
	answer := Answer{Deeds: o.frank}
	pick := 0
	if e.Kind == Start {
		o.truth, o.cues, o.deeds = o.start, 0, o.frank
	}
	for ; e.Kind != Start && o.cues < len(o.trial.script); o.cues++ {
		cue := o.trial.script[o.cues]
		outcomes := o.outcomes(o.truth, cue)
		o.truth, pick = outcomes[o.rng.IntN(len(outcomes))], cue.Pick
		if cue.Agent == o.self {
			answer.Send = o.messages()
		}
	}
	for {
		urgent := slices.ContainsFunc(o.truth.Urgent(), o.owns)
		next := slices.DeleteFunc(slices.Collect(o.truth.Successors()), func(s *world.State) bool {
			return !o.owns(s.Event().Step) || !o.picked(s, pick) || s.Event().Overflow != nil
		})
		if len(next) == 0 || !urgent && o.rng.IntN(2) == 0 {
			break
		}
		o.truth = next[o.rng.IntN(len(next))]
		answer.Send = append(answer.Send, o.messages()...)
	}
	if o.frank {
		answer.Vars, answer.Holds, answer.ListsHolds = o.variables(), (&trial{stage: o.stage}).accepted(o.truth), true
	}
	return answer, nil
}

func (o *obedient) messages() (all []Message) {
	for _, out := range follow.OutputsOf(o.truth) {
		if out.Kind == follow.Message || o.frank {
			all = append(all, Message{Name: out.Name, Peer: string(out.To), With: encodeFields(out.Fields, out.Values)})
		}
	}
	return all
}

func (o *obedient) variables() Values {
	vars := Values{}
	for _, v := range o.job.Variables {
		for index := range expr.Combinations(v.Index) {
			if v.Role == o.role {
				name := v.CellName(index)
				vars[name] = encodeFields([]job.Field{{Name: name, Domain: v.Domain}}, []int{o.truth.Cell(o.self, v, index...)})[name]
			}
		}
	}
	return vars
}

func (*obedient) Crash(context.Context, time.Duration) error { return nil }
func (*obedient) End(context.Context, time.Duration) error   { return nil }

// obey plays each role of some jobs, and demands that most runs come to their end.
func obey(t *testing.T, jobs []*job.Job) {
	runs, whole := 0, 0
	for seed, j := range jobs {
		if j.Roles[0].Rules.Match == pfp.MatchDialogue { // package propstest has an agent that asks and tells
			continue
		}
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		for _, role := range j.Roles {
			agent := &obedient{rng: rng}
			test, err := New(t.Context(), j, role, agent, Options{MaxStates: 200})
			if err != nil {
				t.Fatal(err)
			}
			agent.stage = test.stage
			for range 4 {
				agent.frank = rng.IntN(2) == 0
				agent.trial = test.begin()
				agent.trial.improvise(rng, 40)
				if f := agent.trial.finish(200); f != nil || test.err != nil {
					text, _ := j.MarshalJSON()
					t.Fatalf("job %d, frank %v: %v %+v\n%#v\n%s", seed, agent.frank, test.err, f, agent.truth, text)
				}
				runs++
				if !agent.trial.abandoned {
					whole++
				}
			}
		}
	}
	t.Logf("%d of %d runs were played to their end", whole, runs)
	if 10*whole < 9*runs || runs == 0 {
		t.Error("that is too few")
	}
}

func TestAnAgentThatObeysADrawnJobIsNeverBlamed(t *testing.T) {
	var jobs []*job.Job
	for seed := range *drawnJobs {
		jobs = append(jobs, jobgen.Jobs(jobgen.Shape{Moves: 4, Window: 2, Extra: 1, State: true}).Example(seed))
	}
	obey(t, jobs)
}

func TestAnAgentThatObeysAnExampleIsNeverBlamed(t *testing.T) {
	paths, _ := filepath.Glob("../../examples/stateful/*.yaml")
	var jobs []*job.Job
	for _, path := range paths {
		file, err := job.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		variants, err := file.Jobs()
		if err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, variants...)
	}
	obey(t, jobs)
}

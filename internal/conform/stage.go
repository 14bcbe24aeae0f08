package conform

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// DefaultMaxStates is the usual limit on the states that could explain one run.
const DefaultMaxStates = 5_000

// Options say how to treat an agent.
type Options struct {
	StepLimit time.Duration // for each answer
	MaxStates int
	CrashCost int    // how many steps take as long as a crash and a restart
	PeerField string // what the agent calls the addressee of a message, as in "a Peer"
	Progress  func(runs int)
}

// Budget is how much to test. It is in counts, so that a seed gives the same runs on any machine.
type Budget struct {
	Runs    int // if not zero, it stands in place of Steps and Crashes
	Steps   int
	Crashes int // after so many of the agent's, the remaining runs have none; 0 for no limit
}

// Test is the runs of one agent.
type Test struct{ *stage }

// stage is what the trials of one agent share.
type stage struct {
	Options
	ctx     context.Context
	agent   Agent
	job     *job.Job
	program *rule.Program
	start   *world.State
	role    *job.Role
	self    model.AgentID
	peers   []model.AgentID

	coverage  *coverage
	stepLimit time.Duration // less than that of the options while a hang is shrunk
	slowest   time.Duration // of the answers so far, but for a process's first
	effort    int           // the steps of all trials
	runs      int
	crashes   int // of the agent, in all trials

	abandonments  [undecided + 1]int
	standIns      map[string]bool // see [stage.standInDeeds]
	deeds         bool            // the agent reports its deeds, and hears of its peers'
	withheldDeeds bool
	noCrashes     bool  // the agent has no way to crash
	err           error // that ends the test
}

// abandonment is why a run was not played to its end.
type abandonment uint8

const (
	tooManyStates abandonment = iota
	overflowed
	undecided // what may happen next depends on a choice of the agent's that it has not shown
)

// Role finds a role by the name that a user gave.
func Role(j *job.Job, name string) (*job.Role, error) {
	if r := j.Role(name); r != nil {
		return r, nil
	}
	var roles []string
	for _, r := range j.Roles {
		roles = append(roles, r.Name)
	}
	return nil, fmt.Errorf("the job has no role %q%s", name, nearmiss.Hint(name, roles))
}

// New prepares a test of the first agent of a role. The context stops it.
func New(ctx context.Context, j *job.Job, r *job.Role, agent Agent, opts Options) (Test, error) {
	start, err := world.Start(j)
	if err != nil {
		return Test{}, err
	}
	opts.MaxStates = cmp.Or(opts.MaxStates, DefaultMaxStates)
	st := &stage{
		Options: opts, ctx: ctx, agent: agent, job: j, program: rule.Lower(j), start: start, role: r, self: r.Agent(0), stepLimit: opts.StepLimit,
	}
	for _, pair := range start.Pairs() {
		for _, record := range pair.Records {
			if record.Self == st.self {
				st.peers = append(st.peers, record.Peer)
			}
		}
	}
	st.standIns, st.coverage = st.standInDeeds(), newCoverage(st)
	return Test{st}, nil
}

func (st *stage) halted() bool { return st.err != nil || st.ctx.Err() != nil }

// Agent names the one under test.
func (t Test) Agent() model.AgentID { return t.self }

// Peers names the agents that the one under test can deal with.
func (t Test) Peers() []model.AgentID { return t.peers }

// Runs is how many runs have been played to their end or to a fault, those for shrinking aside.
func (t Test) Runs() int { return t.runs }

// Hunt plays random runs, and gives the first fault, shrunk, or nil. After a while, every other run is aimed at
// something that has not been seen. If the context ends while a fault is being shrunk, it gives the fault.
func (t Test) Hunt(seed uint64, b Budget) (*Fault, error) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for runs, effort := t.runs+b.Runs, t.effort+b.Steps; t.runs < runs || b.Runs == 0 && t.effort < effort; {
		trial := t.begin()
		if t.effort >= aimAfter && t.runs%2 == 0 {
			trial.aim(rng)
		}
		trial.spared = b.Runs == 0 && b.Crashes > 0 && t.crashes >= b.Crashes
		trial.improvise(rng, longestRun)
		fault := trial.finish(longestRun + longestWindDown)
		if fault == nil && t.halted() {
			break
		}
		t.runs++
		if fault != nil {
			return t.shrink(fault, rng), t.failure()
		}
		if t.Progress != nil {
			t.Progress(t.runs)
		}
	}
	return nil, cmp.Or(t.ctx.Err(), t.err)
}

// failure is the error that has ended the test, unless the context has.
func (st *stage) failure() error {
	if st.ctx.Err() != nil {
		return nil
	}
	return st.err
}

// Replay plays one script, and then brings the run to its end. It gives the fault, if there is one.
func (t Test) Replay(script Script) (*Fault, error) {
	fault := t.rehearse(script, len(script)+longestWindDown)
	if fault != nil {
		t.runs++
		return fault, t.failure()
	}
	if !t.halted() {
		t.runs++
	}
	return nil, cmp.Or(t.ctx.Err(), t.err)
}

// rehearse follows a script as far as it can, and gives the fault if there is one within about limit steps.
func (st *stage) rehearse(script Script, limit int) *Fault {
	t := st.begin()
	t.follow(script, limit)
	return t.finish(limit)
}

func (t *trial) follow(script Script, limit int) {
	for _, cue := range script {
		if t.over() || t.at().Len() >= limit {
			return
		}
		if !t.play(cue) && cue.Nth > 0 {
			cue.Nth = 0
			t.play(cue)
		}
	}
}

// Unjudged says why some runs could not be judged to their end, if too many states could explain them.
func (t Test) Unjudged() string {
	if t.abandonments[tooManyStates] == 0 {
		return ""
	}
	return fmt.Sprintf("in %s, %v", english.Counted(t.abandonments[tooManyStates], "run"), &follow.LimitError{Limit: t.MaxStates})
}

// Warnings are signs that a pass may be hollow, beside what [Test.Coverage] and [Test.Unjudged] tell.
func (t Test) Warnings() (all []string) {
	if n := t.abandonments[undecided]; n > 0 {
		all = append(all, fmt.Sprintf("%s could not be played to the end; it helps if the agent reports its deeds, and says what its replies answer",
			english.Counted(n, "run")))
	}
	if n := t.abandonments[overflowed]; n > 0 {
		all = append(all, fmt.Sprintf("%s stopped where a move of %s overflows in the job; `sccheck check` shows how", english.Counted(n, "run"), t.self))
	}
	if t.withheldDeeds {
		all = append(all, fmt.Sprintf("the others left deeds undone, because %s has not asked to hear of them", t.self))
	}
	if t.noCrashes && t.role.Crash != nil {
		all = append(all, fmt.Sprintf("the job lets %s crash, but the agent has no way to", t.self))
	}
	return all
}

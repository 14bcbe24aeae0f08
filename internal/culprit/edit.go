package culprit

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// edit is a change to a run. Its numbers are those of the run's steps.
type edit struct {
	omit     []int // steps that do not happen
	once     []int // duplicates that are plain deliveries
	hurry    []hurry
	hold     habit // a move that waits until nothing else is left to happen, whatever its peer and its urgency
	force    force
	keep     keep
	matchID  bool // each reply names its referent
	oneClock bool // all clocks agree

	unfinished bool // only the run's own steps are tried, and not what would follow them
}

// hurry brings things forward to just before a step. What they set off in other agents happens at once too.
type hurry struct {
	before  int
	packets []world.Packet
	steps   []world.Step
}

// force makes a move despite its guard and its `times`: in a step if it is a handler, and otherwise just before.
type force struct {
	step        int
	move        string
	agent, peer model.AgentID // of a move that is not a handler
}

// keep holds back the message that arrives in a step until a handler would act on it.
type keep struct {
	step    int
	handler string
}

func hurried(before int, packets ...world.Packet) edit {
	return edit{hurry: []hurry{{before: before, packets: packets}}}
}

func inserted(before int, steps ...world.Step) edit {
	return edit{hurry: []hurry{{before: before, steps: steps}}}
}

func (e edit) and(other edit) edit {
	e.omit, e.once, e.hurry = slices.Concat(e.omit, other.omit), slices.Concat(e.once, other.once), slices.Concat(e.hurry, other.hurry)
	e.matchID, e.oneClock, e.unfinished = e.matchID || other.matchID, e.oneClock || other.oneClock, e.unfinished || other.unfinished
	e.force, e.keep, e.hold = cmp.Or(e.force, other.force), cmp.Or(e.keep, other.keep), cmp.Or(e.hold, other.hold)
	return e
}

// changesRules reports whether the edit needs a job of its own.
func (e edit) changesRules() bool {
	return e.matchID || e.oneClock || e.force != (force{}) || e.hold != (habit{})
}

// holds reports whether a step is the move that is held back.
func (e edit) holds(step world.Step) bool {
	return isMove(step) && e.hold == habit{agent: step.Agent, name: step.Move}
}

// first is the first step that the edit changes, or the one after the last.
func (e edit) first(length int) int {
	if e.matchID || e.oneClock {
		return 1
	}
	steps := slices.Concat(e.omit, e.once, []int{e.force.step, e.keep.step, length + 1})
	for _, h := range e.hurry {
		steps = append(steps, h.before)
	}
	return inOrder(steps...)[0]
}

// ownStart gives the initial state of a copy of the job, which an edit that changes the rules may write to.
func (e edit) ownStart(j *job.Job) (*world.State, error) {
	text, err := j.MarshalJSON()
	if err != nil {
		return nil, err
	}
	file, err := job.Parse("job", text)
	if err != nil {
		return nil, err
	}
	own, err := file.Job("")
	if err != nil {
		return nil, err
	}
	for _, role := range own.Roles {
		if e.matchID {
			role.Rules.Match = pfp.MatchID
		}
		if e.oneClock {
			role.Clock = 0
		}
	}
	if m := own.Move(e.hold.name); m != nil {
		m.Urgency = min(m.Urgency, job.Eventual)
	}
	return world.Start(own)
}

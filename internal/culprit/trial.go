package culprit

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// attempts is how often a trial is made if it meets choices that the run does not settle.
const attempts = 4

// Trial is a run tried again with a change. It takes the run's own steps where it can, with the same choices. Whatever
// is new in it happens promptly and with no mishap, and so does all that is left to happen after the run's last step.
// Its job is a copy if the change was to the rules.
type Trial struct {
	End *world.State

	// For the steps of the run from the change on, by number: the state in which each was tried, and the state after
	// it if it was possible.
	Before, After map[int]*world.State

	Added []*world.State // after each step that the run does not have

	edit edit
}

// Differs reports whether two steps made different moves, or did different things with the same one.
func Differs(a, b world.Event) bool {
	sameValue := func(x, y world.Change) bool {
		return x.Variable.Name == y.Variable.Name && slices.Equal(x.Index, y.Index) && x.To == y.To
	}
	sameMessage := func(x, y world.Packet) bool {
		p, q := x.Utterance.SpeechAct, y.Utterance.SpeechAct
		return x.To == y.To && p.Label == q.Label && slices.Equal(p.Fields, q.Fields)
	}
	return a.Step.Handler != b.Step.Handler || !slices.EqualFunc(a.Changes, b.Changes, sameValue) ||
		!slices.EqualFunc(a.Sent, b.Sent, sameMessage)
}

// try gives a trial of the edited run that does not show the fault, or nil.
func (l *lab) try(e edit) *Trial {
	for attempt := range uint64(attempts) {
		p := l.player(e)
		if attempt > 0 {
			p.random = rand.New(rand.NewPCG(attempt, 0))
		}
		if p.play() {
			return p.Trial
		}
		if !p.chose || l.exhausted() {
			break
		}
	}
	return nil
}

// Forcing gives the last state of a run that is tried again with a move made despite its guard and its `times`: in the
// given step if it is a handler, and otherwise just before. The state's job is a copy.
func Forcing(ctx context.Context, p *job.Property, end *world.State, move world.Step, step int) *world.State {
	f := force{step: step, move: move.Handler}
	if move.Handler == "" {
		f = force{step, move.Move, move.Agent, move.Peer}
	}
	player := newLab(ctx, p, end).player(edit{force: f})
	player.play()
	return player.End
}

// player makes a trial.
type player struct {
	*lab
	*Trial
	property *job.Property
	from     int // the first step that is not as in the run
	failed   bool

	copies, originals map[model.Time]model.Time // between the run's messages and the trial's, from that step on
	prompt            []world.Packet            // to be delivered as soon as can be
	early             map[habit]int             // moves made before their turn in the run

	random *rand.Rand // nil takes the first of all choices
	chose  bool
}

func (l *lab) player(e edit) *player {
	return &player{
		lab: l, Trial: &Trial{Before: map[int]*world.State{}, After: map[int]*world.State{}, edit: e},
		from: e.first(l.end().Len()), property: l.property,
		copies: map[model.Time]model.Time{}, originals: map[model.Time]model.Time{}, early: map[habit]int{},
	}
}

func (p *player) play() bool {
	p.End = p.states[p.from-1]
	if p.edit.changesRules() {
		p.startOwnJob()
	}
	last := p.end().Len()
	for n := p.from; n <= last+1 && !p.failed; n++ {
		p.bringForward(n)
		if n <= last && !slices.Contains(p.edit.omit, n) {
			p.follow(n)
		}
		p.deliverPrompt()
	}
	if !p.edit.unfinished {
		p.finish()
	}
	return !p.failed && (p.edit.unfinished && p.property.Kind == job.Handled || !p.End.Shows(p.property)) // it may have taken no step
}

func (p *player) startOwnJob() {
	const parsing = 200
	s, err := p.edit.ownStart(p.job())
	for _, real := range p.states[1:p.from] {
		if err == nil && p.spend(1) {
			s, err = s.Apply(real.Event().Step)
		}
	}
	p.failed = err != nil || !p.spend(parsing)
	if !p.failed {
		p.End, p.property = s, s.Job().Property(p.property.Name)
	}
}

// advance goes on to a state, if there is one. The step is the run's that it stands for, or 0.
func (p *player) advance(next *world.State, step int) bool {
	p.failed = p.failed || !p.spend(1)
	if next == nil || p.failed {
		return false
	}
	if step == 0 {
		p.Added = append(p.Added, next)
	} else {
		p.Before[step], p.After[step] = p.End, next
	}
	p.End = next
	p.failed = next.Event().Overflow != nil || next.Shows(p.property)
	return true
}

// follow takes a step of the run, as nearly as it can.
func (p *player) follow(n int) {
	e := p.event(n)
	step := e.Step
	switch step.Kind {
	case world.Tick:
		p.catchUp(n, "")
		p.tick(n)
		return
	case world.Deliver, world.Duplicate, world.Lose:
		packet, ok := p.copyOf(*e.Packet)
		if !ok {
			return
		}
		if slices.Contains(p.edit.once, n) {
			step.Kind = world.Deliver
		}
		step.Message, step.Part = packet.Sent.Step, packet.Sent.Part
		if p.job().Network.Order == job.FIFO {
			p.clearAhead(packet)
		}
		if p.End.Down(step.Agent) && evidence.Arrives(e) || n == p.edit.keep.step && step.Kind == world.Deliver {
			p.prompt = append(p.prompt, packet)
			return
		}
	case world.Say, world.Do, world.Act:
		if p.edit.holds(step) {
			return
		}
		if p.early[habitOf(step)] > 0 {
			p.early[habitOf(step)]--
			return
		}
	case world.Ask, world.Tell:
		step.Message, step.Part, step.Token = 0, 0, 0
	case world.Crash, world.Restart:
	}
	p.Before[n] = p.End
	if p.advance(p.asInRun(step, e), n) {
		p.pairUp(e.Sent)
	}
}

// asInRun takes a step with the choices that the run made in it, or failing that with any.
func (p *player) asInRun(step world.Step, e world.Event) *world.State {
	step.Choices = nil
	if e.Number == p.edit.force.step && p.job().Move(p.edit.force.move).IsHandler() {
		step.Handler, step.With = p.edit.force.move, nil
		return p.despiteGuard(step)
	}
	chosen := step
	for _, receipt := range e.Receipts {
		for _, h := range receipt.Replies {
			speaking := receipt.Agent == h.Utterance.SpeechAct.Speaker
			if p.edit.matchID && speaking || !p.edit.matchID && len(h.Options) > 1 {
				choice := world.Choice{Agent: receipt.Agent, Token: h.Token, Utterance: h.At.Part, Referent: h.Taken}
				if at := p.After[h.Taken.Proposal]; at != nil {
					choice.Proposal = at.Len()
				} else if h.Taken.Proposal == e.Number {
					choice.Proposal = p.End.Len() + 1
				}
				chosen.Choices = append(chosen.Choices, choice)
			}
		}
	}
	if next, err := p.End.Apply(chosen); err == nil && (!e.Unhandled || next.Event().Unhandled) {
		return next
	}
	return p.freely(step)
}

// freely takes a step with its handler and parameters if it has some that fit, and otherwise in any way.
func (p *player) freely(step world.Step) *world.State {
	if step.Handler != "" || len(step.With) > 0 {
		if next, err := p.End.Apply(step); err == nil {
			return next
		}
	}
	step.Handler, step.With = "", nil
	return p.End.Draw(step, p.choose)
}

// habitually takes a step that the run does not have, as the run takes others like it.
func (p *player) habitually(step world.Step) *world.State {
	like := p.habits[habitOf(step)]
	step.Handler, step.With = like.Handler, like.With
	return p.freely(step)
}

func (p *player) choose(n int) int {
	p.chose = p.chose || n > 1
	if p.random == nil {
		return 0
	}
	return p.random.IntN(n)
}

func (p *player) despiteGuard(step world.Step) *world.State {
	m := p.End.Job().Move(p.edit.force.move)
	written := *m
	defer func() { *m = written }()
	m.When, m.Times = &expr.Number{Source: "true", Value: 1}, job.Unlimited
	next, err := p.End.Apply(step)
	p.failed = p.failed || err != nil
	return next
}

package conform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// heed keeps the fits that explain an answer, and fails the agent if there is none.
func (t *trial) heed(answer Answer) {
	for _, m := range answer.Send {
		if !t.heedMessage(m) {
			return
		}
	}
	if !t.heedEnd() || !t.close() {
		return
	}
	all := len(t.fits)
	if !t.heedVariables(answer.Vars) || answer.ListsHolds && !t.heedCommitments(answer.Holds) {
		return
	}
	t.shown = t.fits
	if len(t.fits) == all || t.close() {
		t.coverage.noteMoves(t.fits)
		t.heedSilence()
	}
}

// narrow keeps the fits that pass a test, unless none does.
func (t *trial) narrow(test func(*follow.Fit) bool) bool {
	kept := t.fits.Keep(test)
	if len(kept) > 0 {
		t.fits = kept
	}
	return len(kept) > 0
}

func (t *trial) heedMessage(m Message) bool {
	t.effort++
	t.seenSteps++
	closed, err := t.follower.Close(t.ctx, t.fits)
	if !t.followed(err) {
		return false
	}
	seen, err := t.outgoing(m)
	refuse := func(fit *follow.Fit, why string) bool {
		t.fail(Fault{
			fit: fit, to: seen.To, deed: describe(Message{Name: m.Name, With: m.With, Ask: m.Ask, Tell: m.Tell}),
			Got:   Conduct{Moves: []string{describe(m)}},
			Cause: fmt.Sprintf("makes a move that the job does not allow, %s: %s", describe(m), why),
		})
		return false
	}
	t.fits = closed.Keep(func(fit *follow.Fit) bool { return !fit.Overflowed() })
	if err != nil {
		return refuse(t.fits[0], err.Error())
	}
	var answerable []Reply // what it could have answered instead
	sayable := false       // but for its referents
	next, err := t.follower.See(t.ctx, closed, seen, func(fit *follow.Fit, o follow.Output) bool {
		sayable = true
		if o.Kind == follow.Message {
			t.ids[o.Packet.Utterance] = cmp.Or(m.ID, fmt.Sprintf("%s#%d", o.Name, t.seenSteps))
		}
		if meant := t.ids.meant(fit.State, o); !agrees(m.Replies, meant) {
			answerable = append(answerable, meant...)
			return false
		}
		return t.picked(fit.State, t.pick) && t.inTurn(fit.State, o, m)
	})
	switch {
	case !t.followed(err):
		return false
	case slices.ContainsFunc(next, (*follow.Fit).Overflowed):
		t.abandon(overflowed)
		return false
	case len(next) > 0:
		t.fits = next
		return true
	case len(answerable) > 0:
		return refuse(t.fits[0], fmt.Sprintf("it can answer %s, but not that", describeReplies(answerable[:1])))
	case len(m.Replies) > 0 && sayable:
		return refuse(t.fits[0], "it has no reply that could answer that")
	}
	objection, err := t.follower.Object(t.ctx, closed, seen)
	if !t.followed(err) {
		return false
	}
	if objection.Overflow {
		t.abandon(overflowed)
		return false
	}
	return refuse(objection.Fit, objection.Reason)
}

// inTurn reports whether an output, if it is an ask or a tell, is the one that the message stands for.
func (t *trial) inTurn(after *world.State, o follow.Output, m Message) bool {
	if o.Kind != follow.Ask && o.Kind != follow.Tell {
		return true
	}
	first, owed := t.firstOwed(after.Previous(), o.To, m)
	return owed && first.Utterance == o.Packet.Utterance && first.Token == o.Packet.Token
}

// heedEnd keeps the fits in which the agent has said all that its moves say.
func (t *trial) heedEnd() bool {
	if t.narrow(func(fit *follow.Fit) bool { return len(fit.Unseen) == 0 }) {
		return true
	}
	fit := t.fits[0]
	var missing []string
	for _, o := range fit.Unseen {
		missing = append(missing, fmt.Sprintf("%s to %s", o.Label(), o.To))
	}
	step := lastSender(fit)
	move := step.Event().Move
	cause := fmt.Sprintf("does not send %s, which is part of %s", english.And(missing), move.Name)
	if move.IsHandler() {
		cause = fmt.Sprintf("does not send %s, as its handler %s must%s", english.And(missing), move.Name, guardWords(step))
	}
	t.fail(Fault{deed: "silent", Cause: cause, Expected: Conduct{Moves: missing}})
	return false
}

// lastSender is the state after the step that a fit's unseen outputs are from.
func lastSender(fit *follow.Fit) *world.State {
	s := fit.State
	for len(follow.OutputsOf(s)) == 0 {
		s = s.Previous()
	}
	return s
}

func (t *trial) heedVariables(vars Values) bool {
	cells, err := decodeCells(t.job, t.role, vars)
	if err != nil {
		t.err = fmt.Errorf("the agent's variables are not the job's: %w", err)
		return false
	}
	for _, c := range cells {
		d := c.variable.Domain
		value, inside := decode(d, c.raw)
		in := func(fit *follow.Fit) int { return fit.State.Cell(t.self, c.variable, c.index...) }
		if t.narrow(func(fit *follow.Fit) bool { return inside && in(fit) == value }) {
			continue
		}
		var possible []string
		for _, fit := range t.fits {
			if text := d.Format(in(fit)); !slices.Contains(possible, text) {
				possible = append(possible, text)
			}
		}
		name := c.variable.CellName(c.index)
		t.fail(Fault{Cause: fmt.Sprintf("has %s = %s, but by the job it is %s", name, literal(c.raw), follow.Alternatives(possible))})
		return false
	}
	return true
}

// heedCommitments keeps the fits in which the agent holds what it says that it does.
func (t *trial) heedCommitments(held []Commitment) bool {
	held = slices.DeleteFunc(slices.Clone(held), func(c Commitment) bool { return c.Status == model.Cancelled })
	for i, c := range held {
		name, _, _ := strings.Cut(c.Name, "(")
		known := t.job.Commitment(name)
		if known == nil {
			continue
		}
		other := known.Debtor
		if other == t.role {
			other = known.Creditor
		}
		if c.Peer == "" && other.Count == 1 {
			held[i].Peer = string(other.Agent(0))
		}
		if !t.knowsStatus(known) {
			held[i].Status = model.Inactive
		}
	}
	// The accepted copies of one instance share a condition, so they have one status.
	compared := func(copies []Commitment) []string {
		copies = slices.Clone(copies)
		for i, c := range copies {
			if slices.Contains(held, Commitment{Name: c.Name, Peer: c.Peer}) {
				copies[i].Status = model.Inactive
			}
		}
		return describeCommitments(copies)
	}
	holds := compared(held)
	if t.narrow(func(fit *follow.Fit) bool { return slices.Equal(compared(t.accepted(fit.State)), holds) }) {
		return true
	}
	want := compared(t.accepted(t.at()))
	t.fail(Fault{
		Cause:    fmt.Sprintf("holds %s, but by the job it holds %s", listOrNothing(holds), listOrNothing(want)),
		Expected: Conduct{Holds: want}, Got: Conduct{Holds: holds},
	})
	return false
}

func (t *trial) accepted(s *world.State) (copies []Commitment) {
	for _, peer := range t.peers {
		for _, sc := range s.Record(t.self, peer).Image.Commitments {
			if sc.State.Status.Accepted() {
				copies = append(copies, Commitment{string(sc.Commitment.Action), string(peer), sc.State.Status})
			}
		}
	}
	return copies
}

// heedSilence fails the agent if the others could let a tick pass now, and in every fit the agent forbids it.
func (t *trial) heedSilence() {
	for _, fit := range t.fits {
		if t.follower.TickObstacle(fit) == nil || t.othersHoldTime(fit) || t.follower.Idle(fit) {
			return
		}
	}
	fit := t.fits[len(t.fits)-1] // what is due after the most private moves is what could have been seen
	due := fit.State.Urgent()
	for _, step := range fit.State.Openings() {
		if step.Kind == world.Ask || step.Kind == world.Tell {
			due = append(due, step)
		}
	}
	t.failSilent(fit, due, "no tick may pass before")
}

// failIdle fails the agent for a move that it has left undone since a fit.
func (t *trial) failIdle(since *follow.Fit) {
	due := slices.DeleteFunc(since.State.Openings(), func(step world.Step) bool { return !pressing(since.State, step) })
	t.failSilent(since, due, fmt.Sprintf("time has run out, and %d more ticks pass without", patience))
}

func (t *trial) failSilent(fit *follow.Fit, due []world.Step, why string) {
	var moves []string
	for _, step := range due {
		after := fit.State.Draw(step, follow.FirstWay)
		switch {
		case after == nil:
		case after.Event().Overflow != nil:
			t.abandon(overflowed)
			return
		default:
			moves = append(moves, describeDue(after))
		}
	}
	moves = slices.Compact(moves)
	t.fail(Fault{
		fit: fit, deed: "silent", Cause: fmt.Sprintf("is silent, but %s %s", why, follow.Alternatives(moves)), Expected: Conduct{Moves: moves},
	})
}

func (t *trial) fail(f Fault) {
	f.fit = cmp.Or(f.fit, t.fits[0])
	f.Agent, f.Script = t.self, slices.Clone(t.script)
	t.fault = &f
}

package propstest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// heedMove keeps the fits that allow what the agent has said or done, and takes the step in them.
func (t *trial) heedMove(m Message) {
	t.steps++
	var next []*world.State
	var refusal error
	luck := t.rng.Uint64()
	for _, s := range t.fits {
		ways, err := t.readings(s, m, luck)
		if next = append(next, ways...); refusal == nil {
			refusal = err
		}
	}
	if len(next) == 0 {
		said := describe(m)
		t.fail(fault{
			deed: describe(Message{Move: m.Move, Ask: m.Ask, Tell: m.Tell}), cause: fmt.Sprintf("makes a move that the job does not allow, %s: %v", said, refusal),
			detail: diff(conduct{}, conduct{Moves: []string{said}}),
		})
		return
	}
	t.fits = t.distinct(next)
	e := t.at().Event()
	t.own, t.made[e.Step.Move] = append(t.own, simulate.Cue{Step: e.Step, Number: e.Number}), true
	if m.ID != "" {
		t.ids[e.Number] = m.ID
	}
}

// readings gives the states that may follow a message of the agent's, or says why there is none.
func (t *trial) readings(s *world.State, m Message, luck uint64) (fitting []*world.State, err error) {
	steps, err := t.ids.outgoing(s, t.self, m)
	for _, step := range steps {
		ways, refusal := t.ways(s, step)
		if refusal, ok := errors.AsType[*world.StepError](refusal); ok {
			return nil, errors.New(refusal.Reason)
		}
		for _, way := range ways {
			if meant := t.ids.meant(way); agrees(m.Replies, meant) {
				fitting = append(fitting, t.letPeerChoose(way, luck))
			} else if err == nil {
				err = fmt.Errorf("it can answer %s, but not that", describeReplies(meant))
			}
		}
	}
	return fitting, err
}

// heedCommitments keeps the fits in which the agent holds what it says that it does.
func (t *trial) heedCommitments(held []Commitment) {
	held = slices.DeleteFunc(held, func(c Commitment) bool { return c.Status == model.Cancelled })
	for i, c := range held {
		if known := t.start.Job().Commitment(c.Name); known != nil && c.Peer == "" {
			other := known.Debtor
			if other == t.role {
				other = known.Creditor
			}
			held[i].Peer = string(soleAgent(other))
		}
	}
	// The accepted copies of one instance share a condition, so they have one status.
	untold := func(c Commitment) bool { return slices.Contains(held, Commitment{Name: c.Name, Peer: c.Peer}) }
	want := func(s *world.State) []string {
		copies := accepted(s, t.self)
		for i, c := range copies {
			if untold(c) {
				copies[i].Status = model.Inactive
			}
		}
		return describeCommitments(copies)
	}
	got := slices.Clone(held)
	for i, c := range got {
		if untold(c) {
			got[i].Status = model.Inactive
		}
	}
	holds := describeCommitments(got)
	fitting := slices.DeleteFunc(slices.Clone(t.fits), func(s *world.State) bool { return !slices.Equal(want(s), holds) })
	if len(fitting) > 0 {
		t.fits = fitting
		return
	}
	t.fail(fault{
		cause:  fmt.Sprintf("holds %s, but by the job it holds %s", listOrNothing(holds), listOrNothing(want(t.at()))),
		detail: diff(conduct{Holds: want(t.at())}, conduct{Holds: holds}),
	})
}

func accepted(s *world.State, self model.AgentID) (copies []Commitment) {
	for _, pair := range s.Pairs() {
		for i := range pair.Records {
			r := &pair.Records[i]
			for _, sc := range r.Image.Commitments {
				if r.Self == self && sc.State.Status.Accepted() {
					copies = append(copies, Commitment{string(sc.Commitment.Action), string(r.Peer), sc.State.Status})
				}
			}
		}
	}
	return copies
}

// heedSilence fails the agent if the others could let a tick pass now, and in every fit the agent forbids it.
func (t *trial) heedSilence() {
	for _, s := range t.fits {
		if _, err := s.Apply(world.Step{Kind: world.Tick}); err == nil || t.othersHoldTime(s) {
			return
		}
	}
	due := t.at().Urgent()
	for _, step := range t.at().Steps() {
		if step.Kind == world.Ask || step.Kind == world.Tell {
			due = append(due, step)
		}
	}
	t.failSilent(t.at(), due, "no tick may pass before")
}

// failIdle fails the agent for a move that it has left undone since a state.
func (t *trial) failIdle(since *world.State) {
	due := slices.DeleteFunc(since.Steps(), func(step world.Step) bool { return !pressing(since, step) })
	t.failSilent(since, due, fmt.Sprintf("time has run out, and %d more ticks pass without", patience))
}

func (t *trial) failSilent(at *world.State, due []world.Step, why string) {
	var moves []string
	for _, step := range due {
		move := fmt.Sprintf("%s about %s to %s", step.Kind, step.Move, step.Peer)
		if step.Kind == world.Say || step.Kind == world.Do {
			move = fmt.Sprintf("%s to %s (%s)", step.Move, step.Peer, at.Job().Move(step.Move).Urgency)
		}
		moves = append(moves, move)
	}
	moves = slices.Compact(moves)
	t.fail(fault{
		end: at, deed: "silent", cause: fmt.Sprintf("is silent, but %s %s", why, strings.Join(moves, " or ")),
		detail: diff(conduct{Moves: moves}, conduct{}),
	})
}

func (t *trial) fail(f fault) {
	if f.end == nil {
		f.end = t.at()
	}
	f.agent, f.luck = t.self, t.luck
	t.fault = &f
}

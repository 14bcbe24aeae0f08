package evidence

import (
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// Arrives reports whether the network hands a message to an agent in a step.
func Arrives(e world.Event) bool {
	return (e.Step.Kind == world.Deliver || e.Step.Kind == world.Duplicate) && !e.Vanished
}

// Expiring lists the unanswered proposals of a record whose windows end with the tick that led to a state.
func Expiring(s *world.State, r *pfp.Record) (ending []pfp.Proposal) {
	now := s.Clock(s.Role(r.Self))
	for _, p := range r.Proposals {
		if p.Open(now-1) && !p.Open(now) {
			ending = append(ending, p)
		}
	}
	return ending
}

// StepOf is the step in which an agent makes a move that is not a handler. The peer is dropped if the move has none.
func StepOf(m *job.Move, agent, peer model.AgentID) world.Step {
	step := world.Step{Kind: world.Act, Agent: agent, Peer: peer, Move: m.Name}
	switch {
	case m.Do != nil:
		step.Kind = world.Do
	case m.Message != nil:
		step.Kind = world.Say
	case m.To == nil:
		step.Peer = ""
	}
	return step
}

// Answered is the utterance whose proposal an agent took a reply to answer, or nil if it took none.
func Answered(h pfp.Handling) *model.Utterance {
	for _, p := range h.Candidates {
		if h.Outcome == pfp.Taken && p.At.Step == h.Taken.Proposal && p.At.Part == h.Taken.Part {
			return p.Utterance
		}
	}
	return nil
}

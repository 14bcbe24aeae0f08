package propstest

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// ways gives the states after a step, one for each way in which the agent can choose its referents in it.
func (t *trial) ways(s *world.State, step world.Step) ([]*world.State, error) {
	first, err := s.Apply(step)
	if err != nil {
		return nil, err
	}
	ways := []*world.State{first}
	for _, h := range openChoices(first, t.self) {
		for _, way := range ways {
			for _, option := range h.Options[1:] {
				ways = append(ways, rechoose(way, world.Choice{Agent: t.self, Token: h.Token, Referent: option}))
			}
		}
	}
	return ways, nil
}

// letPeerChoose redoes a step of the agent's, in which its peer took the first referent, with one drawn by luck.
func (t *trial) letPeerChoose(s *world.State, luck uint64) *world.State {
	peer := s.Event().Step.Peer
	for _, h := range openChoices(s, peer) {
		n := uint64(len(h.Options))
		s, luck = rechoose(s, world.Choice{Agent: peer, Token: h.Token, Referent: h.Options[luck%n]}), luck/n
	}
	return s
}

// openChoices lists the replies of the last step for which an agent had several referents.
func openChoices(s *world.State, agent model.AgentID) (open []pfp.Handling) {
	for _, receipt := range s.Event().Receipts {
		for _, h := range receipt.Replies {
			if receipt.Agent == agent && len(h.Options) > 1 {
				open = append(open, h)
			}
		}
	}
	return open
}

// rechoose takes the last step again, with one choice made otherwise.
func rechoose(s *world.State, choice world.Choice) *world.State {
	step := s.Event().Step
	step.Choices = append(slices.DeleteFunc(slices.Clone(step.Choices), func(c world.Choice) bool {
		return c.Agent == choice.Agent && c.Token == choice.Token
	}), choice)
	return simulate.Must(s.Previous().Apply(step))
}

// distinct keeps one of each set of fits that no later step can tell apart.
func (t *trial) distinct(fits []*world.State) []*world.State {
	if len(fits) == 1 {
		return fits
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(fits, func(s *world.State) bool {
		key := t.chosen(s)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// chosen spells out all in a state that depends on the agent's choices.
func (t *trial) chosen(s *world.State) string {
	var key []byte
	for _, pair := range s.Pairs() {
		if pair.Records[0].Self != t.self && pair.Records[1].Self != t.self {
			continue
		}
		for i := range pair.Records {
			r := &pair.Records[i]
			for _, p := range r.Proposals {
				key = append(key, byte(p.Answer))
			}
			for _, sc := range r.Image.Commitments {
				by := sc.State.Adopt
				key = fmt.Appendln(key, sc.Commitment, sc.State.Status, by.Proposal.Time.Step, by.Acceptance.Time.Step)
			}
			if r.Rules.Match == pfp.MatchID || r.Rules.Match == pfp.MatchDialogue {
				for _, h := range r.Replies { // these go on the wire, now or in a later tell
					key = fmt.Appendln(key, h.Outcome, h.Taken, len(h.Candidates))
				}
			}
			key = append(key, '|')
		}
	}
	return string(key)
}

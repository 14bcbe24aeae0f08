package explain

import (
	"strings"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// Meanings says what the utterance that led to a state amounts to, against its speaker's record. It is nil if the
// last step said nothing.
func Meanings(s *world.State) []pfp.Meaning {
	e := s.Event()
	if e.Number == 0 || e.Step.Kind != world.Say || len(e.Move.Say) == 0 {
		return nil
	}
	ground := s.Previous().Record(e.Step.Agent, e.Step.Peer).Ground()
	// A job declares no joint activity. It is in the paper's only one wherever it uses the paper's names.
	ground.Activity = pfp.ContractNet(e.Step.Agent)
	for _, agent := range []model.AgentID{e.Step.Agent, e.Step.Peer} {
		ground.Activity.Roles[agent] = pfp.Role(s.Role(agent).Name)
	}
	return pfp.Meanings(e.Packet.Utterance, ground)
}

// label names the meanings of the utterance that led to a state.
func label(s *world.State) string {
	if e := s.Event(); e.Step.Kind == world.Say && len(e.Move.Say) == 0 && len(s.Job().Commitments) > 0 {
		return "plain message"
	}
	return strings.Join(distinct(each(Meanings(s), pfp.Meaning.String)), ", ")
}

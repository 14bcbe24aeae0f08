package stategraph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// describe labels a state with what is violated, held, open and in flight there. It sorts what a run can put in any
// order, so that the order does not split a state in two.
func describe(s *world.State) chart.State {
	state := chart.State{Initial: s.Len() == 0, Final: s.Final()}
	var lines []string
	add := func(holder string, facts []string) {
		if len(facts) > 0 {
			lines = append(lines, holder+": "+strings.Join(facts, ", "))
		}
	}
	for _, p := range s.Job().Properties {
		if p.Kind != job.Possible && s.Shows(p) {
			state.Bad = true
			lines = append(lines, "violates "+p.Name)
		}
	}
	for _, agent := range s.Agents() {
		add(string(agent), ownFacts(s, agent))
	}
	for _, pair := range s.Pairs() {
		for _, r := range pair.Records {
			holder := string(r.Self)
			if len(s.Pairs()) > 1 {
				holder += " with " + string(r.Peer)
			}
			add(holder, recordFacts(s, r))
		}
		lines = append(lines, inFlight(s.Job(), pair)...)
	}
	state.Label = cmp.Or(strings.Join(lines, "\n"), "nothing held")
	return state
}

// ownFacts says whether an agent is down, and gives its variables. Of a table, it gives the cells that are off their start.
func ownFacts(s *world.State, agent model.AgentID) (facts []string) {
	if s.Down(agent) {
		facts = append(facts, "down")
	}
	for _, v := range s.Job().Variables {
		if v.Role != s.Role(agent) {
			continue
		}
		for index := range expr.Combinations(v.Index) {
			if value := s.Cell(agent, v, index...); len(index) == 0 || value != v.Start {
				facts = append(facts, v.CellName(index)+" = "+v.Domain.Format(value))
			}
		}
	}
	return facts
}

// recordFacts gives the status of each copy in a record, and the proposals that are open.
func recordFacts(s *world.State, r pfp.Record) (facts []string) {
	for _, c := range r.Image.Commitments {
		facts = append(facts, fmt.Sprint(c.Commitment.Action, " ", c.State.Status))
	}
	for _, p := range r.Proposals {
		if p.Open(s.Clock(s.Role(r.Self))) {
			facts = append(facts, p.Utterance.SpeechAct.Label+" open")
		}
	}
	slices.Sort(facts)
	return facts
}

// inFlight lists the messages between a pair, in the order of arrival if the network keeps one.
func inFlight(j *job.Job, pair *world.Pair) (lines []string) {
	for _, addressee := range pair.Records {
		for _, p := range pair.InFlight {
			if p.To == addressee.Self {
				lines = append(lines, fmt.Sprintf("%s on its way to %s", explain.Message(j, p.Utterance), p.To))
			}
		}
	}
	if j.Network.Order == job.Unordered {
		slices.Sort(lines)
	}
	return lines
}

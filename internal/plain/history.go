package plain

import (
	"fmt"
	"maps"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// histories numbers steps so that two have one number if they are alike, and so are all the earlier steps of the agents
// that take them. The number of an agent's latest step then stands for its whole history.
type histories struct {
	numbers map[string]int
	pasts   map[*world.State]past
}

type past struct {
	step   int                   // the number of the step that led to the state
	latest map[model.AgentID]int // of each agent that has taken one
}

func newHistories() *histories {
	return &histories{numbers: map[string]int{}, pasts: map[*world.State]past{}}
}

// key must have been asked about the state before this one.
func (h *histories) key(s *world.State) string {
	now := past{latest: map[model.AgentID]int{}}
	maps.Copy(now.latest, h.pasts[s.Previous()].latest)
	if e := s.Event(); s.Len() > 0 && e.Step.Kind != world.Tick {
		agents := []model.AgentID{e.Step.Agent}
		for _, r := range e.Receipts {
			agents = append(agents, r.Agent)
		}
		text := h.describe(s)
		for _, agent := range agents {
			text += fmt.Sprint(" after ", now.latest[agent])
		}
		if h.numbers[text] == 0 {
			h.numbers[text] = len(h.numbers) + 1
		}
		now.step = h.numbers[text]
		for _, agent := range agents {
			now.latest[agent] = now.step
		}
	}
	h.pasts[s] = now

	key := fmt.Sprint(s.Tick(), now.latest)
	for _, p := range s.Job().Properties {
		for _, wait := range s.Waiting(p) {
			key += fmt.Sprint(p.Name, wait.Values, min(wait.Ticks, p.Within+1))
		}
	}
	return key
}

// describe gives a step with its effects, since another agent's deed can have changed those.
func (h *histories) describe(s *world.State) string {
	e, history := s.Event(), s.History()
	number := func(step int) int { return h.pasts[history[step]].step }
	step := e.Step
	text := fmt.Sprintln(s.Tick(), step.Kind, step.Agent, step.Peer, step.Move, step.Handler, step.With, e.Overflow != nil)
	text += fmt.Sprintln(number(step.Message), step.Part, step.Token)
	for _, c := range step.Choices {
		text += fmt.Sprintln(c.Agent, c.Token, c.Utterance, number(c.Proposal), c.Part, c.Copy)
	}
	for _, c := range e.Changes {
		text += fmt.Sprintln(c.Variable.Name, c.Index, c.To)
	}
	for _, p := range e.Sent {
		text += fmt.Sprintln(p.To, p.Utterance.SpeechAct.Label, p.Utterance.SpeechAct.Fields)
	}
	return text
}

// idle is the number of ticks in a row that end a run.
func idle(s *world.State) (n model.Tick) {
	for ; s.Len() > 0 && s.Event().Step.Kind == world.Tick; s = s.Previous() {
		n++
	}
	return n
}

// horizon is a number of ticks in a row after which one more changes nothing that a job can read.
func horizon(j *job.Job) model.Tick {
	longest, slowest, fastest := j.Network.Delay, j.Roles[0].Clock, j.Roles[0].Clock
	for _, r := range j.Roles {
		slowest, fastest = min(slowest, r.Clock), max(fastest, r.Clock)
		if r.Crash != nil {
			longest = max(longest, r.Crash.Down)
		}
	}
	for _, m := range j.Messages {
		for _, token := range m.Say {
			if token.Proposal != nil {
				longest = max(longest, token.Proposal.Until)
			}
		}
	}
	for _, c := range j.Commitments {
		longest = max(longest, c.Terms.Within)
	}
	for _, m := range j.Moves {
		expr.Walk(m.When, func(e expr.Expr) {
			if b, ok := e.(*expr.Binary); ok {
				if q, ok := b.X.(*expr.Query); ok && q.Func == expr.Age {
					longest = max(longest, model.Tick(b.Y.(*expr.Number).Value))
				}
			}
		})
	}
	var response model.Tick // which can start to run only when one of the others ends
	for _, p := range j.Properties {
		if p.Timed {
			response = max(response, p.Within+1)
		}
	}
	return max(longest, 0) + 1 + fastest - slowest + response
}

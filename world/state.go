// Package world runs a job literally: agents with the records of package pfp, a network and a clock, with absolute
// times and whole histories. It is the reference for what a job means. The search uses a faster form, and every run
// that it finds is replayed here.
package world

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// State is a moment in a run, with the whole run that led to it. It never changes: [State.Apply] makes the next.
type State struct {
	cast             *cast
	pairs            []*Pair
	tick             model.Tick
	lost, duplicated int
	waiting          map[*job.Property][]Wait
	previous         *State
	event            Event
}

// Pair is all that lies between two agents. Treat it as read-only.
type Pair struct {
	Records  [2]pfp.Record
	InFlight []Packet // in both directions, oldest first
}

// Packet is a message on the network.
type Packet struct {
	pfp.Message
	From, To model.AgentID
	Sent     model.Time // by the count of ticks, not by a skewed clock
}

// Quiet reports whether nothing is in flight, and neither agent owes an ask or a tell.
func (p *Pair) Quiet() bool { return len(p.InFlight) == 0 && !p.owes() }

func (p *Pair) owes() bool { return len(p.Records[0].Owed)+len(p.Records[1].Owed) > 0 }

// Start gives the initial state of a job. It fails for a job with a role of any number of agents.
func Start(j *job.Job) (*State, error) {
	if role := j.AnyRole(); role != nil {
		return nil, fmt.Errorf("role %s has any number of agents; choose one, as in roles.%s=3", role.Name, role.Name)
	}
	s := &State{cast: newCast(j)}
	for _, ends := range s.cast.pairs {
		pair := &Pair{}
		for side, a := range ends {
			pair.Records[side] = pfp.Record{Self: a.id, Peer: ends[1-side].id, Rules: a.role.Rules}
		}
		s.pairs = append(s.pairs, pair)
	}
	s.monitor()
	return s, nil
}

// Job is the job that is being run.
func (s *State) Job() *job.Job { return s.cast.job }

// Len is the number of steps that led to the state.
func (s *State) Len() int { return s.event.Number }

// Tick is the number of ticks that have passed.
func (s *State) Tick() model.Tick { return s.tick }

// Mishaps is how many messages the network has lost and duplicated.
func (s *State) Mishaps() (lost, duplicated int) { return s.lost, s.duplicated }

// Previous is the state before the last step, or nil for the initial state.
func (s *State) Previous() *State { return s.previous }

// Event is what happened in the last step. It is zero for the initial state.
func (s *State) Event() Event { return s.event }

// History is the initial state, and then the state after each step up to this one.
func (s *State) History() []*State {
	states := make([]*State, s.Len()+1)
	for at := s; at != nil; at = at.previous {
		states[at.Len()] = at
	}
	return states
}

// Agents names all agents, role by role.
func (s *State) Agents() []model.AgentID {
	var ids []model.AgentID
	for _, agents := range s.cast.roles {
		for _, a := range agents {
			ids = append(ids, a.id)
		}
	}
	return ids
}

// Role is an agent's role, or nil if the job has no such agent.
func (s *State) Role(id model.AgentID) *job.Role {
	if a := s.cast.byID[id]; a != nil {
		return a.role
	}
	return nil
}

// Clock is what the clock of an agent of the role reads.
func (s *State) Clock(role *job.Role) model.Tick { return s.tick + role.Clock }

// Pairs lists the pairs of agents that have a move or a commitment between them.
func (s *State) Pairs() []*Pair { return slices.Clone(s.pairs) }

// Record is what an agent keeps for a peer. It is empty if the two have nothing to do with each other.
func (s *State) Record(holder, peer model.AgentID) pfp.Record {
	if a, b := s.cast.byID[holder], s.cast.byID[peer]; a != nil && b != nil {
		if _, linked := a.links[b]; linked {
			return *s.record(a, b)
		}
	}
	return pfp.Record{Self: holder, Peer: peer}
}

// Agent gives an agent in the terms of the paper's §3.
func (s *State) Agent(id model.AgentID) images.Agent {
	var peers []model.AgentID
	if a := s.cast.byID[id]; a != nil {
		peers = a.peers
	}
	return images.NewAgent(id, peers, func(peer model.AgentID) images.Image { return s.Record(id, peer).Image })
}

func (s *State) record(holder, peer *agent) *pfp.Record {
	link := holder.links[peer]
	return &s.pairs[link.pair].Records[link.side]
}

// now is the time of the next step by an agent's clock.
func (s *State) now(a *agent) model.Time { return model.Time{Tick: s.Clock(a.role), Step: s.Len() + 1} }

// GoString lists the steps that led to the state, so that a test which prints one with %#v shows its run.
func (s *State) GoString() string {
	var text strings.Builder
	fmt.Fprintf(&text, "the state after %d steps", s.Len())
	for _, after := range s.History()[1:] {
		fmt.Fprintf(&text, "\n%3d  %v", after.Len(), after.event.Step)
	}
	return text.String()
}

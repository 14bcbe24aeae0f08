// Package world runs a job literally: agents with the records of package pfp, a network and a clock, with absolute
// times and whole histories. It is the reference for what a job means. The search uses a faster form, and every run
// that it finds is replayed here.
package world

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/growing"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// State is a moment in a run, with the whole run that led to it. It never changes: [State.Apply] makes the next.
type State struct {
	cast             *cast
	pairs            []*Pair
	locals           []*local // for each agent
	tick             model.Tick
	lost, duplicated int
	crashes          []int // for each role
	waiting          map[*job.Property][]Wait
	previous         *State
	event            Event
}

// Pair is all that lies between two agents. Treat it as read-only.
type Pair struct {
	Records  [2]pfp.Record
	InFlight []Packet // in both directions, oldest first

	tallies   [2][]tally
	deadlines [2]map[model.SocialCommitment]model.Tick // how many ticks in a row have found an active copy
	room      growing.Room[Packet]
	cast      *cast
	ends      [2]*agent
}

// local is what an agent has apart from its records.
type local struct {
	cells     [][]int // for each of the job's variables; nil for those of other roles
	tallies   []tally // for its moves that have no peer
	down      bool
	downSince model.Tick
}

// tally is what an agent has counted of one move or message.
type tally struct {
	made, sent, received int
	last                 model.Tick // when its age last started, by the count of ticks
}

func (t tally) happened() bool { return t.made+t.sent+t.received > 0 }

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
	s := &State{cast: newCast(j), crashes: make([]int, len(j.Roles))}
	for _, ends := range s.cast.pairs {
		s.pairs = append(s.pairs, s.cast.startPair(ends))
	}
	for role, agents := range s.cast.roles {
		start := s.cast.startLocal(j.Roles[role])
		for range agents {
			s.locals = append(s.locals, start)
		}
	}
	s.updateWaits()
	return s, nil
}

// Job is the job that is being run.
func (s *State) Job() *job.Job { return s.cast.program.Job }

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
	for a := range s.cast.everyone() {
		ids = append(ids, a.id)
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

// Number is an agent's place in its role, from 0, which is its value in a variable or a field. It is -1, the value of
// `none`, if the job has no such agent.
func (s *State) Number(id model.AgentID) int { return s.cast.byID[id].value() }

// Down reports whether an agent has crashed, and has not restarted.
func (s *State) Down(id model.AgentID) bool {
	a := s.cast.byID[id]
	return a != nil && s.locals[a.index].down
}

// Crashes is how often the agents of a role have crashed.
func (s *State) Crashes(role *job.Role) int { return s.crashes[s.cast.program.Role(role)] }

// Cell reads a variable of an agent, given a value for each index. Outside the table, and for an agent that does not
// have the variable, it gives the variable's start.
func (s *State) Cell(id model.AgentID, v *job.Variable, index ...int) int {
	a, variable := s.cast.byID[id], slices.Index(s.Job().Variables, v)
	if a == nil || variable < 0 || a.role != v.Role || len(index) != len(v.Index) {
		return v.Start
	}
	return s.cell(a, variable, index)
}

// Cells lists the values in an agent's variable, with the last index changing fastest. It is nil if the agent does not
// have the variable.
func (s *State) Cells(id model.AgentID, v *job.Variable) []int {
	a, variable := s.cast.byID[id], slices.Index(s.Job().Variables, v)
	if a == nil || variable < 0 {
		return nil
	}
	return slices.Clone(s.locals[a.index].cells[variable])
}

// Made is how often an agent has made a move toward a peer. The peer is empty for a move that has none.
func (s *State) Made(id, peer model.AgentID, m *job.Move) int {
	t, obstacle := s.cast.turn(m.Name, id, peer)
	if obstacle != nil {
		return 0
	}
	return s.tally(t.agent, t.peer, t.Index).made
}

// Clock is what the clock of an agent of the role reads.
func (s *State) Clock(role *job.Role) model.Tick { return s.tick + role.Clock }

// Pairs lists the pairs of agents that have a move, a message or a commitment between them.
func (s *State) Pairs() []*Pair { return slices.Clone(s.pairs) }

// LookupRecord is [State.Record], but reports false if a name is no agent's, or the two have nothing to do with each other.
func (s *State) LookupRecord(holder, peer model.AgentID) (pfp.Record, bool) {
	return s.Record(holder, peer), s.cast.byID[holder].knows(s.cast.byID[peer])
}

// LookupAgent is [State.Agent], but reports false if the job has no such agent.
func (s *State) LookupAgent(id model.AgentID) (images.Agent, bool) {
	return s.Agent(id), s.cast.byID[id] != nil
}

// Record is what an agent keeps for a peer. It is empty if the two have nothing to do with each other.
func (s *State) Record(holder, peer model.AgentID) pfp.Record {
	a, b := s.cast.byID[holder], s.cast.byID[peer]
	if a.knows(b) {
		return *s.record(a, b)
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

// tally is what an agent has counted toward a peer, or by itself if that is nil.
func (s *State) tally(holder, peer *agent, subject int) tally {
	if peer == nil {
		return s.locals[holder.index].tallies[subject]
	}
	link := holder.links[peer]
	return s.pairs[link.pair].tallies[link.side][subject]
}

func (s *State) cell(holder *agent, variable int, index []int) int {
	v := s.Job().Variables[variable]
	i, inside := expr.Position(v.Index, index)
	if !inside {
		return v.Start
	}
	return s.locals[holder.index].cells[variable][i]
}

// GoString lists the steps that led to the state, so that a test which prints one with %#v shows its run.
func (s *State) GoString() string {
	var text strings.Builder
	fmt.Fprintf(&text, "the state after %d steps", s.Len())
	for _, after := range s.History()[1:] {
		fmt.Fprintf(&text, "\n%3d  %v", after.Len(), after.event.Step)
	}
	return text.String()
}

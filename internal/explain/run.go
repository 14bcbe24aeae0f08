package explain

import (
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// run is a run, indexed by what became of each message and each reply.
type run struct {
	end      *world.State
	states   []*world.State // the state after each step, from 0
	arrived  map[*model.Utterance][]int
	losses   map[*model.Utterance]int
	hearings map[int][]hearing // by step
	replies  []*reply          // in the order said
	acts     []*act
}

// hearing is one agent's witnessing of an utterance that has tokens, or of a tell.
type hearing struct {
	world.Receipt
	before, after pfp.Record
	acts          []*act
}

func newRun(end *world.State) *run {
	r := &run{
		end: end, states: end.History(),
		arrived: map[*model.Utterance][]int{}, losses: map[*model.Utterance]int{}, hearings: map[int][]hearing{},
	}
	type token struct {
		*model.Utterance
		index int
	}
	replies := map[token]*reply{}
	for _, s := range r.states[1:] {
		e := s.Event()
		if p := e.Packet; p != nil && p.Kind == pfp.Said {
			if e.Step.Kind == world.Lose {
				r.losses[p.Utterance] = e.Number
			} else if evidence.Arrives(e) {
				r.arrived[p.Utterance] = append(r.arrived[p.Utterance], e.Number)
			}
		}
		for _, h := range hearings(s) {
			r.hearings[e.Number] = append(r.hearings[e.Number], h)
			for _, a := range h.acts {
				r.acts = append(r.acts, a)
				if a.speaking() {
					a.of = &reply{said: a}
					replies[token{a.Utterance, a.Token}], r.replies = a.of, append(r.replies, a.of)
				} else {
					a.of = replies[token{a.Utterance, a.Token}]
					a.of.heard = append(a.of.heard, a)
				}
			}
		}
	}
	return r
}

// hearings lists those of the step that led to a state.
func hearings(s *world.State) (all []hearing) {
	e := s.Event()
	for i, receipt := range e.Receipts {
		if len(receipt.Utterance.SpeechAct.Tokens) == 0 || receipt.Recognised {
			continue
		}
		sameRecord := func(r world.Receipt) bool { return r.Agent == receipt.Agent && r.Peer == receipt.Peer }
		h := hearing{Receipt: receipt, before: s.Previous().Record(receipt.Agent, receipt.Peer), after: s.Record(receipt.Agent, receipt.Peer)}
		for _, earlier := range all {
			if sameRecord(earlier.Receipt) {
				h.before = earlier.after
			}
		}
		if slices.ContainsFunc(e.Receipts[i+1:], sameRecord) { // no state has the record between the two
			at := h.after.History[len(s.Previous().Record(receipt.Agent, receipt.Peer).History)+len(where(e.Receipts[:i], sameRecord))].At
			h.after = h.before.Witness(pfp.Message{Utterance: receipt.Utterance}, at, receipt.Replies)
		}
		for _, handling := range receipt.Replies {
			h.acts = append(h.acts, &act{
				Handling: handling, agent: receipt.Agent, step: e.Number, before: h.before, after: h.after,
				released: handling.At.Step != e.Number,
			})
		}
		all = append(all, h)
	}
	return all
}

func (r *run) event(step int) world.Event { return r.states[step].Event() }

// arrivals lists the steps in which the network handed an utterance to its addressee.
func (r *run) arrivals(u *model.Utterance) []int { return r.arrived[u] }

// loss is the step in which an utterance was lost before it had ever arrived, or 0.
func (r *run) loss(u *model.Utterance) int {
	if len(r.arrived[u]) > 0 {
		return 0
	}
	return r.losses[u]
}

// pairs lists the pairs that take a step, in the order of their first.
func (r *run) pairs() (pairs [][2]model.AgentID) {
	seen := map[[2]model.AgentID]bool{}
	add := func(a, b model.AgentID) {
		if pair := r.pairOf(a, b); !seen[pair] {
			seen[pair], pairs = true, append(pairs, pair)
		}
	}
	for _, s := range r.states[1:] {
		e := s.Event()
		if e.Move != nil && e.Move.Do != nil {
			add(e.Step.Agent, e.Step.Peer)
		}
		for _, p := range e.Sent {
			add(p.From, p.To)
		}
		for _, sc := range e.Forgotten {
			add(sc.Commitment.Debtor, sc.Commitment.Creditor)
		}
	}
	return pairs
}

// pairOf puts two agents in the order of their roles, and of their numbers.
func (r *run) pairOf(a, b model.AgentID) [2]model.AgentID {
	roles := r.end.Job().Roles
	x, y := slices.Index(roles, r.end.Role(a)), slices.Index(roles, r.end.Role(b))
	if x > y || x == y && r.end.Number(a) > r.end.Number(b) {
		a, b = b, a
	}
	return [2]model.AgentID{a, b}
}

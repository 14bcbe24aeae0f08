package world

import (
	"slices"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Shows reports whether the run up to this state violates a property of its job or, for a `possible`, witnesses it.
func (s *State) Shows(p *job.Property) bool {
	switch p.Kind {
	case job.Always:
		return s.value(p.Body, nil) == 0
	case job.Never, job.Possible:
		return s.value(p.Body, nil) != 0
	case job.Finally:
		return s.value(p.Body, nil) == 0 && s.Final()
	case job.Whenever:
		return len(s.waiting[p]) > 0 && s.Final()
	}
	return slices.ContainsFunc(s.pairs, func(pair *Pair) bool { return pair.Violates(p.Kind) })
}

// Violates reports whether the pair breaks a built-in property.
func (p *Pair) Violates(kind job.PropertyKind) bool {
	a, b := &p.Records[0], &p.Records[1]
	switch kind {
	case job.SharedState:
		return p.Quiet() && !allShared(a, b)
	case job.SameCommitments:
		return p.Quiet() && !sameCommitments(a, b)
	case job.Consent:
		return !a.Consensual() || !b.Consensual()
	case job.SoundReplies:
		return !a.Sound() || !b.Sound()
	}
	return false
}

func allShared(a, b *pfp.Record) bool {
	n := len(a.Image.Commitments)
	if n == 0 || n != len(b.Image.Commitments) {
		return n == len(b.Image.Commitments)
	}
	// What the two have with third parties cannot be shared between them, so it is left out.
	agent := func(r *pfp.Record) images.Agent {
		return images.NewAgent(r.Self, []model.AgentID{r.Peer}, func(model.AgentID) images.Image { return r.Image })
	}
	return len(images.SharedSocialCommitments(agent(a), agent(b))) == n
}

func sameCommitments(a, b *pfp.Record) bool {
	surplus := map[model.SocialCommitment]int{}
	for _, sc := range a.Image.Commitments {
		surplus[sc.Commitment] += truth(sc.State.Status.Accepted())
	}
	for _, sc := range b.Image.Commitments {
		surplus[sc.Commitment] -= truth(sc.State.Status.Accepted())
	}
	for _, n := range surplus {
		if n != 0 {
			return false
		}
	}
	return true
}

// Wait is a `whenever` that was triggered, and whose `eventually` has not come true since.
type Wait struct {
	Binding []model.AgentID // one agent for each name in the property's `for`
	Since   int             // the step after which it was triggered
}

// Waiting lists the bindings for which a `whenever` property is still to be met.
func (s *State) Waiting(p *job.Property) []Wait { return slices.Clone(s.waiting[p]) }

// monitor brings the waits up to date with a new state.
func (s *State) monitor() {
	before := s.waiting
	s.waiting = nil
	for _, p := range s.Job().Properties {
		if p.Kind != job.Whenever {
			continue
		}
		earlier := before[p] // in the order of the bindings
		s.eachBinding(p.For, nil, func(binding []model.AgentID) {
			wait := Wait{Since: s.Len()}
			if len(earlier) > 0 && slices.Equal(earlier[0].Binding, binding) {
				wait, earlier = earlier[0], earlier[1:]
			} else if s.Value(p.Body, binding...) == 0 {
				return
			}
			if s.Value(p.Eventually, binding...) != 0 {
				return
			}
			if s.waiting == nil {
				s.waiting = map[*job.Property][]Wait{}
			}
			s.waiting[p] = append(s.waiting[p], Wait{Binding: slices.Clone(binding), Since: wait.Since})
		})
	}
}

func (s *State) eachBinding(names []job.Binding, chosen []model.AgentID, visit func([]model.AgentID)) {
	if len(names) == 0 {
		visit(chosen)
		return
	}
	for _, a := range s.cast.roles[names[0].Role] {
		s.eachBinding(names[1:], append(chosen, a.id), visit)
	}
}

package world

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Shows reports whether the run up to this state violates a property of its job or, for a `possible`, witnesses it.
// For `handled`, `assertions` and `in_range` it looks at the last step.
func (s *State) Shows(p *job.Property) bool {
	if s.event.Overflow != nil {
		return p.Kind == job.InRange
	}
	switch p.Kind {
	case job.Always:
		return s.Value(p.Body) == 0
	case job.Never, job.Possible:
		return s.Value(p.Body) != 0
	case job.Finally:
		return s.Value(p.Body) == 0 && s.Final()
	case job.Whenever:
		late := func(w Wait) bool { return p.Timed && s.tick-w.start > p.Within }
		return slices.ContainsFunc(s.waiting[p], late) || len(s.waiting[p]) > 0 && s.Final()
	case job.SharedState, job.SameCommitments:
		return s.somePairViolates(p.Kind, s.bothUp)
	case job.Consent, job.SoundReplies:
		return s.somePairViolates(p.Kind, func(*Pair) bool { return true })
	case job.Aligned:
		immediate := func(t turn) bool { return t.Urgency == job.Immediate && s.enabled(t) }
		return s.Quiet() && s.somePairViolates(p.Kind, s.bothUp) && !slices.ContainsFunc(s.cast.turns, immediate)
	case job.Handled:
		return s.event.Unhandled
	case job.Assertions:
		return len(s.event.Failed) > 0
	case job.InRange:
		return false
	}
	panic(fmt.Sprintf("world: unknown kind of property %d", p.Kind))
}

func (s *State) somePairViolates(kind job.PropertyKind, counts func(*Pair) bool) bool {
	return slices.ContainsFunc(s.pairs, func(p *Pair) bool { return counts(p) && p.Violates(kind) })
}

func (s *State) bothUp(p *Pair) bool {
	return !s.locals[p.ends[0].index].down && !s.locals[p.ends[1].index].down
}

// Violates reports whether the pair breaks a built-in property that is about records. It knows nothing of agents that
// are down, or of the rest of the state, which [State.Shows] takes into account.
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
	case job.Aligned:
		return p.Quiet() && (expectsMore(a, b) || expectsMore(b, a))
	case job.Handled, job.Assertions, job.InRange, job.Always, job.Never, job.Possible, job.Finally, job.Whenever:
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
		return images.NewAgent(r.Self, []model.AgentID{r.Peer}, func(model.AgentID) images.Image { return comparedPart(r) })
	}
	return len(images.SharedSocialCommitments(agent(a), agent(b))) == n
}

// comparedPart is a record's image without what `shared_state` lets differ: how far an accepted copy has come, which each
// party may judge for itself, and the utterances behind a commitment that is held once.
func comparedPart(r *pfp.Record) images.Image {
	image := r.Image
	image.Commitments = slices.Clone(image.Commitments)
	for i := range image.Commitments {
		sc := &image.Commitments[i]
		if sc.State.Status.Accepted() {
			sc.State.Status = model.Active
		}
		if r.Terms[sc.Commitment.Action].Once {
			sc.State = model.State{Status: sc.State.Status}
		}
	}
	return image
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

// expectsMore reports whether the holder of a record is owed something, by that record, that the other does not admit.
func expectsMore(creditor, debtor *pfp.Record) bool {
	return slices.ContainsFunc(creditor.Image.Commitments, func(sc model.SocialCommitmentState) bool {
		return sc.Commitment.Creditor == creditor.Self && rank(creditor, sc.Commitment) > rank(debtor, sc.Commitment)
	})
}

func rank(r *pfp.Record, c model.SocialCommitment) int {
	if countCopies(r, c, is(model.Active, model.Violated)) > 0 {
		return 2
	}
	return truth(countCopies(r, c, is(model.Conditional)) > 0)
}

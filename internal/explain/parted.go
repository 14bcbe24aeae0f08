package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// parted explains two records that differ. Only acceptances change copies, so one of them is to blame.
func (t *teller) parted(pair *world.Pair, kind job.PropertyKind) {
	a, b := pair.Records[0], pair.Records[1]
	for _, sc := range slices.Concat(a.Image.Commitments, b.Image.Commitments) {
		c := sc.Commitment
		if n, m := held(a, c), held(b, c); n != m {
			if n < m {
				a, b, n, m = b, a, m, n
			}
			t.sayCounts(a.Self, b.Self, c.Action, n, m)
			t.blame(c, func(p *reply) bool { return p.surplus() != 0 && p.surplus() > 0 == (p.said.agent == a.Self) })
			return
		}
	}
	for _, sc := range slices.Concat(a.Image.Commitments, b.Image.Commitments) {
		c := sc.Commitment
		if kind == job.SharedState && len(unmatched(a.Copies(c), b.Copies(c)))+len(unmatched(b.Copies(c), a.Copies(c))) > 0 {
			t.sayCopies(a, b, c)
			t.blame(c, (*reply).splits)
			return
		}
	}
}

func (t *teller) blame(c model.SocialCommitment, guilty func(*reply) bool) {
	t.misfire(first(t.replies, func(p *reply) bool { return p.said.commitment() == c && guilty(p) }))
}

func held(r pfp.Record, c model.SocialCommitment) int {
	return len(where(r.Copies(c), func(s model.State) bool { return s.Status.Accepted() }))
}

// unmatched is the difference of two multisets.
func unmatched[T comparable](these, those []T) []T {
	these = slices.Clone(these)
	for _, item := range those {
		if i := slices.Index(these, item); i >= 0 {
			these = slices.Delete(these, i, i+1)
		}
	}
	return these
}

func (t *teller) sayCounts(more, fewer model.AgentID, what model.Action, n, m int) {
	switch {
	case m > 0:
		t.say("%s holds %s %s, %s only %s.", more, what, times(n), fewer, times(m))
	case n > 1:
		t.say("%s holds %s %s, %s not at all.", more, what, times(n), fewer)
	default:
		t.say("%s holds %s, %s does not.", more, what, fewer)
	}
}

// sayCopies says how two records differ that hold a commitment equally often.
func (t *teller) sayCopies(a, b pfp.Record, c model.SocialCommitment) {
	alike := fmt.Sprintf("Neither %s nor %s holds %s any longer", a.Self, b.Self, c.Action)
	if n := held(a, c); n == 1 {
		alike = fmt.Sprintf("%s and %s both hold %s", a.Self, b.Self, c.Action)
	} else if n > 1 {
		alike = fmt.Sprintf("%s and %s both hold %s %s", a.Self, b.Self, c.Action, times(n))
	}
	x, y := a.Copies(c), b.Copies(c)
	if len(x) != len(y) {
		if len(x) < len(y) {
			a, b, x, y = b, a, y, x
		}
		if len(y) == 0 {
			t.say("%s has adopted and cancelled %s, %s has never held it.", a.Self, c.Action, b.Self)
			return
		}
		t.say("%s, but %s has adopted it %s and %s only %s.", alike, a.Self, times(len(x)), b.Self, times(len(y)))
		return
	}
	adoption := func(s model.State) model.Agreement { return s.Adopt }
	discharge := func(s model.State) model.Agreement { return s.Discharge }
	if p, q, ok := firstDifference(x, y, adoption); ok {
		t.say("%s, but they trace it to different utterances: %s.", alike, contrast(a.Self, p, b.Self, q))
	} else if p, q, ok := firstDifference(x, y, discharge); ok {
		t.say("%s, but they trace a discharge to different utterances: %s.", alike, contrast(a.Self, p, b.Self, q))
	} else {
		t.say("%s, but one discharge has cancelled a different copy in each record.", alike)
	}
}

// firstDifference finds an agreement that only x has and one that only y has. Both have equally many.
func firstDifference(x, y []model.State, part func(model.State) model.Agreement) (p, q model.Agreement, ok bool) {
	var xs, ys []model.Agreement
	for i := range x {
		xs, ys = append(xs, part(x[i])), append(ys, part(y[i]))
	}
	if only := unmatched(xs, ys); len(only) > 0 {
		return only[0], unmatched(ys, xs)[0], true
	}
	return p, q, false
}

func contrast(a model.AgentID, p model.Agreement, b model.AgentID, q model.Agreement) string {
	part := func(x model.Agreement) string {
		switch {
		case p.Acceptance == q.Acceptance:
			return cite(x.Proposal)
		case p.Proposal == q.Proposal:
			return cite(x.Acceptance)
		}
		return cite(x.Proposal) + " and " + cite(x.Acceptance)
	}
	return fmt.Sprintf("%s to %s, %s to %s", a, part(p), b, part(q))
}

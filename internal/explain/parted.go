package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// parted says how two records differ.
func (t *teller) parted() string {
	pair := evidence.Violating(t.property.Kind, t.end)
	a, b, c := pair.Records[0], pair.Records[1], evidence.Disputed(t.property.Kind, pair)
	if held(a, c) < held(b, c) {
		a, b = b, a
	}
	switch n, m := held(a, c), held(b, c); {
	case n == m:
		return differentCopies(a, b, c)
	case m > 0:
		return fmt.Sprintf("%s holds %s %s, %s only %s", a.Self, c.Action, times(n), b.Self, times(m))
	case n > 1:
		return fmt.Sprintf("%s holds %s %s, %s not at all", a.Self, c.Action, times(n), b.Self)
	}
	return fmt.Sprintf("%s holds %s, %s does not", a.Self, c.Action, b.Self)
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

// differentCopies says how two records differ that hold a commitment equally often.
func differentCopies(a, b pfp.Record, c model.SocialCommitment) string {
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
			return fmt.Sprintf("%s has cancelled %s, %s has no record of it", a.Self, c.Action, b.Self)
		}
		return fmt.Sprintf("%s, but %s has adopted it %s and %s only %s", alike, a.Self, times(len(x)), b.Self, times(len(y)))
	}
	adoption := func(s model.State) model.Agreement { return s.Adopt }
	discharge := func(s model.State) model.Agreement { return s.Discharge }
	if p, q, ok := firstDifference(x, y, adoption); ok {
		return fmt.Sprintf("%s, but they trace it to different utterances: %s", alike, contrast(a.Self, p, b.Self, q))
	}
	if p, q, ok := firstDifference(x, y, discharge); ok {
		return fmt.Sprintf("%s, but they trace a discharge to different utterances: %s", alike, contrast(a.Self, p, b.Self, q))
	}
	return alike + ", but one discharge has cancelled a different copy in each record"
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
		case x.Acceptance == nil:
			return "none"
		case x.Proposal != nil && p.Acceptance == q.Acceptance:
			return cite(x.Proposal)
		case x.Proposal == nil || p.Proposal == q.Proposal:
			return cite(x.Acceptance)
		}
		return cite(x.Proposal) + " and " + cite(x.Acceptance)
	}
	return fmt.Sprintf("%s to %s, %s to %s", a, part(p), b, part(q))
}

package simulate

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// target is a property with the best runs that show it. A property can fail in unrelated ways, and shrinking rarely
// gets from one to another, so it keeps runs with different ingredients.
type target struct {
	property *job.Property
	finds    []find // shortest first
	shrunk   bool   // some run has been shrunk in full

	elsewhere string // the settings of a miniature whose run did not carry over
}

// best is the shortest run, or nil.
func (t *target) best() *world.State {
	if len(t.finds) == 0 {
		return nil
	}
	return t.finds[0].end
}

type find struct {
	end         *world.State
	ingredients hash
}

const mostFinds = 12

func (t *target) keep(end *world.State) {
	if len(t.finds) == mostFinds && end.Len() >= t.finds[mostFinds-1].end.Len() {
		return
	}
	f := find{end, ingredients(end)}
	switch i := slices.IndexFunc(t.finds, func(other find) bool { return other.ingredients == f.ingredients }); {
	case i < 0:
		t.finds = append(t.finds, f)
	case end.Len() < t.finds[i].end.Len():
		t.finds[i] = f
	}
	slices.SortStableFunc(t.finds, func(a, b find) int { return cmp.Compare(a.end.Len(), b.end.Len()) })
	t.finds = t.finds[:min(len(t.finds), mostFinds)]
}

// ingredients digests the set of moves and kinds of step in a run.
func ingredients(end *world.State) hash {
	var parts []hash
	var sum hash
	for s := end; s.Len() > 0; s = s.Previous() {
		step := s.Event().Step
		if part := hash(step.Kind).text(step.Move).text(step.Handler); !slices.Contains(parts, part) {
			parts, sum = append(parts, part), sum+part
		}
	}
	return sum
}

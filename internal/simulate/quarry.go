package simulate

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// quarry is a property with the best runs that show it. A property can fail in unrelated ways, and shrinking rarely
// gets from one to another, so it keeps runs with different plots.
type quarry struct {
	property *job.Property
	finds    []find // shortest first
	shrunk   bool   // some run has been shrunk in full

	elsewhere string // the settings of a miniature whose run did not carry over
}

// best is the shortest run, or nil.
func (q *quarry) best() *world.State {
	if len(q.finds) == 0 {
		return nil
	}
	return q.finds[0].end
}

type find struct {
	end  *world.State
	plot hash // of the set of moves and kinds of step in the run
}

const mostFinds = 12

func (q *quarry) keep(end *world.State) {
	if len(q.finds) == mostFinds && end.Len() >= q.finds[mostFinds-1].end.Len() {
		return
	}
	f := find{end, plot(end)}
	switch i := slices.IndexFunc(q.finds, func(other find) bool { return other.plot == f.plot }); {
	case i < 0:
		q.finds = append(q.finds, f)
	case end.Len() < q.finds[i].end.Len():
		q.finds[i] = f
	}
	slices.SortStableFunc(q.finds, func(a, b find) int { return cmp.Compare(a.end.Len(), b.end.Len()) })
	q.finds = q.finds[:min(len(q.finds), mostFinds)]
}

func plot(end *world.State) hash {
	var parts []hash
	var sum hash
	for s := end; s.Len() > 0; s = s.Previous() {
		step := s.Event().Step
		if part := hash(step.Kind).text(step.Move); !slices.Contains(parts, part) {
			parts, sum = append(parts, part), sum+part
		}
	}
	return sum
}

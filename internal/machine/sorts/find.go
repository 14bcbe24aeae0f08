package sorts

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// flow is a set of sites between which values pass, or are compared.
type flow struct {
	mergedInto *flow
	domains    []*job.Domain
	cuts       []func(value int) bool // each is something that the job can find out about a value
	pinned     bool                   // the job can tell all its values apart
	sort       *Sort
}

func (f *flow) root() *flow {
	for f.mergedInto != nil {
		f = f.mergedInto
	}
	return f
}

// alike gives the largest set of values that no domain or cut splits.
func (f *flow) alike() (largest []int) {
	if f.pinned || slices.ContainsFunc(f.domains, func(d *job.Domain) bool { return d.Size() > maxHeldValues || d.Kind == expr.Bools }) {
		return nil
	}
	groups, d := map[string][]int{}, f.domains[0]
	for i := range d.Size() {
		value := d.At(i)
		traits := fmt.Sprint(
			lists.Map(f.cuts, func(cut func(int) bool) bool { return cut(value) }),
			lists.Map(f.domains, func(d *job.Domain) bool { _, inside := d.Find(value); return inside }))
		groups[traits] = append(groups[traits], value)
		if len(groups[traits]) > len(largest) {
			largest = groups[traits]
		}
	}
	return largest
}

// Find follows how values flow through a job.
func Find(p *rule.Program, u usage.Usage, symmetric bool) *Sorts {
	s := &Sorts{flows: map[Site]*flow{}, OfRole: make([]*Sort, len(p.Job.Roles))}
	if symmetric {
		t := &flowTracer{Program: p, Usage: u, sorts: s, pinnedRoles: map[int]bool{}}
		t.traceJob()
		for role, r := range p.Job.Roles {
			if r.Count > 1 && !r.Ordered && !t.pinnedRoles[role] {
				s.OfRole[role] = s.add(lists.UpTo(r.Count))
			}
		}
		for _, f := range t.all {
			if f.mergedInto != nil {
				continue
			}
			if values := f.alike(); len(values) > 1 && len(values) <= maxSortSize {
				f.sort = s.add(values)
			}
		}
	}
	for role, r := range p.Job.Roles {
		s.roleAxes = append(s.roleAxes, s.AxisAt(Site{}, &job.Domain{Kind: expr.Agents, Role: role, High: r.Count - 1}))
	}
	return s
}

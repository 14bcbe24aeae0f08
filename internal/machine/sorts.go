package machine

import (
	"fmt"
	"math"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

const (
	maxSortSize   = 256  // values that are interchangeable; a role has no limit
	maxHeldValues = 4096 // of a domain, or packets of a route, that has interchangeable values
)

// sort is the agents of a role, or some values such as keys, that nothing in the job tells apart. Its members are
// called elements, and are numbered together with those of all other sorts.
type sort struct {
	first, size int
	values      []int // of the elements
}

// axis is the positions of a domain, some of which may be the elements of a sort.
type axis struct {
	size      int
	sort      *sort
	elements  []int // at each position; -1 where there is none
	positions []int // of each of the sort's elements
}

// element gives -1 if the position has none.
func (a *axis) element(position int) int {
	if a.sort == nil {
		return -1
	}
	return a.elements[position]
}

// site is a place in a job that has a domain.
type site struct {
	kind           siteKind
	subject, index int
}

type siteKind uint8

const (
	variableValue siteKind = iota
	tableIndex
	messageField
	moveParameter
	propertyBinding
	boundName // numbered as they are met
)

// sorts says which agents and values are interchangeable.
type sorts struct {
	list     []*sort
	elements int
	ofRole   []*sort
	roleAxes []*axis
	flows    map[site]*flow
}

func (s *sorts) add(values []int) *sort {
	added := &sort{s.elements, len(values), values}
	s.list, s.elements = append(s.list, added), s.elements+len(values)
	return added
}

// size is the logarithm of the number of symmetries.
func (s *sorts) size() (log float64) {
	for _, one := range s.list {
		n, _ := math.Lgamma(float64(one.size + 1))
		log += n
	}
	return log
}

func (s *sorts) role(role int) *axis { return s.roleAxes[role] }

func (s *sorts) axis(at site, d *job.Domain) *axis {
	a := &axis{size: d.Size()}
	if d.Kind == expr.Agents {
		a.sort = s.ofRole[d.Role]
	} else if f := s.flows[at]; f != nil {
		a.sort = f.root().sort
	}
	if a.sort == nil {
		return a
	}
	a.elements = slices.Repeat([]int{-1}, a.size)
	for i, value := range a.sort.values {
		position, inside := d.Find(value)
		if !inside { // then none of them is
			return &axis{size: a.size}
		}
		a.elements[position], a.positions = a.sort.first+i, append(a.positions, position)
	}
	return a
}

// flow is a set of sites between which values pass, or are compared.
type flow struct {
	mergedInto *flow
	domains    []*job.Domain
	cuts       []func(value int) bool // each is something that the job can find out about a value
	pinned     bool                   // the job can tell all its values apart
	sort       *sort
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
			each(f.cuts, func(cut func(int) bool) bool { return cut(value) }),
			each(f.domains, func(d *job.Domain) bool { _, inside := d.Find(value); return inside }))
		groups[traits] = append(groups[traits], value)
		if len(groups[traits]) > len(largest) {
			largest = groups[traits]
		}
	}
	return largest
}

// findSorts follows how values flow through a job.
func findSorts(p *rule.Program, u usage, symmetric bool) *sorts {
	s := &sorts{flows: map[site]*flow{}, ofRole: make([]*sort, len(p.Job.Roles))}
	if symmetric {
		t := &flowTracer{Program: p, usage: u, sorts: s, pinnedRoles: map[int]bool{}}
		t.traceJob()
		for role, r := range p.Job.Roles {
			if r.Count > 1 && !r.Ordered && !t.pinnedRoles[role] {
				s.ofRole[role] = s.add(upTo(r.Count))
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
		s.roleAxes = append(s.roleAxes, s.axis(site{}, &job.Domain{Kind: expr.Agents, Role: role, High: r.Count - 1}))
	}
	return s
}

func upTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

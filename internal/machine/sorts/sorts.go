// Package sorts finds the agents and values that nothing in a job tells apart. docs/reductions.md has the argument.
package sorts

import (
	"math"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

const (
	maxSortSize   = 256  // values that are interchangeable; a role has no limit
	maxHeldValues = 4096 // of a domain, or packets of a route, that has interchangeable values
)

// Sort is the agents of a role, or some values such as keys, that nothing in the job tells apart. Its members are
// called elements, and are numbered together with those of all other sorts.
type Sort struct {
	First, Size int
	values      []int // of the elements
}

// Axis is the positions of a domain, some of which may be the elements of a sort.
type Axis struct {
	Size      int
	Sort      *Sort
	elements  []int // at each position; -1 where there is none
	Positions []int // of each of the sort's elements
}

// Element gives -1 if the position has none.
func (a *Axis) Element(position int) int {
	if a.Sort == nil {
		return -1
	}
	return a.elements[position]
}

// Site is a place in a job that has a domain.
type Site struct {
	Kind           siteKind
	Subject, Index int
}

type siteKind uint8

const (
	VariableValue siteKind = iota
	TableIndex
	MessageField
	MoveParameter
	PropertyBinding
	boundName // numbered as they are met
)

// Sorts says which agents and values are interchangeable.
type Sorts struct {
	List     []*Sort
	Elements int
	OfRole   []*Sort
	roleAxes []*Axis
	flows    map[Site]*flow
}

func (s *Sorts) add(values []int) *Sort {
	added := &Sort{s.Elements, len(values), values}
	s.List, s.Elements = append(s.List, added), s.Elements+len(values)
	return added
}

// LogSize is the logarithm of the number of symmetries.
func (s *Sorts) LogSize() (log float64) {
	for _, one := range s.List {
		n, _ := math.Lgamma(float64(one.Size + 1))
		log += n
	}
	return log
}

// RoleAxis is the agents of a role.
func (s *Sorts) RoleAxis(role int) *Axis { return s.roleAxes[role] }

// AxisAt is the domain at a site.
func (s *Sorts) AxisAt(at Site, d *job.Domain) *Axis {
	a := &Axis{Size: d.Size()}
	if d.Kind == expr.Agents {
		a.Sort = s.OfRole[d.Role]
	} else if f := s.flows[at]; f != nil {
		a.Sort = f.root().sort
	}
	if a.Sort == nil {
		return a
	}
	a.elements = slices.Repeat([]int{-1}, a.Size)
	for i, value := range a.Sort.values {
		position, inside := d.Find(value)
		if !inside { // then none of them is
			return &Axis{Size: a.Size}
		}
		a.elements[position], a.Positions = a.Sort.First+i, append(a.Positions, position)
	}
	return a
}

// SortOf gives the one that has an element.
func (s *Sorts) SortOf(element int) *Sort {
	return s.List[slices.IndexFunc(s.List, func(one *Sort) bool { return element < one.First+one.Size })]
}

package casa

import "slices"

// Lattice orders performatives, or actions, by subsumption. It does not change once it has been read.
type Lattice struct {
	names []string
	above map[string][]string // each name, then its ancestors
}

// Names lists the members in the order in which they were declared.
func (l Lattice) Names() []string { return slices.Clone(l.names) }

// Has reports whether name is a member.
func (l Lattice) Has(name string) bool { return l.above[name] != nil }

// Subsumes reports whether specific is general or one of its descendants: specific ⊑ general.
func (l Lattice) Subsumes(general, specific string) bool {
	return slices.Contains(l.above[specific], general)
}

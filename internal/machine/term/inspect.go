package term

import "github.com/sccheck/sccheck/internal/machine/cell"

// AllConjuncts is [Conjuncts], through any depth of nesting.
func AllConjuncts(t *Term) (list []*Term) {
	if t.Op != opAll {
		return Conjuncts(t)
	}
	for _, arg := range t.Args {
		list = append(list, AllConjuncts(arg)...)
	}
	return list
}

// Conjuncts lists terms that are all 1 just if t, which is 0 or 1, is.
func Conjuncts(t *Term) []*Term {
	switch {
	case t == One:
		return nil
	case t.Op == opAll:
		return t.Args
	}
	return []*Term{t}
}

// VisitCells calls visit for each cell that t reads, except through the terms that have been seen, to which it adds.
func (t *Term) VisitCells(seen map[*Term]bool, visit func(*cell.Cell)) {
	if t.Cell != nil {
		visit(t.Cell)
	}
	if len(t.Args) == 0 || seen[t] {
		return
	}
	seen[t] = true
	for _, arg := range t.Args {
		arg.VisitCells(seen, visit)
	}
}

// CellsOf lists the cells that the terms read.
func CellsOf(terms ...*Term) (list []*cell.Cell) {
	seen, listed := map[*Term]bool{}, map[*cell.Cell]bool{}
	for _, t := range terms {
		t.VisitCells(seen, func(c *cell.Cell) {
			if !listed[c] {
				listed[c], list = true, append(list, c)
			}
		})
	}
	return list
}

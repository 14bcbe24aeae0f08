package report

import "slices"

// A table is a pair's records, for as many steps as they stay the same.
type table struct {
	First, Last int // steps; 0 is the initial state
	Sides       [2]side
	Differences int
}

type side struct {
	Title string
	Lines []line
}

type line struct {
	Text    string
	Differs bool // the other side lacks it
	New     bool // this side lacked it one step before the table's first
}

// tables lists the first pair's tables in order of time, then the second's, and so on.
func (r *Run) tables() []table {
	var tables []table
	for i := range r.pairCount() {
		var before *Pair
		for step, state := range r.States {
			if i >= len(state.Pairs) {
				before = nil
				continue
			}
			pair := &state.Pairs[i]
			if before == nil || !pair.Left.equal(before.Left) || !pair.Right.equal(before.Right) {
				tables = append(tables, newTable(pair, before, step))
			}
			tables[len(tables)-1].Last, before = step, pair
		}
	}
	return tables
}

func (r *Run) pairCount() int {
	most := 0
	for _, state := range r.States {
		most = max(most, len(state.Pairs))
	}
	return most
}

func (r Record) equal(other Record) bool {
	return r.Title == other.Title && slices.Equal(r.Lines, other.Lines)
}

func newTable(pair, before *Pair, step int) table {
	if before == nil {
		before = pair
	}
	t := table{First: step}
	t.Sides = [2]side{newSide(pair.Left, pair.Right, before.Left), newSide(pair.Right, pair.Left, before.Right)}
	for _, l := range slices.Concat(t.Sides[0].Lines, t.Sides[1].Lines) {
		if l.Differs {
			t.Differences++
		}
	}
	return t
}

func newSide(own, other, before Record) side {
	differs, fresh := unmatched(own.Lines, other.Lines), unmatched(own.Lines, before.Lines)
	s := side{Title: own.Title}
	for i, text := range own.Lines {
		s.Lines = append(s.Lines, line{Text: text, Differs: differs[i], New: fresh[i]})
	}
	return s
}

// unmatched compares as multisets: a second copy of a line needs a second copy to match it, and order does not count.
func unmatched(lines, others []string) []bool {
	spare := map[string]int{}
	for _, other := range others {
		spare[other]++
	}
	marks := make([]bool, len(lines))
	for i, text := range lines {
		spare[text]--
		marks[i] = spare[text] < 0
	}
	return marks
}

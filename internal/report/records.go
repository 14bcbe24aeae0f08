package report

import (
	"slices"
	"strings"
)

// A table is a pair's records, for as many steps as they stay the same.
type table struct {
	First, Last int // steps; 0 is the initial state
	Titles      [2]string
	Rows        [][2]line
	Differs     bool
}

// A line is a cell of a table. It is empty opposite a line that has no counterpart.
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
	t := table{First: step, Titles: [2]string{pair.Left.Title, pair.Right.Title}}
	t.Rows = align(compare(pair.Left, pair.Right, before.Left), compare(pair.Right, pair.Left, before.Right))
	t.Differs = slices.ContainsFunc(t.Rows, func(row [2]line) bool { return row[0].Differs || row[1].Differs })
	return t
}

func compare(own, other, before Record) []line {
	differs, fresh := unmatched(own.Lines, other.Lines), unmatched(own.Lines, before.Lines)
	lines := make([]line, len(own.Lines))
	for i, text := range own.Lines {
		lines[i] = line{Text: text, Differs: differs[i], New: fresh[i]}
	}
	return lines
}

// align keeps the left lines in order, and puts each right one opposite its counterpart, or else below the last.
func align(left, right []line) [][2]line {
	var rows [][2]line
	for _, l := range left {
		rows = append(rows, [2]line{l})
	}
	at := -1
	for _, r := range right {
		if i := slices.IndexFunc(rows, func(row [2]line) bool { return row[1] == line{} && row[0].answers(r) }); i >= 0 {
			at, rows[i][1] = i, r
		} else {
			at++
			rows = slices.Insert(rows, at, [2]line{1: r})
		}
	}
	return rows
}

// answers says whether two lines are the same, or two differing accounts of one subject: the text before a colon.
func (l line) answers(other line) bool {
	if !l.Differs || !other.Differs {
		return l.Differs == other.Differs && l.Text == other.Text
	}
	subject, _, _ := strings.Cut(l.Text, ": ")
	return strings.HasPrefix(other.Text, subject+": ")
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

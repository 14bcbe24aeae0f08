package report

import (
	"maps"
	"slices"
	"strings"
)

// A table is a pair's records, for as many positions as they stay the same.
type table struct {
	First, Last int
	Titles      [2]string
	Rows        [][2]line
	Differs     bool // some line does, and is not Passing
	Passing     bool // some line is
	Parted      int  // the position from which the records differ for good, if that is First or before; else 0
}

// A line is a cell of a table. It is empty opposite a line that has no counterpart.
type line struct {
	Text    string
	Differs bool // the other side lacks it
	Passing bool // it differs while a message is in flight, and not for good
	New     bool // this side lacked it one step before the table's first
}

// tables lists the first pair's tables in order of time, then the second's, and so on.
func (r *Run) tables() []table {
	var tables []table
	for i := range r.pairCount() {
		history := make([]Pair, len(r.States))
		for position, state := range r.States {
			if i < len(state.Pairs) {
				history[position] = state.Pairs[i]
			}
		}
		parted := partings(history)
		for position, pair := range history {
			before := history[max(0, position-1)]
			if position == 0 || !pair.equal(before) {
				tables = append(tables, newTable(pair, before, position, parted))
			}
			tables[len(tables)-1].Last = position
		}
	}
	return tables
}

// partings gives, for each subject on which a pair parts for good, the position from which it differs to the end. A
// difference that is only ever seen with a message in flight is not for good.
func partings(history []Pair) map[string]int {
	since, seenQuiet := map[string]int{}, map[string]bool{}
	for position, pair := range history {
		differing := pair.differingSubjects()
		maps.DeleteFunc(since, func(subject string, _ int) bool { return !differing[subject] })
		for subject := range differing {
			if _, ok := since[subject]; !ok {
				since[subject], seenQuiet[subject] = position, false
			}
			seenQuiet[subject] = seenQuiet[subject] || !pair.InFlight
		}
	}
	maps.DeleteFunc(since, func(subject string, _ int) bool { return !seenQuiet[subject] })
	return since
}

func (p Pair) differingSubjects() map[string]bool {
	subjects := map[string]bool{}
	for _, l := range slices.Concat(compare(p.Left, p.Right, p.Left), compare(p.Right, p.Left, p.Right)) {
		if l.Differs {
			subjects[l.subject()] = true
		}
	}
	return subjects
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

func (p Pair) equal(other Pair) bool {
	return p.Left.equal(other.Left) && p.Right.equal(other.Right) && p.InFlight == other.InFlight
}

func newTable(pair, before Pair, position int, parted map[string]int) table {
	t := table{First: position, Titles: [2]string{pair.Left.Title, pair.Right.Title}}
	left, right := compare(pair.Left, pair.Right, before.Left), compare(pair.Right, pair.Left, before.Right)
	for _, lines := range [][]line{left, right} {
		for i, l := range lines {
			since, parts := parted[l.subject()]
			forGood := parts && since <= position
			lines[i].Passing = l.Differs && pair.InFlight && !forGood
			t.Passing = t.Passing || lines[i].Passing
			t.Differs = t.Differs || l.Differs && !lines[i].Passing
			if forGood && (t.Parted == 0 || since < t.Parted) {
				t.Parted = since
			}
		}
	}
	t.Rows = align(left, right)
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

// answers says whether two lines are the same, or two differing accounts of one subject.
func (l line) answers(other line) bool {
	if !l.Differs || !other.Differs {
		return l.Differs == other.Differs && l.Text == other.Text
	}
	return l.subject() == other.subject()
}

// subject is the text before a colon.
func (l line) subject() string {
	subject, _, _ := strings.Cut(l.Text, ": ")
	return subject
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

package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/plaintext"
)

const (
	fewestNoteColumns = 28 // notes are not squeezed into less
	shortestArrow     = 4
)

// A table is a text chart without its margin.
type table struct {
	head string
	rows []tableRow // one for each event
}

type tableRow struct {
	body   string
	filler string // the body beside a note's later lines
	notes  remarks
}

func columnsOf(lines ...string) int {
	most := 0
	for _, line := range lines {
		most = max(most, plaintext.Width(line))
	}
	return most
}

func (t table) noteStart() int {
	most := columnsOf(t.head)
	for _, row := range t.rows {
		most = max(most, columnsOf(row.body))
	}
	return most + 2
}

func (t table) fits(room int) bool {
	most := 0
	for _, row := range t.rows {
		most = max(most, columnsOf(row.notes.String()))
	}
	return t.noteStart()+min(most, fewestNoteColumns) <= room
}

// lines puts the notes beside the body, from the column start, or else below it.
func (r tableRow) lines(room, start int, beside bool) []string {
	if !beside {
		lines := plaintext.Wrap(r.body, max(room, 8))
		if lines == nil {
			lines = []string{""}
		}
		for _, note := range r.notes.wrap(max(room-2, 8)) {
			lines = append(lines, "  "+note)
		}
		return lines
	}
	lines := []string{r.body}
	for i, note := range r.notes.wrap(room - start) {
		if i > 0 {
			lines = append(lines, r.filler)
		}
		lines[i] = plaintext.Pad(lines[i], start) + note
	}
	return lines
}

func (l *layout) listTable() table {
	var t table
	for _, e := range l.events {
		t.rows = append(t.rows, tableRow{body: e.marked(l.sentence(e)), notes: l.textRemarks(e)})
	}
	return t
}

// laneTable gives each agent a column. Unless it is roomy, a phrase may cover the lifelines to its right. If it is
// short, fields stand among the notes.
func (l *layout) laneTable(roomy, short bool) table {
	var t table
	var drawn []event
	for _, e := range l.events {
		shown, notes := *e, l.textRemarks(e)
		if short && e.fields != "" {
			shown.fields, notes = "", slices.Insert(notes, 0, e.fields)
		}
		drawn, t.rows = append(drawn, shown), append(t.rows, tableRow{notes: notes})
	}
	x := l.laneStarts(drawn, roomy)
	for i, name := range l.lanes {
		t.head = plaintext.Pad(t.head, x[i]) + name
	}
	for i, e := range drawn {
		t.rows[i].body, t.rows[i].filler = e.laneBody(x), e.lifelines("", x, math.MaxInt)
	}
	return t
}

func (l *layout) laneStarts(drawn []event, roomy bool) []int {
	x := make([]int, len(l.lanes))
	for i := 1; i < len(x); i++ {
		x[i] = x[i-1] + max(plaintext.Width(l.lanes[i-1]), shortestArrow) + 2
		for _, e := range drawn {
			if e.speaks() && e.from < i && e.to == i {
				x[i] = max(x[i], x[e.from]+plaintext.Width(e.text())+1+shortestArrow)
			}
			if roomy && e.lane() == i-1 {
				x[i] = max(x[i], x[i-1]+plaintext.Width(e.cell())+2)
			}
		}
	}
	return x
}

func (e *event) lifeline(lane int) string {
	if e.isDown(lane) {
		return "┊"
	}
	return "│"
}

// lifelines continues a line with the lifelines that lie clear of it and before the given column.
func (e *event) lifelines(line string, x []int, before int) string {
	for lane, at := range x {
		if at < before && (line == "" || at > plaintext.Width(line)) {
			line = plaintext.Pad(line, at) + e.lifeline(lane)
		}
	}
	return line
}

func (e *event) laneBody(x []int) string {
	if e.spans() {
		return e.lifelines(e.cell(), x, math.MaxInt)
	}
	upTo := func(column int) string { return plaintext.Pad(e.lifelines("", x, column), column) }
	from, to, text := x[e.from], x[e.to], e.text()
	var line string
	switch {
	case e.speaks() && from < to:
		line = upTo(from) + text + " " + strings.Repeat("─", to-from-plaintext.Width(text)-2) + e.head("▶") + e.lifeline(e.to)
	case e.speaks() && from > to:
		line = upTo(to) + e.lifeline(e.to) + e.head("◀") + strings.Repeat("─", from-to-3) + " " + text
	default:
		line = upTo(x[e.lane()]) + e.cell()
	}
	return e.lifelines(line, x, math.MaxInt)
}

func (e *event) head(usual string) string {
	switch {
	case e.ignored:
		return "⊘"
	case (e.end == Lose || e.end == Vanish) && e.arrivals == 0:
		return "✗"
	}
	return usual
}

// cell is what stands in the event's own lane.
func (e *event) cell() string {
	switch {
	case e.kind == stranded:
		return e.marked(e.text() + " in flight")
	case e.speaks() && e.from == e.to:
		return e.marked(e.text() + " ↩")
	}
	return e.marked(e.phrase())
}

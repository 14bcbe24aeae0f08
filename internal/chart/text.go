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

// Text draws the chart for a terminal of the given columns; 0 means no limit. Each agent has a column if there is
// room, and otherwise each row names its agents. A "!" in the margin marks the fault, and a "★" the goal.
func (c Chart) Text(width int) string {
	if width <= 0 {
		width = math.MaxInt32
	}
	lines := slices.Concat(plaintext.Wrap(c.Title, width), plaintext.Wrap(c.Caption, width))
	if len(lines) > 0 {
		lines = append(lines, "")
	}
	var b strings.Builder
	for _, line := range append(lines, c.layout().text(width)...) {
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return b.String()
}

func (l *layout) text(width int) []string {
	if len(l.events) == 0 {
		return plaintext.Wrap("  "+noSteps, width)
	}
	margin := l.margin()
	room := width - plaintext.Width(margin("", "", false))
	for _, roomy := range []bool{true, false} {
		t := l.laneTable(roomy)
		if t.fits(room) {
			return l.tableLines(t, margin, room)
		}
	}
	return l.tableLines(l.listTable(), margin, room)
}

// A marginFunc formats the columns for the fault mark, the step and the time.
type marginFunc func(step, time string, fault bool) string

func (l *layout) margin() marginFunc {
	steps, times := 0, 0
	for _, e := range l.events {
		steps, times = max(steps, plaintext.Width(e.step)), max(times, plaintext.Width(e.time))
	}
	right := func(s string, columns int) string { return plaintext.Pad("", columns-plaintext.Width(s)) + s + "  " }
	return func(step, time string, fault bool) string {
		mark := "  "
		if fault {
			mark = l.mark.sign + " "
		}
		if !l.timed {
			return mark + right(step, steps)
		}
		return mark + right(step, steps) + right(time, times)
	}
}

// A table is the chart without its margin: a body and a note for each event.
type table struct {
	head   string
	filler string // the body beside a note's later lines
	bodies []string
	notes  []remarks
}

func columnsOf(lines ...string) int {
	most := 0
	for _, line := range lines {
		most = max(most, plaintext.Width(line))
	}
	return most
}

func (t table) noteStart() int { return max(columnsOf(t.head), columnsOf(t.bodies...)) + 2 }

func (t table) fits(room int) bool {
	most := 0
	for _, note := range t.notes {
		most = max(most, plaintext.Width(note.String()))
	}
	return t.noteStart()+min(most, fewestNoteColumns) <= room
}

func (l *layout) tableLines(t table, margin marginFunc, room int) []string {
	var lines []string
	if t.head != "" || l.timed {
		lines = append(lines, margin("", "t", false)+t.head)
	}
	start, beside := t.noteStart(), t.fits(room)
	for i, e := range l.events {
		var rows []string
		if beside {
			rows = []string{t.bodies[i]}
			for j, note := range t.notes[i].wrap(room - start) {
				if j > 0 {
					rows = append(rows, t.filler)
				}
				rows[j] = plaintext.Pad(rows[j], start) + note
			}
		} else {
			rows = plaintext.Wrap(t.bodies[i], max(room, 8))
			for _, note := range t.notes[i].wrap(max(room-2, 8)) {
				rows = append(rows, "  "+note)
			}
		}
		lines = append(lines, margin(e.step, e.time, e.fault)+rows[0])
		for _, row := range rows[1:] {
			lines = append(lines, margin("", "", false)+row)
		}
	}
	return lines
}

func (l *layout) listTable() table {
	var t table
	for _, e := range l.events {
		t.bodies = append(t.bodies, e.marked(l.sentence(e)))
		t.notes = append(t.notes, l.textRemarks(e))
	}
	return t
}

// laneTable gives each agent a column. Unless it is roomy, a phrase may cover the lifelines to its right.
func (l *layout) laneTable(roomy bool) table {
	x := l.laneStarts(roomy)
	t := table{filler: lifelines("", x, math.MaxInt)}
	for i, name := range l.lanes {
		t.head = plaintext.Pad(t.head, x[i]) + name
	}
	for _, e := range l.events {
		t.bodies = append(t.bodies, e.laneBody(x))
		t.notes = append(t.notes, l.textRemarks(e))
	}
	return t
}

func (l *layout) laneStarts(roomy bool) []int {
	x := make([]int, len(l.lanes))
	for i := 1; i < len(x); i++ {
		x[i] = x[i-1] + max(plaintext.Width(l.lanes[i-1]), shortestArrow) + 2
		for _, e := range l.events {
			if e.speaks() && e.from < i && e.to == i {
				x[i] = max(x[i], x[e.from]+plaintext.Width(e.text)+1+shortestArrow)
			}
			if roomy && e.lane() == i-1 {
				x[i] = max(x[i], x[i-1]+plaintext.Width(e.cell())+2)
			}
		}
	}
	return x
}

// lifelines continues a line with the lifelines that lie clear of it and before the given column.
func lifelines(line string, x []int, before int) string {
	for _, at := range x {
		if at < before && (line == "" || at > plaintext.Width(line)) {
			line = plaintext.Pad(line, at) + "│"
		}
	}
	return line
}

func (e *event) laneBody(x []int) string {
	if e.kind == Tick {
		return lifelines(e.cell(), x, math.MaxInt)
	}
	upTo := func(column int) string { return plaintext.Pad(lifelines("", x, column), column) }
	from, to := x[e.from], x[e.to]
	var line string
	switch {
	case e.speaks() && from < to:
		line = upTo(from) + e.text + " " + strings.Repeat("─", to-from-plaintext.Width(e.text)-2) + e.head("▶") + "│"
	case e.speaks() && from > to:
		line = upTo(to) + "│" + e.head("◀") + strings.Repeat("─", from-to-3) + " " + e.text
	default:
		line = upTo(x[e.lane()]) + e.cell()
	}
	return lifelines(line, x, math.MaxInt)
}

func (e *event) head(usual string) string {
	switch {
	case e.ignored:
		return "⊘"
	case e.end == Lose && e.arrivals == 0:
		return "✗"
	}
	return usual
}

// cell is what stands in the event's own lane.
func (e *event) cell() string {
	switch {
	case e.kind == stranded:
		return e.marked(e.text + " in flight")
	case e.speaks() && e.from == e.to:
		return e.marked(e.text + " ↩")
	}
	return e.marked(e.phrase())
}

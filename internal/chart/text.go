package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/plaintext"
)

// Text draws the chart for a terminal of the given columns; 0 means no limit. Each agent has a column if there is
// room, and otherwise each row names its agents. A "!" in the margin marks the fault, and a "★" the goal. The number of
// a step that is aside stands in brackets.
func (c Chart) Text(width int) string {
	return c.DimmedText(width, func(line string) string { return line })
}

// DimmedText is Text, with each line of a step that is aside passed through dim.
func (c Chart) DimmedText(width int, dim func(line string) string) string {
	if width <= 0 {
		width = math.MaxInt32
	}
	var b strings.Builder
	write := func(aside bool, lines ...string) {
		for _, line := range lines {
			line = strings.TrimRight(line, " ")
			if aside {
				line = dim(line)
			}
			b.WriteString(line + "\n")
		}
	}
	if heading := slices.Concat(plaintext.Wrap(c.Title, width), plaintext.Wrap(c.Caption, width)); len(heading) > 0 {
		write(false, append(heading, "")...)
	}
	l := c.layout()
	if len(l.events) == 0 {
		write(false, plaintext.Wrap("  "+noSteps, width)...)
		return b.String()
	}
	margin := l.margin()
	room := width - plaintext.Width(margin("", "", false))
	t := l.bestTable(room)
	if t.head != "" || l.timed {
		write(false, margin("", "t", false)+t.head)
	}
	start, beside := t.noteStart(), t.fits(room)
	for i, e := range l.events {
		step, time := l.textMargin(e)
		lead := margin(step, time, e.flagged())
		for _, line := range t.rows[i].lines(room, start, beside) {
			write(e.aside, lead+line)
			lead = margin("", "", false)
		}
	}
	if l.dimmed {
		write(true, plaintext.Wrap("  A step in brackets has "+asideWords+".", width)...)
	}
	return b.String()
}

// bestTable keeps a column for each agent if it can, at worst by moving the messages' fields to the notes.
func (l *layout) bestTable(room int) table {
	for _, short := range []bool{false, true} {
		for _, roomy := range []bool{true, false} {
			if t := l.laneTable(roomy, short); t.fits(room) {
				return t
			}
		}
	}
	return l.listTable()
}

// textMargin keeps the digits of the steps in line, whether or not they are in brackets.
func (l *layout) textMargin(e *event) (step, time string) {
	step, time = e.margin()
	switch {
	case step != "" && e.aside:
		step = "(" + step + ")"
	case step != "" && l.dimmed:
		step += " "
	}
	return step, time
}

// A marginFunc formats the columns for the fault mark, the step and the time.
type marginFunc func(step, time string, fault bool) string

func (l *layout) margin() marginFunc {
	steps, times := 0, 0
	for _, e := range l.events {
		step, time := l.textMargin(e)
		steps, times = max(steps, plaintext.Width(step)), max(times, plaintext.Width(time))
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

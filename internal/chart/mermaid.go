package chart

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/sccheck/sccheck/internal/plaintext"
)

const (
	mermaidColumns    = 44 // at which text is wrapped
	mermaidGapColumns = 28 // that fit between two lifelines with no arrow's text to push them apart
)

// The tints are translucent, to suit any theme.
var mermaidTints = map[mark]string{faultMark: "rgba(220, 50, 60, 0.18)", goalMark: "rgba(40, 170, 80, 0.18)"}

// Mermaid draws the chart as a Mermaid sequence diagram. Mermaid has no slanting arrows, so a message in flight is an
// open arrow where it is sent and a note where it arrives.
func (c Chart) Mermaid() string {
	l := c.layout()
	lanes := l.lanes
	if len(lanes) == 0 {
		lanes = []string{"all agents"} // a note needs a participant
	}
	lines := []string{"sequenceDiagram"}
	for i, name := range lanes {
		lines = append(lines, fmt.Sprintf("participant p%d as %s", i, mermaidText(mermaidColumns, name)))
	}
	all, span := "p0", l.mermaidSpan()
	if len(lanes) > 1 {
		all = fmt.Sprintf("p0,p%d", len(lanes)-1)
	}
	if c.Title+c.Caption != "" {
		lines = append(lines, "Note over "+all+": "+mermaidText(span, c.Title, c.Caption))
	}
	if len(l.events) == 0 {
		lines = append(lines, "Note over "+all+": "+mermaidText(span, noSteps))
	}
	for _, step := range l.steps() {
		var drawn []string
		for _, e := range step {
			drawn = append(drawn, l.mermaid(e, all, span)...)
		}
		if !step[0].fault {
			lines = append(lines, drawn...)
			continue
		}
		lines = append(lines, "rect "+mermaidTints[l.mark])
		for _, line := range drawn {
			lines = append(lines, "    "+line)
		}
		lines = append(lines, "end")
	}
	if l.dimmed {
		lines = append(lines, "Note over "+all+": "+mermaidText(span, "A step marked aside has "+asideWords+"."))
	}
	return strings.Join(lines, "\n    ") + "\n"
}

// mermaidSpan is how many columns fit in a note over all lanes, which Mermaid does not widen to hold its text.
func (l *layout) mermaidSpan() int {
	span := mermaidGapColumns * max(1, len(l.lanes)-1)
	for _, e := range l.events {
		if e.speaks() && e.from != e.to {
			span = max(span, columnsOf(e.remarks().wrap(mermaidColumns)...))
		}
	}
	return min(span, captionColumns)
}

func (l *layout) mermaid(e *event, all string, span int) []string {
	head := e.marked(e.phrase())
	switch {
	case e.step != "" && e.aside:
		head = "(" + e.step + ", aside) " + head
	case e.step != "":
		head = "(" + e.step + ") " + head
	}
	if e.kind == Tick && e.time != "" {
		head += ", t = " + e.time
	}
	if e.flagged() {
		head = l.mark.sign + " " + head
	}
	over, columns := fmt.Sprintf("Note over p%d: ", e.lane()), mermaidColumns
	if e.spans() {
		over, columns = "Note over "+all+": ", span
	}
	remarks := l.textRemarks(e).wrap(columns)
	whole := mermaidText(columns, append([]string{head}, remarks...)...)
	shape := e.mermaidArrow()
	if shape == "" {
		return []string{over + whole}
	}
	arrow := fmt.Sprintf("p%d%sp%d: ", e.from, shape, e.to)
	if len(remarks) > 0 && max(e.from-e.to, e.to-e.from) > 1 {
		// Mermaid draws the lifelines between through an arrow's text, but not through a note.
		return []string{arrow + mermaidText(columns, head), over + mermaidText(columns, remarks...)}
	}
	return []string{arrow + whole}
}

// mermaidArrow is "" for an event that is only a note.
func (e *event) mermaidArrow() string {
	switch {
	case e.kind == Instant:
		return "->>"
	case e.kind == Send:
		return "-)"
	case e.kind == Lose || e.kind == Vanish:
		return "--x"
	case e.repeated:
		return "-->>"
	}
	return ""
}

// mermaidText wraps paragraphs, and writes as an entity whatever might be syntax, markup or a directive.
func mermaidText(columns int, paragraphs ...string) string {
	var lines []string
	for _, paragraph := range paragraphs {
		for _, line := range plaintext.Wrap(paragraph, columns) {
			var b strings.Builder
			for _, r := range line {
				// Mermaid stands in for entities with the last three characters here, and would decode them.
				if r <= unicode.MaxASCII && !mermaidSafe(r) || strings.ContainsRune("ﬂ°¶", r) {
					fmt.Fprintf(&b, "#%d;", r)
				} else {
					b.WriteRune(r)
				}
			}
			lines = append(lines, b.String())
		}
	}
	if text := strings.Join(lines, "<br/>"); strings.TrimSpace(text) != "" {
		return text
	}
	return "#160;"
}

func mermaidSafe(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _.,!?()[]=+-/'", r)
}

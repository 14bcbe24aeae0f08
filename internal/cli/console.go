package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/plaintext"
	"github.com/sccheck/sccheck/internal/report"
)

// explained is the value of --explain: which runs to print.
type explained string

const (
	explainViolated   explained = "violated"
	explainUnexpected explained = "unexpected"
	explainAll        explained = "all"
)

func (e explained) includes(r report.Result) bool {
	return r.Run != nil && (r.Unexpected() || e == explainAll || e == explainViolated && r.Verdict == report.Violated)
}

// console prints for a person. It escapes all text, and fits it to the screen.
type console struct {
	to io.Writer
	screen
}

func newConsole(to io.Writer) *console { return &console{to, screenOf(to)} }

func (c *console) blank() { fmt.Fprintln(c.to) }

func (c *console) paragraph(text string) { c.styled(plain, text) }

const indent = "  "

func (c *console) indented(text string) {
	for _, line := range plaintext.Wrap(text, c.width-len(indent)) {
		fmt.Fprintln(c.to, indent+line)
	}
}

// unbroken prints a path or a command, which must survive being copied.
func (c *console) unbroken(text string) {
	for _, line := range plaintext.Lines(text) {
		fmt.Fprintln(c.to, line)
	}
}

func (c *console) styled(st style, text string) {
	for _, line := range plaintext.Wrap(text, c.width) {
		fmt.Fprintln(c.to, c.paint(st, line))
	}
}

// section prints the bounds and verdicts of a job, and the runs that --explain asks for.
func (c *console) section(title string, s report.Section, which explained) {
	heading := plaintext.Escape(s.Name())
	if title != "" {
		heading += ": " + plaintext.Escape(title)
	}
	c.styled(bold, heading)
	c.paragraph(strings.Join(s.Bounds, "\n"))
	c.blank()
	c.verdicts(s.Results)
	c.blank()
	c.runs(s.Results, which)
	for _, warning := range s.Warnings {
		c.styled(yellow, "warning: "+warning)
	}
	c.paragraph(fmt.Sprintf("%s, in %.2f s.", s.Stats, s.Seconds))
	c.blank()
}

func (c *console) verdicts(results []report.Result) {
	const margin, gap = "    ", "   "
	names := 0
	for _, r := range results {
		names = max(names, plaintext.Width(plaintext.Escape(r.Name)))
	}
	for _, r := range results {
		text := r.Outcome()
		if r.Verdict == report.Holds {
			text = strings.TrimSuffix(text, " (as expected)") // it goes without saying
		}
		if r.Detail != "" {
			text += ": " + r.Detail
		}
		name, indent := plaintext.Escape(r.Name), margin+plaintext.Pad("", names)+gap
		var lines []string
		if room := c.width - len(indent); room >= 30 {
			lines = plaintext.Wrap(text, room)
			lines[0] = plaintext.Pad(name, names) + gap + lines[0]
		} else {
			lines, indent = plaintext.Wrap(name+": "+text, c.width-len(margin)), margin
		}
		fmt.Fprintf(c.to, "  %s %s\n", c.paint(standingStyles[r.Standing()], r.Standing().Sign()), strings.Join(lines, "\n"+indent))
	}
}

var standingStyles = map[report.Standing]style{report.Good: green, report.Known: yellow, report.Undecided: yellow, report.Bad: red}

// runs draws each chart once: one fault often breaks several properties.
func (c *console) runs(results []report.Result, which explained) {
	drawn := map[string]report.Result{}
	for _, r := range results {
		if !which.includes(r) {
			continue
		}
		steps := r.Run.Chart
		rows := c.rows(steps)
		switch twin, ok := drawn[rows]; {
		case !ok:
			c.run(r.Name, steps)
			drawn[rows] = r
		case twin.Run.Chart.Caption == steps.Caption:
			c.paragraph(fmt.Sprintf("%s: the cause and the run are those of %s, above.", r.Name, twin.Name))
		default:
			c.paragraph(fmt.Sprintf("%s: %s\nThe run is that of %s, above.", r.Name, steps.Caption, twin.Name))
		}
		c.blank()
	}
}

// run prints the cause of a run, and its chart.
func (c *console) run(name string, steps chart.Chart) {
	c.paragraph(name + ": " + steps.Caption)
	c.blank()
	fmt.Fprint(c.to, c.rows(steps))
}

func (c *console) rows(steps chart.Chart) string {
	steps.Title, steps.Caption = "", ""
	return steps.DimmedText(c.width, func(line string) string { return c.paint(faint, line) })
}

// summary prints the last line.
func (c *console) summary(status Status, text string) {
	c.styled([...]style{OK: green, Unexpected: red, BadInput: red, Undecided: yellow}[status], text)
}

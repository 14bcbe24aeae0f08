package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/plaintext"
)

// logText prints an observation for a person. A violation is printed at once, so that none has to be kept.
type logText struct {
	*console
	buffer   *bufio.Writer
	warnings io.Writer
	names    shortNames
	follow   bool
	table    *logTable // nil without --table
}

func (a *app) newLogText(o *observation, f *observeFlags) *logText {
	buffer := bufio.NewWriter(a.out)
	t := &logText{console: &console{buffer, screenOf(a.out)}, buffer: buffer, warnings: a.err, names: shortNames{}, follow: f.follow}
	if f.table {
		t.table = &logTable{t.console, t.names, o.observer}
	}
	return t
}

var stateStyles = [...]style{casa.Open: yellow, casa.Fulfilled: green, casa.Violated: red}

func (t *logText) message(s *sighting) {
	switch {
	case t.table != nil:
		t.table.row(s)
	case t.follow:
		t.styled(bold, fmt.Sprintf("%s:%d: %s", s.File, s.Line, t.names.heading(&s.Message)))
		for _, changed := range [][]casa.Commitment{s.Ended, s.Added} {
			for i := range changed {
				t.entry("  ", changed[i].State, t.names.debt(&changed[i]))
			}
		}
	}
	for i := range s.Ended {
		if c := &s.Ended[i]; c.State == casa.Violated {
			t.commitment(c, fmt.Sprintf(", until the %s at %s:%d", s.Performative, s.File, s.Line))
			if t.table != nil {
				t.blank()
			}
		}
	}
	if t.follow {
		t.flush()
	}
}

func (t *logText) unread(e *acl.Error) {
	t.flush()
	fmt.Fprintln(t.warnings, plaintext.Escape(fmt.Sprintf("%s:%d: not understood: %s", e.File, e.Line, e.Reason)))
}

func (t *logText) finish(o *observation) {
	defer t.flush()
	if t.follow && t.table == nil {
		t.blank()
	}
	for _, state := range []casa.State{casa.Open, casa.Standing} {
		for i := range o.record {
			if o.record[i].State == state {
				t.commitment(&o.record[i], "")
			}
		}
	}
	if len(o.record) > 0 || o.states[casa.Violated] > 0 && t.table == nil && !t.follow {
		t.blank()
	}
	t.paragraph(o.totals())
	if o.report != "" {
		t.paragraph("Report: " + o.report)
	}
	t.summary(o.summary())
}

func (t *logText) flush() { _ = t.buffer.Flush() } // the stream keeps its error

func (t *logText) commitment(c *casa.Commitment, until string) {
	text := fmt.Sprintf("%s\nsince the %s at %s:%d%s", t.names.debt(c), c.Performative, c.File, c.Line, until)
	if c.Conversation != "" {
		text += ", in conversation " + abridge(c.Conversation, maxShownName)
	}
	t.entry("", c.State, text)
}

// entry prints a text beside the name of a state.
func (t *logText) entry(margin string, state casa.State, text string) {
	const column = len("fulfilled ")
	hang := margin + strings.Repeat(" ", column)
	lines := plaintext.Wrap(text, t.width-len(hang))
	fmt.Fprintf(t.to, "%s%s%s\n", margin, t.paint(stateStyles[state], plaintext.Pad(state.String(), column)), strings.Join(lines, "\n"+hang))
}

// totals words how much was read, and what became of it.
func (o *observation) totals() string {
	total := 0
	var parts []string
	for state, n := range o.states {
		if total += n; n > 0 {
			parts = append(parts, grouped(n)+" "+casa.State(state).String())
		}
	}
	text := counted(o.latest.number, "message") + " made " + counted(total, "commitment")
	if total > 0 {
		text += ": " + listed(parts)
	}
	return text + "."
}

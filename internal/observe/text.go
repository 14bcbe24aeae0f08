package observe

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/plaintext"
)

// Emphasis is what a colour may say about a piece of text.
type Emphasis uint8

// The kinds of emphasis.
const (
	Plain Emphasis = iota
	Heading
	Good
	Pending
	Bad
)

var stateEmphasis = [...]Emphasis{casa.Open: Pending, casa.Fulfilled: Good, casa.Violated: Bad}

// Layout says how to print for a person.
type Layout struct {
	Width  int
	Paint  func(Emphasis, string) string
	Table  bool // show what each message does, as the paper's tables do
	Follow bool // show each message as it comes
}

// page is text on its way to the screen.
type page struct {
	Layout
	to    *bufio.Writer
	names shortNames
}

func (p *page) blank() { fmt.Fprintln(p.to) }

// lines escapes a text, and fits it to the screen.
func (p *page) lines(margin string, e Emphasis, text string) {
	for _, line := range plaintext.Wrap(text, p.Width-len(margin)) {
		fmt.Fprintln(p.to, margin+p.Paint(e, line))
	}
}

// textView prints a violation at once, so that none has to be kept.
type textView struct {
	page
	of     *Observation
	errors io.Writer
	table  *table // nil without [Layout.Table]
}

// PrintText has the observation print the commitments for a person, and what is wrong with the logs to errors.
func (o *Observation) PrintText(to, errors io.Writer, layout Layout) View {
	t := &textView{page: page{layout, bufio.NewWriter(to), shortNames{}}, of: o, errors: errors}
	if layout.Table {
		t.table = &table{&t.page, o.observer}
	}
	o.view = t
	return t
}

func (t *textView) message(s *sighting) {
	switch {
	case t.table != nil:
		t.table.row(s)
	case t.Follow:
		t.lines("", Heading, fmt.Sprintf("%s:%d: %s", s.File, s.Line, t.names.heading(&s.Message)))
		for _, changed := range [][]casa.Commitment{s.Ended, s.Added} {
			for i := range changed {
				t.entry("  ", changed[i].State, t.names.debt(&changed[i]))
			}
		}
	}
	for i := range s.Ended {
		if c := &s.Ended[i]; c.State == casa.Violated {
			t.commitment(c, fmt.Sprintf(", until the %s at %s:%d", reason(&s.Message), s.File, s.Line))
			if t.table != nil {
				t.blank()
			}
		}
	}
	if t.Follow {
		t.flush()
	}
}

func (t *textView) unread(e *acl.Error) { t.complain("not understood", e) }

// maxWarnings bounds those that are shown of a whole log, since one habit of its agents may cause thousands.
const maxWarnings = 20

func (t *textView) warning(e *acl.Error) {
	switch {
	case t.Follow || t.of.warnings <= maxWarnings:
		t.complain("warning", e)
	case t.of.warnings == maxWarnings+1:
		fmt.Fprintln(t.errors, "There are more warnings; --json lists them all.")
	}
}

func (t *textView) complain(kind string, e *acl.Error) {
	t.flush()
	fmt.Fprintln(t.errors, plaintext.Escape(fmt.Sprintf("%s:%d: %s: %s", e.File, e.Line, kind, e.Reason)))
}

func (t *textView) Finish() {
	o := t.of
	defer t.flush()
	if t.Follow && t.table == nil {
		t.blank()
	}
	for _, state := range []casa.State{casa.Open, casa.Standing} {
		for i := range o.record {
			if o.record[i].State == state {
				t.commitment(&o.record[i], "")
			}
		}
	}
	if len(o.record) > 0 || o.states[casa.Violated] > 0 && t.table == nil && !t.Follow {
		t.blank()
	}
}

func (t *textView) flush() { _ = t.to.Flush() } // the stream keeps its error

func (t *textView) commitment(c *casa.Commitment, until string) {
	text := fmt.Sprintf("%s\nsince the %s at %s:%d%s", t.names.debt(c), c.Performative, c.File, c.Line, until)
	if c.Conversation != "" {
		text += ", in conversation " + abridge(c.Conversation, maxShownName)
	}
	t.entry("", c.State, text)
}

// entry prints a text beside the name of a state.
func (t *textView) entry(margin string, state casa.State, text string) {
	const column = len("fulfilled ")
	hang := margin + strings.Repeat(" ", column)
	lines := plaintext.Wrap(text, t.Width-len(hang))
	fmt.Fprintf(t.to, "%s%s%s\n", margin, t.Paint(stateEmphasis[state], plaintext.Pad(state.String(), column)), strings.Join(lines, "\n"+hang))
}

package yamldoc

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sccheck/sccheck/internal/plaintext"
)

// MaxErrors is how many errors are reported before a checker gives up.
const MaxErrors = 50

// Error is one fault in a document.
type Error struct {
	File         string
	Line, Column int    // counted from 1, in characters
	Message      string // what is wrong
	Context      string // what brought it about, such as "in variant lossy"; often empty

	excerpt string
}

// Error gives `file:line:column: message`, and below it the line with a caret. It is safe to print to a terminal.
func (e *Error) Error() string {
	head := fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
	if e.Context != "" {
		head += " (" + e.Context + ")"
	}
	return printable(head) + e.excerpt
}

// Errors is all the faults found in a document, in the order of their positions.
type Errors []*Error

func (list Errors) Error() string {
	var lines []string
	for _, e := range list {
		lines = append(lines, e.Error())
	}
	if len(list) >= MaxErrors {
		lines = append(lines, fmt.Sprintf("stopped after %d errors", len(list)))
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.As find the first [Error].
func (list Errors) Unwrap() []error {
	errs := make([]error, len(list))
	for i, e := range list {
		errs[i] = e
	}
	return errs
}

// Checker collects errors. Its zero value is ready for use.
type Checker struct {
	found   Errors
	offered int // repeats included
}

// Errorf records an error at a node.
func (c *Checker) Errorf(n *Node, format string, args ...any) {
	c.errorAt(n.source, n.at, format, args...)
}

// ErrorfAt records an error at a byte offset in the text of a scalar.
func (c *Checker) ErrorfAt(n *Node, offset int, format string, args ...any) {
	if !c.Full() {
		c.errorAt(n.source, n.locate(offset), format, args...)
	}
}

func (c *Checker) errorAt(s *source, at int, format string, args ...any) {
	if !c.Full() {
		c.Add(s.errorAt(at, fmt.Sprintf(format, args...)))
	}
}

// Add records errors, except for those that it has already.
func (c *Checker) Add(errs ...*Error) {
	for _, e := range errs {
		if !c.Full() && !c.found.Has(e) {
			c.found = append(c.found, e)
		}
		c.offered++
	}
}

// Has reports whether the list has an error with the position and message of e.
func (list Errors) Has(e *Error) bool {
	return slices.ContainsFunc(list, func(f *Error) bool {
		return f.Line == e.Line && f.Column == e.Column && f.File == e.File && f.Message == e.Message
	})
}

// Full reports whether no more errors will be recorded, so that costly checks can stop. Repeats count for
// something, because an alias can offer one error very many times.
func (c *Checker) Full() bool { return len(c.found) >= MaxErrors || c.offered >= 10*MaxErrors }

// Errors gives the errors so far, in the order of their positions.
func (c *Checker) Errors() Errors {
	return slices.SortedStableFunc(slices.Values(c.found), func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
}

// Err gives the errors as [Errors], or nil if there are none.
func (c *Checker) Err() error {
	if len(c.found) == 0 {
		return nil
	}
	return c.Errors()
}

// Quote puts a user's text in quotes for a message, and shortens it if it is long.
func Quote(text string) string {
	short := fmt.Sprintf("%.60s", text)
	if short != text {
		short += "…"
	}
	return strconv.Quote(short)
}

// reach is how much of a line is shown on each side of an error.
const reach = 100

// excerpt shows the part of a line that is around a column, with a caret below.
func excerpt(line []rune, column int) string {
	column = min(column, len(line))
	from, to := max(0, column-reach), min(len(line), column+reach)
	before, after := printable(string(line[from:column])), printable(string(line[column:to]))
	if strings.TrimSpace(before+after) == "" {
		return ""
	}
	if from > 0 {
		before = "…" + before
	}
	if to < len(line) {
		after += "…"
	}
	return "\n    " + before + after + "\n    " + strings.Repeat(" ", plaintext.Width(before)) + "^"
}

func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteByte(' ')
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

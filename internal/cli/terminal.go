package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"
)

// screen is what is known of the place where a stream ends up.
type screen struct {
	terminal bool // one that can rewrite a line
	colour   bool
	width    int // in columns
}

// The width of text that goes to a file or a pipe, and the least that is worth laying out for.
const (
	defaultWidth = 120
	minWidth     = 20
)

func screenOf(w io.Writer) screen {
	s := screen{width: defaultWidth}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		s.width = columns
	}
	if checked, ok := w.(*checkedWriter); ok {
		w = checked.Writer
	}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		s.terminal = os.Getenv("TERM") != "dumb"
		s.colour = s.terminal && os.Getenv("NO_COLOR") == ""
		if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
			s.width = columns
		}
	}
	s.width = max(s.width, minWidth)
	return s
}

// style is a parameter of the terminal's Select Graphic Rendition.
type style string

const (
	plain  style = ""
	bold   style = "1"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
)

func (s screen) paint(st style, text string) string {
	if !s.colour || st == plain {
		return text
	}
	return "\x1b[" + string(st) + "m" + text + "\x1b[0m"
}

// checkedWriter keeps the first error, so that printing need not be checked line by line.
type checkedWriter struct {
	io.Writer
	failure error
}

func (w *checkedWriter) Write(p []byte) (n int, err error) {
	if w.failure == nil {
		n, w.failure = w.Writer.Write(p)
	}
	return n, w.failure
}

// grouped writes a count with commas between the thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// counted writes "1 step" or "2 steps".
func counted(n int, noun string) string {
	if n != 1 {
		noun = plural(noun)
	}
	return grouped(n) + " " + noun
}

// plural leaves alone what does not look like an English noun, since users name their own roles.
func plural(noun string) string {
	end := noun[max(0, len(noun)-2):]
	switch {
	case len(end) < 2 || strings.Trim(end, "abcdefghijklmnopqrstuvwxyz") != "" || end[1] == 's' && end != "ss":
		return noun
	case end == "ss" || end == "ch" || end == "sh" || end[1] == 'x':
		return noun + "es"
	case end[1] == 'y' && !strings.Contains("aeiou", end[:1]):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

// listed writes "a", "a and b" or "a, b and c".
func listed(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

package cli

import (
	"io"
	"os"
	"strconv"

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
	faint  style = "2"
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

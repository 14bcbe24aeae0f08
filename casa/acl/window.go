package acl

import (
	"bytes"
	"io"
	"slices"
	"unicode/utf8"
)

const (
	chunk   = 32 << 10
	maxName = 64 // the longest performative or parameter name
	escape  = 0x1b
	end     = -1 // what at returns where there is no byte
)

// window is the part of a log around the message being read. It reads on demand, and its indexes stay valid meanwhile.
type window struct {
	src     io.Reader
	more    *continuation // in place of src, for a nested reader
	err     error
	buf     []byte
	limit   int    // where the message passes MaxSize
	overrun bool   // a byte past the limit was wanted
	prefix  []byte // what a logger may have put before each line
}

// allow lets the text up to limit be read.
func (w *window) allow(limit int) { w.limit, w.overrun = limit, false }

func (w *window) fill() bool {
	if w.more != nil {
		for had := len(w.buf); w.more.next(); {
			if len(w.buf) > had {
				return true
			}
		}
		w.more = nil
	}
	for w.src != nil && w.err == nil {
		w.buf = slices.Grow(w.buf, chunk)
		var n int
		n, w.err = w.src.Read(w.buf[len(w.buf):cap(w.buf)])
		w.buf = w.buf[:len(w.buf)+n]
		if n > 0 {
			return true
		}
	}
	return false
}

func (w *window) at(i int) int {
	if i < len(w.buf) && i < w.limit {
		return int(w.buf[i])
	}
	return w.fetch(i)
}

func (w *window) fetch(i int) int {
	if i >= w.limit {
		w.overrun = true
		return end
	}
	for i >= len(w.buf) {
		if !w.fill() {
			return end
		}
	}
	return int(w.buf[i])
}

func blank(c int) bool   { return 0 <= c && c <= ' ' }
func newline(c int) bool { return c == '\n' || c == '\r' }
func letter(c int) bool  { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func digit(c int) bool   { return '0' <= c && c <= '9' }
func inWord(c int) bool  { return c > ' ' && c != '(' && c != ')' }

// space skips white space and colours, with the prefix that some loggers put before every line of a message.
func (w *window) space(i int) int {
	for {
		switch c := w.at(i); {
		case newline(c) && len(w.prefix) > 0:
			i = w.skipPrefix(i + 1)
		case c == escape:
			i = w.colour(i)
		case blank(c):
			i++
		case c == 0xC2 && w.noBreakSpace(i):
			i += 2
		default:
			return i
		}
	}
}

// colour skips the escape at i, and the rest of a terminal's control sequence if it starts one.
func (w *window) colour(i int) int {
	if w.at(i+1) != '[' {
		return i + 1
	}
	k := i + 2
	for digit(w.at(k)) || w.at(k) == ';' {
		k++
	}
	if !letter(w.at(k)) {
		return i + 1
	}
	return k + 1
}

// noBreakSpace finds the blank of a log that has been copied from a web page.
func (w *window) noBreakSpace(i int) bool { return w.at(i) == 0xC2 && w.at(i+1) == 0xA0 }

// held returns the bytes from i on that need no call of at.
func (w *window) held(i int) []byte {
	n := min(len(w.buf), w.limit)
	return w.buf[min(i, n):n]
}

func (w *window) word(i int) int {
	for k, c := range w.held(i) {
		if !inWord(int(c)) {
			return i + k
		}
		if c >= utf8.RuneSelf {
			break
		}
	}
	for inWord(w.at(i)) && !w.noBreakSpace(i) {
		i++
	}
	return i
}

// name returns the end of a performative or the name of a parameter, which is i if none starts there.
func (w *window) name(i int) int {
	if !letter(w.at(i)) {
		return i
	}
	j := i
	for c := w.at(j); j-i < maxName && (letter(c) || digit(c) || c == '-' || c == '_' || c == '.'); c = w.at(j) {
		j++
	}
	return j
}

// keyword returns the field that ":name" at i stands for.
func (w *window) keyword(i int) (f field, ok bool) {
	if w.at(i) != ':' {
		return foreign, false
	}
	j := w.name(i + 1)
	return fieldNamed(w.buf[i+1 : j]), j > i+1
}

func (w *window) breaksLine(from, to int) bool { return bytes.ContainsAny(w.buf[from:to], "\r\n") }

// has reports whether a text stands at i. It reads no further than the first difference.
func (w *window) has(i int, text string) bool {
	for k := range len(text) {
		if w.at(i+k) != int(text[k]) {
			return false
		}
	}
	return true
}

// find returns the first place from i on that has the wanted text or one of the stops, or else the end.
func (w *window) find(i int, wanted string, stops ...string) (_ int, found bool) {
	for ; w.at(i) != end; i++ {
		if w.has(i, wanted) {
			return i, true
		}
		if slices.ContainsFunc(stops, func(stop string) bool { return w.has(i, stop) }) {
			break
		}
	}
	return i, false
}

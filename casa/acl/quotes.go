package acl

import (
	"bytes"
	"errors"
)

// The end of a string has to be told by what follows it. JADE does not escape backslashes, so \" may be the end, and
// PADE does not escape quotes, so " may not be.

func (w *window) nextQuote(i int) int {
	if k := bytes.IndexByte(w.held(i), '"'); k >= 0 {
		return i + k
	}
	for c := w.at(i); c != '"' && c != end; c = w.at(i) {
		i++
	}
	return i
}

// endsValue reports whether a parameter or the closing bracket comes next.
func (w *window) endsValue(i int) bool {
	next := w.space(i)
	for w.at(next) >= 0x80 && next > i { // stray bytes
		next = w.space(next + 1)
	}
	f, isKeyword := w.keyword(next)
	return w.at(next) == ')' || isKeyword && (next > i || f < foreign)
}

// quoted returns the end of the string that opens at from, and is the whole value of a parameter.
func (w *window) quoted(from int) (int, error) {
	afterBackslash := 0
	i := w.nextQuote(from + 1)
	for paired := true; w.at(i) != end && w.buf[i-1] == '\\'; i, paired = w.nextQuote(i+1), !paired {
		if paired && w.endsValue(i+1) {
			afterBackslash = i + 1
		}
	}
	switch {
	case w.at(i) != end && w.endsValue(i+1) && !(afterBackslash > 0 && w.opensValue(afterBackslash, i)):
		return i + 1, nil
	case afterBackslash > 0:
		w.overrun = false
		return afterBackslash, nil
	}
	return w.unescaped(from, i)
}

// opensValue reports whether the text from one place to a quote ends in the name of a parameter.
func (w *window) opensValue(from, quote int) bool {
	before := bytes.TrimRight(w.buf[from:quote], " \t")
	colon := from + bytes.LastIndexByte(before, ':')
	return colon > from && blank(w.at(colon-1)) && w.name(colon+1) == from+len(before) && from+len(before) > colon+1
}

// unescaped returns the end of a string that has bare quotes in it, the first of them at i. It never takes in a later
// message, since that is also what a string that was cut off looks like.
func (w *window) unescaped(from, i int) (int, error) {
	checked := w.space(from + 1)
	embeds := w.startsMessage(checked)
	for paired := true; w.at(i) != end; i = w.nextQuote(i + 1) {
		for checked++; checked < i; checked++ {
			if w.startsMessage(checked) {
				return from, errUnclosed
			}
		}
		checked = i
		if w.endsValue(i+1) && (paired || !embeds && w.surelyEndsValue(i+1)) {
			return i + 1, nil
		}
		if w.buf[i-1] != '\\' {
			paired = !paired
		}
	}
	if w.at(w.space(checked+1)) == end && w.at(checked) == '"' {
		return from, errCutOff
	}
	return from, errUnclosed
}

// surelyEndsValue reports whether a FIPA parameter comes next, or a closing bracket that ends its line.
func (w *window) surelyEndsValue(i int) bool {
	i = w.space(i)
	if w.at(i) == ')' {
		return newline(w.at(i+1)) || w.at(i+1) == end
	}
	f, _ := w.keyword(i)
	return f < foreign
}

// counted reads the head of #N"text. It returns where the text starts, or 0 if there is no such head.
func (w *window) counted(i int) (text, n int) {
	if w.at(i) != '#' || !digit(w.at(i+1)) {
		return 0, 0
	}
	for i++; digit(w.at(i)); i++ {
		n = min(n*10+w.at(i)-'0', MaxSize)
	}
	if w.at(i) != '"' {
		return 0, 0
	}
	return i + 1, n
}

var errMiscounted = errors.New(`it is cut off, or a string written as #N" is not N bytes long`)

func (w *window) countedEnd(text, n int) (int, error) {
	if w.at(text+n) == end {
		return text, errMiscounted
	}
	if w.endsValue(text + n) {
		return text + n, nil
	}
	// A log that has been saved with CRLF has one byte more for each line of the text.
	i := text
	for left := min(n, chunk); left > 0; left-- {
		if w.at(i) == '\r' && w.at(i+1) == '\n' {
			i++
		}
		i++
	}
	if n <= chunk && w.endsValue(i) {
		return i, nil
	}
	return text, errMiscounted
}

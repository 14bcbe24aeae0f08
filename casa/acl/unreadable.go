package acl

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"
)

// What lies between messages is passed over. So text that hides messages has to be noticed, or they would be lost
// without a word. It is only reported: no encoding is guessed.

var (
	errWide       = errors.New("the text stops being readable: it has NUL bytes, as when UTF-16 is appended to a log")
	errNarrow     = errors.New("the text stops being readable: it is not UTF-16, as the start of the log is")
	errCompressed = errors.New("the text stops being readable: compressed data follows")
)

// unreadable reports a place where the text cannot be decoded, and no other until a message has been read.
func (r *Reader) unreadable(start int) (Message, int, error) {
	var err error
	switch {
	case r.lost:
	case r.wide(start):
		err = errWide
	case r.narrow(start):
		err = errNarrow
	case r.has(start, "\x1f\x8b\x08"):
		err = errCompressed
	}
	if err == nil {
		return Message{}, 0, errNoMessage
	}
	r.lost = true
	return Message{}, start, err
}

// wide reports whether characters alternate with NULs. A stray NUL, or a hole that a crash has left, hides no text.
func (w *window) wide(i int) bool {
	const characters, widest = 6, 4
	for range characters {
		from := i
		for i-from < widest-1 && w.at(i) == 0 {
			i++
		}
		if c := w.at(i); i == from || c < ' ' || c > '~' {
			return false
		}
		i++
	}
	return true
}

// narrow reports whether the characters at i are a word of a message, read two bytes at a time.
func (w *window) narrow(i int) bool {
	const size = 3 // of each such character in UTF-8
	var little, big [8]byte
	for k := 0; k < len(little); k, i = k+2, i+size {
		if !pairsASCII(w.at(i)) || w.at(i+size-1) == end {
			return false
		}
		c, _ := utf8.DecodeRune(w.buf[i : i+size])
		little[k], little[k+1] = byte(c), byte(c>>8)
		big[k], big[k+1] = byte(c>>8), byte(c)
	}
	return slices.ContainsFunc([]string{"sender", "SENDER", "erform"}, func(word string) bool {
		return bytes.Contains(little[:], []byte(word)) || bytes.Contains(big[:], []byte(word))
	})
}

// pairsASCII reports whether a byte can start the UTF-8 of a character that is two bytes of ASCII text in UTF-16.
func pairsASCII(c int) bool { return 0xE0 <= c && c <= 0xE7 }

// otherForm notes a sign of a message in a form that no parser has taken.
func (r *Reader) otherForm(i int) {
	const name = "performative"
	before := r.buf[max(0, i-len(name)-len(`\"`)):i]
	before = bytes.TrimRight(before, `"'\ `)
	named := r.buf[i] != '<' && len(before) >= len(name) && bytes.EqualFold(before[len(before)-len(name):], []byte(name))
	if r.skipped == 0 && (named || r.has(i, "<fipa-message")) {
		r.skipped = r.lineAt(i)
	}
}

// Skipped returns the first line so far that seems to hold a message, but in no form that is read; or else 0.
func (r *Reader) Skipped() int { return r.skipped }

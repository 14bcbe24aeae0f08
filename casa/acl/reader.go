package acl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sccheck/sccheck/internal/logfile"
)

var (
	errNoMessage      = errors.New("not a message")
	errCutOff         = errors.New("it is cut off: its closing bracket is missing")
	errNoPerformative = errors.New("it has no performative")
	errUnclosed       = errors.New("it is cut off: a string in it has no closing quote")
	errTooLong        = fmt.Errorf("it does not end within %d MiB, the limit for one message", MaxSize>>20)
	errTooDeep        = fmt.Errorf("its brackets nest more than %d deep, the limit for one message", MaxDepth)
)

// Reader finds the messages in a log. It holds one message at a time, and returns each as soon as its closing bracket
// has arrived.
type Reader struct {
	window
	file    string
	pos     int                 // where the search for the next message resumes
	ended   int                 // where the last message did
	params  []param             // reused from message to message
	known   map[string][]string // the agents in values that have been read, since a log repeats them
	lost    bool                // text that cannot be decoded has come since the last message
	skipped int                 // see [Reader.Skipped]

	counted        int // how far the line ends have been
	feeds, returns int

	recordEnd int     // of the JSON record that pos is in
	inner     *Reader // of one of its strings
	nesting   int     // how many readers this one is inside
	pieces    []piece // if any: where its text is from
}

// NewReader returns a reader of a log, which may be in UTF-16 if it starts with a byte order mark. The file name is
// only passed on to messages and errors.
func NewReader(filename string, log io.Reader) *Reader {
	return &Reader{window: window{src: logfile.Decode(log)}, file: filename, known: map[string][]string{}}
}

// Read returns the next message, or io.EOF after the last. An [*Error] stands for one piece of text that could not be
// read, and the next call goes on after it. Any other error is that of the underlying reader.
func (r *Reader) Read() (Message, error) {
	for r.inner != nil || r.seek() {
		if r.inner != nil {
			m, err := r.inner.Read()
			r.skipped = cmp.Or(r.skipped, r.inner.skipped)
			if err != io.EOF {
				return m, err
			}
			r.inner = nil
			continue
		}
		start := r.pos
		if r.buf[start] == '"' {
			r.enterString()
			continue
		}
		r.allow(start + MaxSize)
		m, next, err := r.parse(start)
		r.pos = max(min(next, len(r.buf)), start+1)
		if err == errNoMessage {
			continue
		}
		r.ended = r.pos
		if err == nil {
			m.File, m.Line, r.lost = r.file, r.lineAt(start), false
			return m, nil
		}
		if r.overrun {
			err = errTooLong
		}
		return Message{}, &Error{File: r.file, Line: r.lineAt(start), Reason: err.Error()}
	}
	return Message{}, cmp.Or(r.err, io.EOF)
}

// parse reads the form that starts with the byte at start. It also returns where to look for the next message.
func (r *Reader) parse(start int) (Message, int, error) {
	switch r.buf[start] {
	case '(':
		return r.message(start)
	case '{':
		return r.object(start)
	case '[':
		return r.gama(start)
	case '<':
		r.otherForm(start)
		return r.spade(start)
	case ':', '=':
		r.otherForm(start)
		return Message{}, 0, errNoMessage
	}
	return r.unreadable(start)
}

// starts marks the bytes at which parse may find something.
var starts = func() (table [256]bool) {
	for c := range table {
		table[c] = strings.IndexByte("({[<:=\x00\x1f", byte(c)) >= 0 || pairsASCII(c)
	}
	return table
}()

// seek moves to the next place to parse, or string of a record. A nested reader asks for no more text here.
func (r *Reader) seek() bool {
	for {
		r.discard()
		for ; r.pos < len(r.buf); r.pos++ {
			if c := r.buf[r.pos]; starts[c] || c == '"' && r.pos < r.recordEnd {
				return true
			}
		}
		if r.nesting > 0 || !r.fill() {
			return false
		}
	}
}

// discard drops the text that has been dealt with, once that is most of the buffer.
func (r *Reader) discard() {
	n := r.pos - maxPrefix
	if n < chunk || n < len(r.buf)/2 {
		return
	}
	r.lineAt(r.pos)
	r.buf = r.buf[:copy(r.buf, r.buf[n:])]
	r.pos -= n
	r.ended -= n
	r.counted -= n
	r.recordEnd -= n
	for i := range r.pieces {
		r.pieces[i].from -= n
	}
}

// lineAt gives the line of a place that is not before the last one asked for. A lone CR ends a line only in a log that
// has had no LF: in any other it redraws a progress bar, and grep does not count it.
func (r *Reader) lineAt(i int) int {
	if r.nesting > 0 {
		for len(r.pieces) > 1 && r.pieces[1].from <= i {
			r.pieces = r.pieces[1:]
		}
		return r.pieces[0].line
	}
	passed := r.buf[r.counted:i]
	r.counted = i
	r.feeds += bytes.Count(passed, []byte{'\n'})
	if r.feeds > 0 {
		return 1 + r.feeds
	}
	r.returns += bytes.Count(passed, []byte{'\r'})
	return 1 + r.returns
}

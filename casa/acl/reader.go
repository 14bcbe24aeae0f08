package acl

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/sccheck/sccheck/internal/logfile"
)

var (
	errNoMessage = errors.New("not a message")
	errCutOff    = errors.New("it is cut off: its closing bracket is missing")
	errUnclosed  = errors.New("it is cut off: a string in it has no closing quote")
	errTooLong   = fmt.Errorf("it does not end within %d MiB, the limit for one message", MaxSize>>20)
	errTooDeep   = fmt.Errorf("its brackets nest more than %d deep, the limit for one message", MaxDepth)
)

// Reader finds the messages in a log. It holds one message at a time, and returns each as soon as its closing bracket
// has arrived.
type Reader struct {
	window
	file    string
	pos     int // where the search for the next message resumes
	ended   int // where the last message did
	line    int // the line of buf[counted]
	counted int
	params  []param             // reused from message to message
	known   map[string][]string // the agents in values that have been read, since a log repeats them

	recordEnd int     // of the JSON record that pos is in
	inner     *Reader // of one of its strings
	nested    bool    // this reader is itself such a one
}

// NewReader returns a reader of a log, which may be in UTF-16 if it starts with a byte order mark. The file name is
// only passed on to messages and errors.
func NewReader(filename string, log io.Reader) *Reader {
	return &Reader{window: window{src: logfile.Decode(log)}, file: filename, line: 1, known: map[string][]string{}}
}

// Read returns the next message, or io.EOF after the last. An [*Error] stands for one piece of text that could not be
// read, and the next call goes on after it. Any other error is that of the underlying reader.
func (r *Reader) Read() (Message, error) {
	for r.inner != nil || r.seek() {
		if r.inner != nil {
			if m, err := r.readInner(); err != io.EOF {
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
		parse := r.message
		if r.buf[start] == '{' {
			parse = r.object
		}
		m, next, err := parse(start)
		if err == errNoMessage {
			r.pos++
			continue
		}
		r.pos = max(min(next, len(r.buf)), start+1)
		r.ended = r.pos
		if err == nil {
			m.File, m.Line = r.file, r.lineAt(start)
			return m, nil
		}
		if r.overrun {
			err = errTooLong
		}
		return Message{}, &Error{File: r.file, Line: r.lineAt(start), Reason: err.Error()}
	}
	return Message{}, r.err
}

// seek moves to the next opening bracket, or string of a record.
func (r *Reader) seek() bool {
	for {
		r.discard()
		for ; r.pos < len(r.buf); r.pos++ {
			if c := r.buf[r.pos]; c == '(' || c == '{' || c == '"' && r.pos < r.recordEnd {
				return true
			}
		}
		if !r.fill() {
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
}

func (r *Reader) lineAt(i int) int {
	r.line += bytes.Count(r.buf[r.counted:i], []byte{'\n'})
	r.counted = i
	return r.line
}

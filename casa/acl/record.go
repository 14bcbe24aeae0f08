package acl

import (
	"bytes"
	"encoding/json"
	"io"
)

// A structured logger writes a JSON record, and a message that it is given ends up escaped in one of its strings.

// enterRecord notes the extent of an object that is no message, so that its strings are decoded before they are read.
func (r *Reader) enterRecord(start, end int) {
	if !r.nested && start >= r.recordEnd && json.Valid(r.buf[start:end]) {
		r.recordEnd = end
	}
}

// enterString moves past a string of a record, and leaves a reader for it if it may hold a message.
func (r *Reader) enterString() {
	start := r.pos
	for r.pos++; r.pos < r.recordEnd && r.buf[r.pos] != '"'; r.pos++ {
		if r.buf[r.pos] == '\\' {
			r.pos++
		}
	}
	r.pos = min(r.pos+1, r.recordEnd)
	if raw := r.buf[start:r.pos]; bytes.ContainsAny(raw, "({") {
		r.lineAt(start)
		r.inner = &Reader{window: window{buf: []byte(jsonText(raw)), err: io.EOF}, file: r.file, known: r.known, nested: true}
	}
}

// readInner returns what comes next in the string, on the line of its record.
func (r *Reader) readInner() (Message, error) {
	m, err := r.inner.Read()
	if unread, ok := err.(*Error); ok {
		unread.Line = r.line
	} else if err == nil {
		m.Line = r.line
	}
	return m, err
}

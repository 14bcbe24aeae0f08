package acl

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// A structured logger writes a JSON record, and a message that it is given ends up escaped in one of its strings. A
// collector, such as Docker, writes a record for each line of output, so one message may take several.

// maxNesting bounds the records within records, as when a collector takes in a structured log.
const maxNesting = 2

// lineKey finds the key under which Docker, journald or Google Cloud keeps a line, at the end of a text.
var lineKey = regexp.MustCompile(`"(log|MESSAGE|textPayload)"\s*:\s*$`)

var streamField = regexp.MustCompile(`"stream"\s*:\s*("\w+")`)

// A piece is the text that a nested reader has from one record.
type piece struct{ from, line int }

// enterRecord notes the extent of an object that is no message, so that its strings are decoded before they are read.
func (r *Reader) enterRecord(start, end int) {
	if r.nesting < maxNesting && start >= r.recordEnd && json.Valid(r.buf[start:end]) {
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
	raw := r.buf[start:r.pos]
	if !mayOpenMessage(raw) {
		return
	}
	text := jsonText(raw)
	r.inner = &Reader{file: r.file, known: r.known, nesting: r.nesting + 1, pieces: []piece{{0, r.lineAt(start)}}}
	if key := lineKey.FindSubmatch(r.buf[max(0, start-len(`"textPayload" : `)):start]); key != nil {
		more := &continuation{outer: r, key: string(key[1])}
		if stream := streamField.FindSubmatch(r.buf[r.pos:min(r.recordEnd, r.pos+maxName)]); stream != nil {
			more.stream = string(stream[1])
		}
		text, r.inner.more = more.line(text), more
	}
	r.inner.buf = []byte(text)
}

// mayOpenMessage looks at a JSON string as it is written.
func mayOpenMessage(raw []byte) bool {
	return bytes.ContainsAny(raw, "({[<") || bytes.Contains(raw, []byte(`\u003c`))
}

// A continuation gives a nested reader the lines of the records that follow, while it is in the middle of a message.
type continuation struct {
	outer  *Reader
	key    string
	stream string // as Docker's record writes it, if it does
}

// line restores the line end. Only Docker keeps it, and leaves it out where it has split a long line.
func (c *continuation) line(text string) string {
	if c.key == "log" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// next moves past the next record if it continues this one, and appends its line unless that is of another stream.
func (c *continuation) next() bool {
	r := c.outer
	if r.pos >= r.recordEnd {
		r.discard()
	}
	from := max(r.pos, r.recordEnd)
	r.allow(from + MaxSize)
	start := r.space(from)
	if r.at(start) != '{' {
		return false
	}
	next, err := r.members(start)
	var record map[string]json.RawMessage
	var text string
	if err != nil || json.Unmarshal(r.buf[start:next], &record) != nil || json.Unmarshal(record[c.key], &text) != nil {
		return false
	}
	if c.stream != "" && string(record["stream"]) != c.stream { // standard error may cut into standard output
		if mayOpenMessage(record[c.key]) {
			return false
		}
		r.pos = next
		return true
	}
	r.inner.pieces = append(r.inner.pieces, piece{len(r.inner.buf), r.lineAt(start)})
	r.pos, r.inner.buf = next, append(r.inner.buf, c.line(text)...)
	return true
}

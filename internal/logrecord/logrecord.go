// Package logrecord finds the records in a log, and the values at given paths in each. It reads JSON objects among any
// other text, OTLP JSON, and FIPA messages, and gives all of them as JSON objects. It knows nothing of jobs.
package logrecord

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sccheck/sccheck/internal/logfile"
)

// Record is one object of a log, or a piece of text that is none.
type Record struct {
	Line   int            // where it starts, from 1
	JSON   string         // empty if the text is no record
	Values []gjson.Result // one for each of the reader's paths; valid until the next record
	Flaw   string         // why text that began as a record could not be read
	FIPA   bool
}

// Reader reads one file.
type Reader struct {
	Paths *Paths
	// Wanted tells the records that the caller is after. Until there is one, the file may turn out to be a FIPA log.
	Wanted func(Record) bool
	Emit   func(Record)
	Live   bool // hold nothing back for sorting

	lines  lineReader
	values []gjson.Result
	isJSON bool
	recent []string // the last lines, while the format is open
	spans  []span
}

// Read emits the records of a file, in order.
func (r *Reader) Read(text logfile.Text) error {
	r.lines, r.values = newLineReader(text), make([]gjson.Result, len(r.Paths.list))
	defer r.emitSpans()
	for {
		line, err := r.lines.next()
		switch {
		case errors.Is(err, errTooLong):
			r.Emit(Record{Line: r.lines.number, Flaw: err.Error()})
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case r.isJSON:
			r.readLine(line)
		case r.readOpenLine(line):
			before := strings.NewReader(strings.Join(r.recent, ""))
			return r.readFIPA(io.MultiReader(before, r.lines.rest()), r.lines.number-len(r.recent)+1)
		}
	}
}

// readOpenLine reads a line while the format is open, and reports whether the log has turned out to be of FIPA messages.
func (r *Reader) readOpenLine(line []byte) (isFIPA bool) {
	text := string(line)
	r.recent = append(r.recent[max(0, len(r.recent)-fipaContext):], text)
	prefix := text
	if start := objectStart(line); start >= 0 {
		prefix = text[:start]
	}
	if hintsAtFIPA(prefix) && beginsFIPA(r.recent) {
		return true
	}
	r.readLine(line)
	// A container's logger puts each line of a message in a record of its own.
	return hintsAtFIPA(text[len(prefix):]) && beginsFIPA(r.recent)
}

// readLine emits the objects that start on a line, or on the line where one of those ends.
func (r *Reader) readLine(line []byte) {
	start := objectStart(line)
	if start < 0 {
		r.emitText(line)
	}
	for ; start >= 0; start = objectStart(line) {
		number := r.lines.number
		object, rest, err := r.lines.object(line[start:])
		if r.lines.number != number {
			r.recent = nil
		}
		switch {
		case errors.Is(err, errNoObject):
			r.Emit(Record{Line: number})
		case err != nil:
			r.Emit(Record{Line: number, Flaw: err.Error()})
		default:
			r.emitObject(number, object)
		}
		line = rest
	}
}

func (r *Reader) emitText(line []byte) {
	line = bytes.Trim(line, " \t\r\n[],")
	switch {
	case len(line) == 0:
	case line[0] == '{' && !json.Valid(line) && (len(line) == 1 || line[len(line)-1] == '}' || !bytes.Contains(line, []byte("}"))):
		r.Emit(Record{Line: r.lines.number, Flaw: "it is not JSON, whose names are in double quotes"})
	default:
		r.Emit(Record{Line: r.lines.number})
	}
}

// objectStart finds the first brace that a name or the end of the line follows, or gives -1.
func objectStart(line []byte) int {
	for i := 0; ; i++ {
		n := bytes.IndexByte(line[i:], '{')
		if n < 0 {
			return -1
		}
		i += n
		if after := bytes.TrimLeft(line[i+1:], " \t\r\n"); len(after) == 0 || after[0] == '"' {
			return i
		}
	}
}

func (r *Reader) emitObject(line int, object string) {
	record := r.record(line, object)
	switch {
	case r.Wanted(record):
		r.isJSON, r.recent = true, nil
	case r.readOTLP(line, object), r.readEmbeddedFIPA(line, object):
		r.recent = nil
		return
	}
	r.Emit(record)
}

func (r *Reader) record(line int, object string) Record {
	r.Paths.pick(object, r.values)
	return Record{Line: line, JSON: object, Values: r.values}
}

package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sccheck/sccheck/casa/acl"
)

// ErrTooLong means that a message passed the reader's limit. Nothing can be read after it.
var ErrTooLong = errors.New("the message is too long")

// ErrHTTP means that the other end speaks HTTP. A web page can make a browser send a message as the body of a request.
var ErrHTTP = errors.New("this port takes FIPA messages, not HTTP")

// Broken stands for text that is no message. Reading can go on after it.
type Broken struct{ Reason string }

func (b *Broken) Error() string { return b.Reason }

// A Reader cuts a stream into messages. Unlike the reader of a log, it passes over nothing in silence, and never waits
// for a byte that follows a message.
type Reader struct {
	in    *bufio.Reader
	limit int
	form  Form
	text  []byte        // of the message being read
	next  *acl.Envelope // a message that was found in the course of a broken one
}

// NewReader returns a reader of messages that have at most limit bytes each.
func NewReader(in io.Reader, limit int) *Reader {
	return &Reader{in: bufio.NewReaderSize(in, 16<<10), limit: limit}
}

// SetLimit changes the limit for the messages that follow.
func (r *Reader) SetLimit(limit int) { r.limit = limit }

// Form returns that of the text that was read last.
func (r *Reader) Form() Form { return r.form }

// Read returns the next message. Every error but a [*Broken] is the last.
func (r *Reader) Read() (acl.Envelope, error) {
	if next := r.next; next != nil {
		r.next, r.form = nil, formOf(r.text[0])
		return *next, nil
	}
	if err := r.skipBlanks(); err != nil {
		return acl.Envelope{}, err
	}
	if err := r.scan(); err != nil && err != io.EOF {
		return acl.Envelope{}, err
	}
	return parse(r.text)
}

func parse(text []byte) (acl.Envelope, error) {
	if !utf8.Valid(text) {
		return acl.Envelope{}, &Broken{"it is not UTF-8"}
	}
	e, err := acl.Parse(text)
	if err != nil {
		return acl.Envelope{}, &Broken{err.Error()}
	}
	return e, nil
}

func (r *Reader) skipBlanks() error {
	for {
		c, _, err := r.in.ReadRune()
		if err != nil {
			return err
		}
		if c > ' ' && c != '\ufeff' {
			return r.in.UnreadRune()
		}
	}
}

// take adds the next byte to the text.
func (r *Reader) take() (byte, error) {
	c, err := r.in.ReadByte()
	if err != nil {
		return 0, err
	}
	if len(r.text) == r.limit {
		return 0, ErrTooLong
	}
	r.text = append(r.text, c)
	return c, nil
}

// scan takes the text of one message, or a line that starts none.
func (r *Reader) scan() error {
	r.text = r.text[:0]
	c, err := r.take()
	r.form = formOf(c)
	switch c {
	case '(':
		return r.scanBrackets('(', ')')
	case '{':
		return r.scanBrackets('{', '}')
	}
	for err == nil && c != '\n' {
		c, err = r.take()
	}
	if line := bytes.TrimSpace(r.text); bytes.HasSuffix(line, []byte(" HTTP/1.1")) || bytes.HasSuffix(line, []byte(" HTTP/1.0")) {
		return ErrHTTP
	}
	return err
}

// scanBrackets takes the text up to the bracket that closes the first.
func (r *Reader) scanBrackets(opening, closing byte) error {
	var quoted, escaped bool
	line := 0             // where the current line starts
	mayBeAnother := false // it is not all within one string
	for depth := 1; depth > 0; {
		c, err := r.take()
		switch {
		case err != nil:
			return err
		case c == '\n':
			if line > 0 && mayBeAnother && r.findAnother(line) {
				return &Broken{"it is cut off: the next message starts before its end"}
			}
			if r.form == JSON && (quoted || line == 0 && !goesOn(r.text)) {
				return nil
			}
			line, mayBeAnother, escaped = len(r.text), !quoted, false
		case escaped:
			escaped = false
		case c == '"':
			mayBeAnother = true
			if n, counted := count(r.text); !counted || quoted || r.form == JSON {
				quoted = !quoted
			} else if err := r.takeCounted(n); err != nil {
				return err
			}
		case quoted:
			escaped = c == '\\'
		case c == opening:
			depth++
		case c == closing:
			depth--
		}
	}
	return nil
}

// goesOn reports whether a line of JSON is the first of several.
func goesOn(line []byte) bool {
	line = bytes.TrimSpace(line)
	return strings.IndexByte("{[,:", line[len(line)-1]) >= 0
}

// findAnother reports whether the last line is a whole message of its own, and if so keeps it for the next Read. So a
// client that leaves out a bracket or a quote loses only that message.
func (r *Reader) findAnother(line int) bool {
	if c := r.text[line]; c != '(' && c != '{' || bytes.HasSuffix(bytes.TrimSpace(r.text[:line]), []byte(":content")) {
		return false
	}
	e, err := parse(r.text[line:])
	if err != nil || len(e.Receivers) == 0 {
		return false
	}
	r.next, r.text = &e, r.text[line:]
	return true
}

// count reads the N of a text that ends in #N", which starts a string of N bytes.
func count(text []byte) (n int, counted bool) {
	text = text[:len(text)-1]
	head := bytes.TrimRight(text, "0123456789")
	if len(head) < 2 || head[len(head)-1] != '#' || head[len(head)-2] > ' ' && head[len(head)-2] != '(' {
		return 0, false
	}
	n, err := strconv.Atoi(string(text[len(head):]))
	return n, err == nil
}

func (r *Reader) takeCounted(n int) error {
	if n > r.limit {
		return ErrTooLong
	}
	for range n {
		if _, err := r.take(); err != nil {
			return err
		}
	}
	return nil
}

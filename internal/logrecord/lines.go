package logrecord

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// MaxSize is the most bytes in a line or a record. A batch of spans is one record, and can be large.
const MaxSize = 64 << 20

var (
	errTooLong  = fmt.Errorf("it does not end within %d MiB, the limit for one record", MaxSize>>20)
	errCutOff   = errors.New("it is cut off before its closing brace")
	errNoObject = errors.New("the brace starts no object")
)

// lineReader reads lines, and can take a few back.
type lineReader struct {
	source  *bufio.Reader
	number  int      // of the last line given
	waiting [][]byte // lines that were taken back
	failure error    // of the source
}

func newLineReader(text io.Reader) lineReader {
	return lineReader{source: bufio.NewReaderSize(text, 64<<10)}
}

// next gives a line with its end. The line is valid until the next call.
func (l *lineReader) next() ([]byte, error) {
	if len(l.waiting) > 0 {
		line := l.waiting[0]
		l.waiting = l.waiting[1:]
		l.number++
		return line, nil
	}
	if l.failure != nil {
		return nil, l.failure
	}
	var long []byte
	line, err := l.source.ReadSlice('\n')
	for ; err == bufio.ErrBufferFull; line, err = l.source.ReadSlice('\n') {
		if len(long) <= MaxSize {
			long = append(long, line...)
		}
	}
	if long != nil {
		line = append(long, line...)
	}
	l.failure = err
	if err != nil && (err != io.EOF || len(line) == 0) {
		return nil, err
	}
	l.number++
	if len(line) > MaxSize {
		return nil, errTooLong
	}
	return line, nil
}

// rest is all the text after the last line given.
func (l *lineReader) rest() io.Reader {
	return io.MultiReader(bytes.NewReader(bytes.Join(l.waiting, nil)), l.source)
}

// object reads the JSON object at the start of the text, which is the rest of the last line, and gives what follows it
// on the line where it ends.
func (l *lineReader) object(text []byte) (object string, rest []byte, err error) {
	if json.Valid(text) {
		return string(bytes.TrimSpace(text)), nil, nil
	}
	bare := len(bytes.TrimSpace(text[1:min(len(text), 80)])) == 0
	unclosed := !bytes.HasSuffix(bytes.TrimSpace(text), []byte("}"))
	c := &continuation{lines: l, unread: text, last: text}
	decoder := json.NewDecoder(c)
	var raw json.RawMessage
	err = decoder.Decode(&raw)
	if err == nil {
		unused := c.given - int(decoder.InputOffset()) + len(c.unread)
		return string(raw), c.last[len(c.last)-unused:], nil
	}
	// A line that was cut off can swallow the next as a value, and is found out on the one after.
	l.waiting = append(c.borrowed, l.waiting...)
	l.number -= len(c.borrowed)
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case bare && !c.named:
		return "", nil, errNoObject
	case errors.Is(err, errTooLong):
		return "", nil, err
	case !malformed || len(c.borrowed) > 0 || unclosed:
		return "", nil, errCutOff
	}
	return "", nil, fmt.Errorf("it is not JSON: %w", err)
}

// continuation reads the rest of one line, and then as many more as an object needs.
type continuation struct {
	lines        *lineReader
	unread, last []byte
	given        int
	borrowed     [][]byte // the last two of the further lines
	named        bool     // one of them starts with a name
}

func (c *continuation) Read(p []byte) (int, error) {
	if len(c.unread) == 0 {
		if c.given > MaxSize {
			return 0, errTooLong
		}
		line, err := c.lines.next()
		if err != nil {
			return 0, err
		}
		c.last = bytes.Clone(line)
		c.named = c.named || bytes.HasPrefix(bytes.TrimSpace(line), []byte(`"`))
		c.unread, c.borrowed = c.last, append(c.borrowed[max(0, len(c.borrowed)-1):], c.last)
	}
	n := copy(p, c.unread)
	c.unread, c.given = c.unread[n:], c.given+n
	return n, nil
}

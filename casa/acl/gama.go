package acl

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/sccheck/sccheck/casa/internal/fipa"
)

// GAMA's console shows a message with no ids, and with nothing escaped:
//
//	message[sender: a0; receivers: [b0]; performative: request; content: [go]; content]

const gamaName, gamaOpening, gamaContent, gamaClosing = "message", "[sender: ", "; content: ", "; content]"

var gamaHead = regexp.MustCompile(`^\[sender: (.*); receivers: \[?(.*?)\]?; performative: (.*)$`)

// gama reads a message from its opening bracket.
func (r *Reader) gama(start int) (Message, int, error) {
	if !bytes.HasSuffix(r.buf[:start], []byte(gamaName)) || !r.has(start, gamaOpening) {
		return Message{}, 0, errNoMessage
	}
	headEnd, whole := r.find(start, gamaContent, "\n", "\r", gamaName+gamaOpening)
	head := gamaHead.FindStringSubmatch(string(r.buf[start:headEnd]))
	switch {
	case !whole && bytes.Contains(r.buf[start:headEnd], []byte("; receivers: ")):
		return Message{}, headEnd, errCutOff
	case head == nil: // GAMA has messages that are not FIPA's
		return Message{}, 0, errNoMessage
	}
	m := Message{Sender: head[1], Performative: fipa.Normal(head[3])}
	for name := range strings.SplitSeq(head[2], ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			m.Receivers = append(m.Receivers, name)
		}
	}
	from := headEnd + len(gamaContent)
	to, next := r.gamaEnd(from)
	if next == 0 {
		return Message{}, from, errCutOff
	}
	m.Content = string(r.buf[from:to])
	return m, next, nil
}

// gamaEnd returns the end of the content and that of the message, or zeros. Without the closing words, the message
// ends at the bracket that matches its first.
func (w *window) gamaEnd(i int) (content, message int) {
	for depth := 1; ; i++ {
		switch c := w.at(i); {
		case w.has(i, gamaClosing):
			return i, i + len(gamaClosing)
		case c == end || newline(c) && message > 0 || w.has(i, gamaName+gamaOpening):
			return content, message
		case c == '[':
			depth++
		case c == ']':
			depth--
			if depth == 0 && message == 0 {
				content, message = i, i+1
			}
		}
	}
}

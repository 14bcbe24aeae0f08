// Package acl reads FIPA ACL messages out of logs. It takes the string representation (FIPA SC00070) as agent
// platforms really write it, JSON objects with the same field names, and what SPADE and GAMA print, wherever they lie
// among other output.
package acl

import (
	"fmt"
	"strconv"
	"strings"
)

// The limits on one message. Past them it is reported as an [Error], and reading goes on.
const (
	MaxSize  = 16 << 20 // bytes
	MaxDepth = 200      // levels of brackets
)

// Message holds the parameters of a FIPA message that bear on commitments. Those that are absent are empty.
type Message struct {
	File           string // the name given to [NewReader]
	Line           int    // where the message starts, counting from 1
	Performative   string // in lower case, with hyphens
	Sender         string
	Receivers      []string
	ReplyTo        []string
	Content        string
	Protocol       string
	ConversationID string
	ReplyWith      string
	InReplyTo      string
}

// String returns the message in the string representation, in a form that a [Reader] reads back exactly.
func (m Message) String() string {
	var b strings.Builder
	b.WriteString("(" + m.Performative)
	if m.Sender != "" {
		b.WriteString(" :sender " + identifier(m.Sender))
	}
	for f, agents := range [][]string{receiver: m.Receivers, replyTo: m.ReplyTo} {
		if len(agents) > 0 {
			b.WriteString(" :" + fieldNames[f] + " (set")
			for _, name := range agents {
				b.WriteString(" " + identifier(name))
			}
			b.WriteString(")")
		}
	}
	for f := content; f <= inReplyTo; f++ {
		if text := *m.text(f); text != "" {
			b.WriteString(" :" + fieldNames[f] + " " + quote(text))
		}
	}
	return b.String() + ")"
}

// Undelivered returns the agent that could not be reached, if the content is the MTS-error with which a platform
// returns a message to its sender. Otherwise it returns "".
func (m Message) Undelivered() string {
	_, rest, ok := strings.Cut(m.Content, "(MTS-error")
	if !ok {
		return ""
	}
	w := window{buf: []byte(rest), limit: len(rest)}
	names, _ := w.agent(nil, w.space(0))
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

func identifier(name string) string { return "(agent-identifier :name " + quote(name) + ")" }

// quote falls back on a counted string, as a quoted one cannot hold every text.
func quote(s string) string {
	switch {
	case strings.ContainsAny(s, `"\`):
		return "#" + strconv.Itoa(len(s)) + `"` + s
	case s == "" || s[0] == ':' || s[0] == '#' || strings.ContainsFunc(s, func(r rune) bool { return !inWord(int(r)) || r == '\u00a0' }):
		return `"` + s + `"`
	}
	return s
}

// Error stands for what seems to be a message, but is broken.
type Error struct {
	File   string
	Line   int // where the text starts
	Reason string
}

// Error returns file:line: reason.
func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Reason) }

// field is a parameter of a message.
type field uint8

const (
	receiver field = iota
	replyTo
	sender
	content
	protocol
	conversationID
	replyWith
	inReplyTo
	performative
	messageID // in JSON only
	ignored   // FIPA defines it, but it has no bearing on commitments
	foreign
)

var fieldNames = [...]string{
	"receiver", "reply-to", "sender", "content", "protocol", "conversation-id", "reply-with", "in-reply-to",
	"performative",
}

// fieldNamed ignores case, hyphens and underscores, so that conversationID and conversation_id are understood.
func fieldNamed(name []byte) field {
	var room [24]byte
	folded := room[:0]
	for _, c := range name[:min(len(name), len(room))] {
		if c != '-' && c != '_' {
			folded = append(folded, c|0x20)
		}
	}
	switch string(folded) {
	case "receiver", "receivers":
		return receiver
	case "replyto":
		return replyTo
	case "sender":
		return sender
	case "content":
		return content
	case "protocol":
		return protocol
	case "conversationid":
		return conversationID
	case "replywith":
		return replyWith
	case "inreplyto":
		return inReplyTo
	case "performative":
		return performative
	case "language", "ontology", "encoding", "replyby":
		return ignored
	}
	return foreign
}

// telling reports whether only a message would have the field. Descriptions of services have protocols too.
func (f field) telling() bool { return f < performative && f != protocol }

// text returns where a field that is plain text is kept.
func (m *Message) text(f field) *string {
	return [...]*string{
		sender: &m.Sender, content: &m.Content, protocol: &m.Protocol, conversationID: &m.ConversationID,
		replyWith: &m.ReplyWith, inReplyTo: &m.InReplyTo, performative: &m.Performative,
	}[f]
}

// setText refuses a second value, which is what two messages that have run together look like.
func (m *Message) setText(f field, value string) error {
	old := m.text(f)
	if *old != "" && *old != value && f != content && f != protocol {
		return fmt.Errorf("it has two values for %s", fieldNames[f])
	}
	*old = value
	return nil
}

func (m *Message) setAgents(f field, names []string) error {
	if f == receiver {
		m.Receivers = append(m.Receivers, names...)
		return nil
	}
	if f == replyTo {
		m.ReplyTo = append(m.ReplyTo, names...)
		return nil
	}
	for _, name := range names {
		if err := m.setText(sender, name); err != nil {
			return err
		}
	}
	return nil
}

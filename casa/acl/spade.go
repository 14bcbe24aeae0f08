package acl

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/sccheck/sccheck/casa/internal/fipa"
)

// SPADE prints a message as a tag whose metadata is a Python dictionary, and then the body, with nothing escaped:
//
//	<message to="b@x" from="a@x" thread="t1" metadata={'performative': 'request'}>
//	go
//	</message>

const spadeOpening, spadeTemplate, spadeClosing = `<message to="`, `<template to="`, "</message>"

var (
	spadeHead   = regexp.MustCompile(`^<\w+ to="([^"]*)" from="([^"]*)" thread="([^"]*)" metadata=\{`)
	pythonEntry = regexp.MustCompile(`'([\w-]+)': (?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")`)

	errNoClosingTag = errors.New("it is cut off: its " + spadeClosing + " is missing")
)

func (r *Reader) spade(start int) (Message, int, error) {
	template := r.has(start, spadeTemplate)
	if !template && !r.has(start, spadeOpening) {
		return Message{}, 0, errNoMessage
	}
	headEnd, closed := r.find(start+1, "}>", "\n", "\r", spadeOpening, spadeTemplate)
	head := spadeHead.FindSubmatch(r.buf[start:headEnd])
	switch {
	case head == nil:
		return Message{}, 0, errNoMessage
	case template: // a pattern for messages, which was never sent
		return Message{}, headEnd, errNoMessage
	case !closed:
		return Message{}, headEnd, errNoClosingTag
	}
	var m Message
	for _, entry := range pythonEntry.FindAllSubmatch(r.buf[start+len(head[0]):headEnd], -1) {
		if f := fieldNamed(entry[1]); f > content && f <= performative {
			*m.text(f) = string(entry[2]) + string(entry[3])
		} else if f == replyTo {
			m.ReplyTo = []string{bareJID(string(entry[2]) + string(entry[3]))}
		}
	}
	if to := bareJID(pythonText(head[1])); to != "" {
		m.Receivers = []string{to}
	}
	m.Sender, m.ConversationID = bareJID(pythonText(head[2])), cmp.Or(m.ConversationID, pythonText(head[3]))

	r.findPrefix(start, r.ended)
	body := headEnd + len("}>")
	bodyEnd, closed := r.find(body, spadeClosing, spadeOpening)
	if !closed {
		return Message{}, body, errNoClosingTag
	}
	m.Performative, m.Content = fipa.Normal(m.Performative), r.unprefixed(body, bodyEnd)
	switch {
	case m.Performative != "":
		return m, bodyEnd + len(spadeClosing), nil
	case strings.Contains(m.Content, `"performative"`) || r.startsMessage(r.space(body)): // the tag is only an envelope
		return Message{}, body, errNoMessage
	}
	return Message{}, bodyEnd, errNoPerformative
}

func pythonText(printed []byte) string {
	if bytes.Equal(printed, []byte("None")) {
		return ""
	}
	return string(printed)
}

// bareJID drops the resource, which a server adds to a sender's address and not to a receiver's.
func bareJID(address string) string {
	bare, _, _ := strings.Cut(address, "/")
	return bare
}

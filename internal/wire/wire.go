// Package wire is what an area and its agents send each other: FIPA messages on a stream, and the words and parameters
// to which an area gives a meaning.
package wire

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
)

// Coordinator is the name of each area's local area coordinator.
const Coordinator = "lac"

// MaxMessage is the most bytes that an agent may send as one message.
const MaxMessage = 1 << 20

// The environment of a program that the coordinator starts.
const (
	EnvAddress = "SCCHECK_ADDRESS" // where to connect
	EnvAgent   = "SCCHECK_AGENT"   // as whom
	EnvSecret  = "SCCHECK_SECRET"  // which is also where an area finds its own
)

// The parameters that an area reads or writes. It passes none of them on from an agent.
const (
	Secret = "x-secret"  // on the first message of a connection
	NoWait = "x-no-wait" // there too: once its agent has said all, it wants no more answers
	Echo   = "x-echo"    // on a message to a domain: its sender wants a copy of the rebroadcast
	Domain = "x-domain"  // on a rebroadcast: the domain that made it
	Notice = "x-notice"  // on the area's word that it turned a message down, which makes no commitment
	Absent = "x-absent"  // on a notice: the receiver that could not be reached
	Area   = "x-area"    // between areas: the name of the one that speaks
	To     = "x-to"      // between areas: who is to get the message
)

// Reserved reports whether a parameter is one of those.
func Reserved(p acl.Parameter) bool {
	return slices.ContainsFunc([]string{Secret, NoWait, Echo, Domain, Notice, Absent, Area, To}, func(name string) bool { return strings.EqualFold(p.Name, name) })
}

// Get returns the value of a parameter, or "" if the message lacks it.
func Get(e *acl.Envelope, name string) string {
	for _, p := range e.Other {
		if strings.EqualFold(p.Name, name) {
			return p.Value
		}
	}
	return ""
}

// With returns the message with one more parameter, unless the value is empty.
func With(e acl.Envelope, name, value string) acl.Envelope {
	if value != "" {
		e.Other = append(slices.Clip(e.Other), acl.Parameter{Name: name, Value: value})
	}
	return e
}

// Fold is the same for two spellings of one agent's name.
func Fold(name string) string { return strings.ToLower(name) }

// Same reports whether two names mean one agent.
func Same(a, b string) bool { return a == b || Fold(a) == Fold(b) }

// The contents of the requests that a domain answers.
const (
	Join     = "join"
	Withdraw = "withdraw"
	Members  = "members"
)

// Command reads the content of a request as a verb, in lower case, and its argument. It takes "resolve bob",
// "(resolve bob)" and "resolve(bob)" alike.
func Command(content string) (verb, argument string) {
	verb = unbracket(content)
	if end := strings.IndexFunc(verb, func(r rune) bool { return r == '(' || unicode.IsSpace(r) }); end > 0 {
		verb, argument = verb[:end], unbracket(verb[end:])
	}
	if names := SplitNames(argument); len(names) == 1 {
		argument = names[0]
	}
	return strings.ToLower(verb), argument
}

func unbracket(text string) string {
	text = strings.TrimSpace(text)
	for strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		text = strings.TrimSpace(text[1 : len(text)-1])
	}
	return text
}

// IsRequest reports whether a message is a request, or has a performative below that.
func IsRequest(p *casa.Policies, m *acl.Message) bool {
	return m.Performative == "request" || p.Performatives().Subsumes("request", m.Performative)
}

// DomainRequest returns [Join], [Withdraw] or [Members] for a message that requests one of them, and otherwise "".
func DomainRequest(p *casa.Policies, m *acl.Message) string {
	if !IsRequest(p, m) {
		return ""
	}
	if verb, argument := Command(m.Content); argument == "" && slices.Contains([]string{Join, Withdraw, Members}, verb) {
		return verb
	}
	return ""
}

// JoinNames writes a list with spaces between its names. A name that has a space or a quote is quoted.
func JoinNames(names []string) string {
	words := slices.Clone(names)
	for i, name := range names {
		if strings.ContainsFunc(name, func(r rune) bool { return r == '"' || unicode.IsSpace(r) }) {
			words[i] = strconv.Quote(name)
		}
	}
	return strings.Join(words, " ")
}

// SplitNames reads what [JoinNames] writes.
func SplitNames(list string) (names []string) {
	for list = strings.TrimSpace(list); list != ""; list = strings.TrimSpace(list) {
		word, _, _ := strings.Cut(list, " ")
		name := word
		if quoted, err := strconv.QuotedPrefix(list); err == nil && list[0] == '"' {
			word = quoted
			name, _ = strconv.Unquote(quoted) // it has been found valid
		}
		names, list = append(names, name), list[len(word):]
	}
	return names
}

// A Form is one of the two ways to write a message.
type Form uint8

// The forms.
const (
	JSON   Form = iota
	String      // FIPA SC00070
)

func formOf(first byte) Form {
	if first == '(' {
		return String
	}
	return JSON
}

// Encode writes a message, and a line end.
func (f Form) Encode(e *acl.Envelope) []byte {
	if f == String {
		return []byte(e.String() + "\n")
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	// Neither texts, nor JSON that has been read, nor a buffer can fail.
	head := fields{e.Performative, e.Sender, e.Receivers, e.ReplyTo, e.Content, e.Protocol, e.ConversationID, e.ReplyWith, e.InReplyTo}
	others := e.Other
	if e.JSONContent {
		head.Content, others = "", append([]acl.Parameter{{Name: "content", Value: e.Content, JSON: true}}, others...)
	}
	_ = encoder.Encode(head)
	for _, p := range others {
		b.Truncate(b.Len() - len("}\n"))
		brace := b.Len()
		if p.JSON {
			_ = encoder.Encode(map[string]json.RawMessage{p.Name: []byte(p.Value)})
		} else {
			_ = encoder.Encode(map[string]string{p.Name: p.Value})
		}
		b.Bytes()[brace] = ',' // the two objects become one
	}
	return b.Bytes()
}

type fields struct {
	Performative   string   `json:"performative"`
	Sender         string   `json:"sender,omitempty"`
	Receivers      []string `json:"receiver,omitempty"`
	ReplyTo        []string `json:"reply-to,omitempty"`
	Content        string   `json:"content,omitempty"`
	Protocol       string   `json:"protocol,omitempty"`
	ConversationID string   `json:"conversation-id,omitempty"`
	ReplyWith      string   `json:"reply-with,omitempty"`
	InReplyTo      string   `json:"in-reply-to,omitempty"`
}

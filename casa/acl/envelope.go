package acl

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
)

// An Envelope is a message with all of its parameters, for a program that passes it on.
type Envelope struct {
	Message
	Other []Parameter // those that Message has no field for, such as language and ontology

	JSONContent bool // the content came as a JSON value other than a string, and is the compact text of that
}

// A Parameter is a name, without its colon, and a value, without its quoting.
type Parameter struct {
	Name, Value string
	JSON        bool // the value came as a JSON value other than a string, and is the compact text of that
}

var errNotOneMessage = errors.New("it is not one message: an ACL string, or a JSON object with a performative")

// Parse reads a text that is one message and nothing else, as a string or as a JSON object.
func Parse(text []byte) (Envelope, error) {
	text = bytes.TrimSpace(text)
	r := &Reader{window: window{buf: text, err: io.EOF}, known: map[string][]string{}, nesting: maxNesting}
	r.allow(len(text) + 1)
	parse, others := r.message, r.otherParameters
	switch r.at(0) {
	case '(':
	case '{':
		parse, others = r.object, r.otherMembers
	default:
		return Envelope{}, errNotOneMessage
	}
	m, next, err := parse(0)
	if err == errNoMessage || err == nil && next != len(text) {
		err = errNotOneMessage
	}
	if err != nil {
		return Envelope{}, err
	}
	e := Envelope{Message: m}
	for _, p := range r.params {
		if p.field == content && text[0] == '{' {
			e.Content, e.JSONContent = jsonValue(bytes.TrimSpace(text[p.from:p.to]))
		}
	}
	// A name that either form takes for a field would change the message when it is written in that form.
	e.Other = slices.DeleteFunc(others(), func(p Parameter) bool { return isField(p.Name) })
	return e, nil
}

// jsonValue is jsonText, except that a value other than a string or null is made compact, and said to be JSON.
func jsonValue(raw []byte) (text string, isJSON bool) {
	if raw[0] == '"' || raw[0] == 'n' {
		return jsonText(raw), false
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, raw) // the object has been found valid
	return compact.String(), true
}

func isField(name string) bool {
	return fieldNamed([]byte(name)) < ignored || memberNamed([]byte(name)) < ignored
}

// otherParameters lists the parameters of a sound message in the string representation that are not fields.
func (r *Reader) otherParameters() (others []Parameter) {
	for i := r.opening(0).next; r.at(i) == ':'; {
		nameEnd := r.name(i + 1)
		from := r.space(nameEnd)
		f, _ := r.keyword(i)
		to, err := r.valueOf(f, from)
		if err != nil {
			break
		}
		if f >= ignored {
			others = append(others, Parameter{Name: string(r.buf[i+1 : nameEnd]), Value: r.text(from, to)})
		}
		i = r.space(to)
	}
	return others
}

// otherMembers does the same for a JSON object, in the order of their names.
func (r *Reader) otherMembers() (others []Parameter) {
	if bytes.Count(r.buf, []byte{':'}) == len(r.params) {
		return nil // every member is a field
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal(r.buf, &members) // the object has been found valid
	maps.DeleteFunc(members, func(name string, _ json.RawMessage) bool { return isField(name) })
	for _, name := range slices.Sorted(maps.Keys(members)) {
		value, isJSON := jsonValue(members[name])
		others = append(others, Parameter{name, value, isJSON})
	}
	return others
}

// String returns the message in the string representation, less any parameter whose name that cannot hold.
func (e Envelope) String() string {
	others := e.Other
	if e.Content != "" {
		others, e.Content = append([]Parameter{{Name: "content", Value: e.Content}}, others...), ""
	}
	var b strings.Builder
	b.WriteString(strings.TrimSuffix(e.Message.String(), ")"))
	for _, p := range others {
		if w := (window{buf: []byte(p.Name), limit: len(p.Name)}); p.Name != "" && w.name(0) == len(p.Name) {
			b.WriteString(" :" + p.Name + " " + quoteByEscapes(p.Value))
		}
	}
	return b.String() + ")"
}

// quoteByEscapes prefers \" to a counted string, which few clients can read. It cannot where the text has a backslash,
// or where a colon after its last quote might be taken for the next parameter.
func quoteByEscapes(s string) string {
	last := strings.LastIndexByte(s, '"')
	if last < 0 || strings.Contains(s, `\`) || strings.Contains(s[last:], ":") {
		return quote(s)
	}
	return `"` + strings.ReplaceAll(s, `"`, `\"`) + `"`
}

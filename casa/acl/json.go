package acl

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/sccheck/sccheck/casa/internal/fipa"
)

var errBrokenObject = errors.New("it is cut off, or is not valid JSON")

// object reads a JSON object. Programs log other objects too, so it is a message only if its fields say so.
func (r *Reader) object(start int) (Message, int, error) {
	r.prefix = r.prefix[:0]
	if c := r.at(r.space(start + 1)); c != '"' && c != '\'' {
		return Message{}, 0, errNoMessage
	}
	next, err := r.members(start)
	var has [foreign]bool
	for _, p := range r.params {
		has[p.field] = true
	}
	addressed := has[sender] && has[receiver]
	switch {
	case has[performative]:
	case err != nil && (has[sender] || has[receiver]): // one that is cut off may have lost its performative
	case err != nil:
		return Message{}, 0, errNoMessage
	case !addressed || bytes.Contains(r.buf[start:next], []byte(`"performative"`)): // the latter is an envelope
		r.enterRecord(start, next)
		return Message{}, 0, errNoMessage
	}
	if err == nil && !json.Valid(r.buf[start:next]) {
		err = fmt.Errorf("it is not valid JSON: %w", json.Unmarshal(r.buf[start:next], new(json.RawMessage)))
	}
	if err != nil { // the lines after its first may be other messages
		if line := bytes.IndexAny(r.buf[start:min(next, len(r.buf))], "\r\n"); line >= 0 {
			next = start + line
		}
		return Message{}, next, err
	}
	var m Message
	var id string
	for k := 0; k < len(r.params) && err == nil; k++ {
		p := r.params[k]
		if raw := bytes.TrimSpace(r.buf[p.from:p.to]); p.field == messageID {
			id = jsonText(raw)
		} else {
			err = m.setJSON(p.field, raw)
		}
	}
	m.ReplyWith = cmp.Or(m.ReplyWith, id)
	m.Performative = fipa.Normal(m.Performative)
	if err == nil && m.Performative == "" {
		err = errNoPerformative
	}
	return m, next, err
}

// members finds the end of an object and the members that are fields of a message. It does not check the syntax.
func (r *Reader) members(start int) (int, error) {
	r.params = r.params[:0]
	depth, key, inField := 0, start, false
	last, firstLine := 0, true
	for i := start; ; i++ {
		c := r.at(i)
		firstLine = firstLine && !newline(c)
		if blank(c) {
			continue
		}
		if depth == 1 && (c == ',' || c == '}' || c == ']') {
			if inField {
				r.params[len(r.params)-1].to = i
			}
			key, inField = i, false
		}
		switch c {
		case end:
			return i, errBrokenObject
		case '"':
			for i++; r.at(i) != '"'; i++ {
				if r.at(i) == '\\' && !newline(r.at(i+1)) {
					i++
				}
				if c := r.at(i); c == end || newline(c) {
					return i, errUnclosed
				}
			}
		case ':':
			if depth != 1 || inField || i-key > maxName {
				break
			}
			if f := memberNamed(bytes.Trim(r.buf[key+1:i], "\"' \t\r\n")); f <= messageID {
				r.params, inField = append(r.params, param{f, i + 1, i + 1}), true
			}
		case '{', '[':
			if depth > 0 && last != ':' && last != ',' && last != '[' {
				return i, errBrokenObject
			}
			depth++
			if depth > MaxDepth {
				return i, errTooDeep
			}
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1, nil
			}
		default:
			if !firstLine && !strings.ContainsRune(",0123456789+-.Etruefalsn", rune(c)) {
				return i, errBrokenObject
			}
		}
		last = c
	}
}

// memberNamed also knows the names that JSON dialects with no reply-with give to what in-reply-to refers to.
func memberNamed(name []byte) field {
	f := fieldNamed(name)
	if f == foreign && idName.Match(name) {
		return messageID
	}
	return f
}

var idName = regexp.MustCompile(`^(?i:(message|msg)[-_]?)?(?i:id)$`)

func (m *Message) setJSON(f field, raw []byte) error {
	if f > sender {
		return m.setText(f, jsonText(raw))
	}
	items := []json.RawMessage{raw}
	if raw[0] == '[' {
		items = nil
		if err := json.Unmarshal(raw, &items); err != nil {
			return err
		}
	}
	var names []string
	for _, item := range items {
		if item[0] == '{' || item[0] == '[' {
			var id struct{ Name json.RawMessage }
			if json.Unmarshal(item, &id) != nil || id.Name == nil {
				return fmt.Errorf("an agent of its %s has no name", fieldNames[f])
			}
			item = id.Name
		}
		if name := jsonText(item); name != "" {
			names = append(names, name)
		}
	}
	return m.setAgents(f, names)
}

// jsonText returns what a valid string says, nothing for null, and any other value as it is written.
func jsonText(raw []byte) string {
	switch {
	case raw[0] == 'n':
		return ""
	case raw[0] != '"':
		return string(raw)
	case bytes.IndexByte(raw, '\\') < 0:
		return string(raw[1 : len(raw)-1])
	}
	var s string
	_ = json.Unmarshal(raw, &s) // the whole object has been found valid
	return s
}

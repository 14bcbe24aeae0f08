package acl

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/sccheck/sccheck/casa/internal/fipa"
)

// maxEmbedded bounds the messages in unquoted content. More mean that a bracket is missing, and the bound keeps the
// cost of finding that out linear.
const maxEmbedded = 32

// The bounds on Reader.known.
const maxKnown, maxKnownSize = 4096, 512

// param is a parameter whose value has been found but not copied.
type param struct {
	field    field
	from, to int
}

// opening is the start of a bracketed expression, as far as it tells whether a message follows.
type opening struct {
	from, to int  // of the name
	next     int  // the first thing after the name
	possible bool // a name and a parameter
	certain  bool
}

func (w *window) opening(i int) opening {
	from := w.space(i + 1)
	if w.at(from) == ':' { // CASA writes ( :request
		from++
	}
	to := w.name(from)
	if to == from {
		return opening{}
	}
	o := opening{from: from, to: to, next: w.space(to)}
	f, isKeyword := w.keyword(o.next)
	o.possible = isKeyword && (o.next > to || f < foreign)
	if !fipa.Standard(w.buf[from:to]) {
		o.certain = o.possible && f.telling()
		return o
	}
	// Prose such as "(request failed)" goes on along its line. A logger may have escaped the line end, as \n or #012.
	c := w.at(o.next)
	o.certain = o.possible || w.breaksLine(to, o.next) || c == end || c == '\\' || c == '#' && o.next == to && w.at(to+1) == '0' || c == ':' && o.next > to
	return o
}

func (w *window) startsMessage(i int) bool { return w.at(i) == '(' && w.opening(i).certain }

// message reads the string representation.
func (r *Reader) message(start int) (Message, int, error) {
	r.findPrefix(start, r.ended)
	o := r.opening(start)
	if !o.certain && !(o.possible && r.addressed(o.next)) {
		return Message{}, 0, errNoMessage
	}
	next, err := r.parameters(o.next)
	m := Message{Performative: fipa.Normal(string(r.buf[o.from:o.to]))}
	for k := 0; k < len(r.params) && err == nil; k++ {
		err = r.set(&m, r.params[k])
	}
	return m, next, err
}

// addressed reports whether the parameters at i soon have a sender or a receiver. Looking further would be quadratic.
func (r *Reader) addressed(i int) bool {
	const soon = 1 << 10
	defer r.allow(r.limit)
	r.allow(i + soon)
	_, _ = r.parameters(i) // those before an error count
	return slices.ContainsFunc(r.params, func(p param) bool { return p.field == sender || p.field == receiver })
}

// parameters finds the parameters up to the closing bracket. After an error it returns the first place at which
// another message could have been taken for a part of this one.
func (r *Reader) parameters(i int) (int, error) {
	r.params = r.params[:0]
	resume := i
	for ; ; i = r.space(i) {
		for r.at(i) >= 0x80 { // stray bytes
			i = r.space(i + 1)
		}
		if r.at(i) == ')' {
			return i + 1, nil
		}
		f, ok := r.keyword(i)
		if !ok {
			return resume, r.unexpected(i)
		}
		for c := r.at(i); inWord(c) && c != '"' && !r.noBreakSpace(i); c = r.at(i) {
			i++
		}
		from := r.space(i)
		to, err := r.valueOf(f, from)
		if f < performative {
			r.params = append(r.params, param{f, from, to})
		}
		if err != nil {
			return from, err
		}
		i, resume = to, to
		if to > from && (r.buf[from] == '{' || r.startsMessage(from)) {
			resume = from
		}
	}
}

func (w *window) unexpected(i int) error {
	if w.at(i) == end || w.startsMessage(i) {
		return errCutOff
	}
	found := w.buf[i:min(max(w.word(i), i+1), i+24)]
	return fmt.Errorf("it is cut off or broken: %q stands where a :parameter or the closing bracket should", found)
}

// value returns the end of a parameter's value. Unquoted, it runs on along its line up to the next parameter.
func (w *window) value(from int) (int, error) {
	if w.at(from) == '"' {
		return w.quoted(from)
	}
	if text, n := w.counted(from); text > 0 {
		return w.countedEnd(text, n)
	}
	to := from
	for i := from; ; i = w.space(to) {
		_, isKeyword := w.keyword(i)
		if c := w.at(i); isKeyword || c == ')' || c == end || i > from && (w.breaksLine(to, i) || w.startsMessage(i) || w.strayEnd(to, i)) {
			return to, nil
		}
		var err error
		if to, err = w.expression(i); err != nil {
			return from, err
		}
	}
}

// valueOf is value for a given field. A value such as :x is told from the next parameter by having no value itself.
func (w *window) valueOf(f field, from int) (int, error) {
	if next, isKeyword := w.keyword(from); f < performative && isKeyword && next == foreign && w.endsValue(w.word(from)) {
		return w.word(from), nil
	}
	return w.value(from)
}

// strayEnd reports whether only stray bytes, the first at i, lie between a value that ends at to and what follows it.
func (w *window) strayEnd(to, i int) bool {
	if w.at(i) < utf8.RuneSelf {
		return false
	}
	wordEnd := w.word(i)
	return !utf8.Valid(w.buf[i:wordEnd]) && w.endsValue(to)
}

// expression returns the end of a word, a string or a bracketed list.
func (w *window) expression(i int) (int, error) {
	depth, embedded := 0, 0
	for {
		switch w.at(i) {
		case end:
			return i, errCutOff
		case '(':
			if depth > 0 && w.startsMessage(i) {
				embedded++
				if embedded > maxEmbedded || newline(int(w.buf[i-1])) {
					return i, errCutOff
				}
			}
			depth++
			if depth >= MaxDepth {
				return i, errTooDeep
			}
			i++
		case ')':
			depth--
			i++
		default:
			var err error
			if i, err = w.atom(i); err != nil {
				return i, err
			}
		}
		if depth <= 0 {
			return i, nil
		}
		i = w.space(i)
	}
}

// atom returns the end of a word or a string within brackets.
func (w *window) atom(i int) (int, error) {
	if text, n := w.counted(i); text > 0 {
		if w.at(text+n-1) == end {
			return i, errCutOff
		}
		return text + n, nil
	}
	if w.at(i) != '"' {
		return w.word(i), nil
	}
	for {
		i = w.nextQuote(i + 1)
		if w.at(i) == end {
			return i, errUnclosed
		}
		if w.buf[i-1] != '\\' {
			return i + 1, nil
		}
	}
}

func (r *Reader) set(m *Message, p param) error {
	if p.field > sender {
		return m.setText(p.field, r.text(p.from, p.to))
	}
	value := r.buf[p.from:p.to]
	names, ok := r.known[string(value)]
	if !ok {
		for i := p.from; i < p.to; i = r.space(i) {
			names, i = r.agent(names, i)
			if i < 0 {
				return fmt.Errorf("an agent of its %s has no name", fieldNames[p.field])
			}
		}
		if len(r.known) == maxKnown {
			clear(r.known)
		}
		if len(value) <= maxKnownSize && len(r.prefix) == 0 {
			r.known[string(value)] = names
		}
	}
	return m.setAgents(p.field, names)
}

// text returns a value without its quoting.
func (w *window) text(from, to int) string {
	if text, _ := w.counted(from); text > 0 {
		return string(w.buf[text:to])
	}
	raw := w.buf[from:to]
	if len(raw) < 2 || raw[0] != '"' {
		return string(raw)
	}
	raw = raw[1 : len(raw)-1]
	if bytes.IndexByte(raw, '\\') >= 0 {
		raw = bytes.ReplaceAll(raw, []byte(`\"`), []byte(`"`))
	}
	return string(raw)
}

// agent appends the names in a bare name, an agent-identifier or a set of those. It returns their end, or -1.
func (w *window) agent(names []string, i int) ([]string, int) {
	to, err := w.expression(i)
	if err != nil || w.at(i) == ')' {
		return names, -1
	}
	if w.at(i) != '(' {
		if name := w.text(i, to); name != "" {
			names = append(names, name)
		}
		return names, to
	}
	i = w.space(i + 1)
	headEnd := w.word(i)
	head, next := w.buf[i:headEnd], w.space(headEnd)
	if w.at(next) == ':' || bytes.EqualFold(head, []byte("agent-identifier")) {
		return w.identifier(names, next, to)
	}
	if bytes.EqualFold(head, []byte("set")) || bytes.EqualFold(head, []byte("sequence")) {
		i = next
	}
	for ; i < to-1; i = w.space(i) {
		names, i = w.agent(names, i)
		if i < 0 {
			return names, -1
		}
	}
	return names, to
}

// identifier finds :name among the slots of an agent-identifier, and not in those of its resolvers.
func (w *window) identifier(names []string, i, to int) ([]string, int) {
	for i < to-1 {
		slotEnd, _ := w.expression(i)
		isName := bytes.EqualFold(w.buf[i:slotEnd], []byte(":name"))
		i = w.space(slotEnd)
		if c := w.at(i); isName && inWord(c) && c != ':' {
			nameEnd, _ := w.atom(i)
			return append(names, w.text(i, nameEnd)), to
		}
	}
	return names, -1
}

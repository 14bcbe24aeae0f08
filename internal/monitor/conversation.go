package monitor

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/job"
)

// mostAgents is the most that can appear in one conversation.
const mostAgents = 256

// conversation is the records that have one id. There can be very many conversations, so it is kept small.
type conversation struct {
	id      string
	names   []name
	entries []entry
	start   int64 // the time of its first record
	ticks   int64 // since then

	at     *node // after the entries that are done; nil if they have to be followed from the start
	done   int32
	recast bool  // an agent has appeared since the names got their numbers
	stop   *stop // the first record that could not become an entry
}

// name is an agent or an opaque id, as the log calls it.
type name struct {
	text  string
	group int32 // an agent's role, or for an id -1 minus the number of its range
	value int32 // in the job
}

// entry is one message of a conversation.
type entry struct {
	place
	shape int32
	ticks uint32 // since the entry before
}

// place is a line, shifted left by fileBits, and the number of its file. Zero is no place.
type place int64

const fileBits = 24

// shape is a message whose agents are given by their positions among a conversation's names.
type shape struct {
	message  *job.Message
	from, to int // or unnamed
	values   []int
}

// mentions reports whether the agent at a position has a part in the message.
func (s shape) mentions(position int) bool {
	for i, value := range s.values {
		if value == position && s.message.With[i].Domain.Kind == expr.Agents {
			return true
		}
	}
	return s.from == position || s.to == position
}

// unnamed stands for the only agent of a role, where the record leaves it out.
const unnamed = -1

// stop is why a conversation cannot be followed past some record, whatever state it is in.
type stop struct {
	place
	verdict Verdict
	cause   string
}

// deviation is a record that no run of the job can have.
type deviation struct{ error }

func deviationf(format string, args ...any) error { return deviation{fmt.Errorf(format, args...)} }

// limitError says that a conversation is past a limit.
type limitError struct{ error }

// add appends a record, or says why it cannot be.
func (m *Monitor) add(c *conversation, r *record, at place) error {
	s := shape{message: r.message, values: m.scratch.values[:0]}
	var fromErr, toErr error
	s.from, fromErr = m.party(c, r.from, r.message.From, missingError{"the sender", "from", m.mapping.paths.At(m.mapping.from)})
	s.to, toErr = m.party(c, r.to, r.message.To, missingError{"the addressee", "to", m.mapping.paths.At(m.mapping.to)})
	if err := cmp.Or(r.flaw, fromErr, toErr); err != nil || c.stop != nil {
		return err
	}
	for i, field := range r.message.With {
		value, err := m.value(c, field, r.fields[i])
		if err != nil {
			return err
		}
		s.values = append(s.values, value)
	}
	m.scratch.values = s.values

	e := entry{place: at, shape: m.intern(s)}
	if len(c.entries) == 0 {
		c.start, c.entries = r.nanos, make([]entry, 0, 4)
	}
	if tick := int64(m.job.Log.Tick); tick > 0 {
		ticks := max(c.ticks, (r.nanos-c.start)/tick) // clocks that disagree do not turn time back
		e.ticks, c.ticks = uint32(min(ticks-c.ticks, math.MaxUint32)), ticks
	}
	c.entries = append(c.entries, e)
	return nil
}

func (m *Monitor) intern(s shape) int32 {
	key := appendNumbers(append(m.scratch.key[:0], s.message.Name...), 0, s.from, s.to)
	key = appendNumbers(key, s.values...)
	m.scratch.key = key
	number, known := m.shapeNumbers[string(key)]
	if !known {
		s.values = slices.Clone(s.values)
		number = int32(len(m.shapes))
		m.shapeNumbers[string(key)], m.shapes = number, append(m.shapes, s)
	}
	return number
}

func appendNumbers(key []byte, numbers ...int) []byte {
	for _, n := range numbers {
		key = binary.AppendVarint(key, int64(n))
	}
	return key
}

// party finds the sender or the addressee among the names.
func (m *Monitor) party(c *conversation, text string, role *job.Role, missing missingError) (int, error) {
	group := slices.Index(m.job.Roles, role)
	switch {
	case text != "":
		return m.agent(c, text, group)
	case role.Count > 1 || c.count(group) > 1:
		return 0, new(missing)
	}
	return unnamed, nil
}

func (c *conversation) count(group int) (n int) {
	for _, name := range c.names {
		if int(name.group) == group {
			n++
		}
	}
	return n
}

func (m *Monitor) agent(c *conversation, text string, role int) (int, error) {
	i := slices.IndexFunc(c.names, func(n name) bool { return n.group >= 0 && n.text == text })
	known, given := m.givenRoles[text]
	if i >= 0 {
		known = int(c.names[i].group)
	}
	switch {
	case (i >= 0 || given) && known != role:
		return 0, deviationf("%s has the role %s, and here it would need the role %s", quoted(text), m.job.Roles[known].Name, m.job.Roles[role].Name)
	case i >= 0:
		return i, nil
	case c.count(role) >= mostAgents:
		return 0, limitError{fmt.Errorf("it has more than %d agents of role %s, the limit", mostAgents, m.job.Roles[role].Name)}
	}
	c.learn(name{m.keep(text), int32(role), -1})
	c.recast = true
	return len(c.names) - 1, nil
}

func (c *conversation) learn(n name) {
	if c.names == nil {
		c.names = make([]name, 0, 4)
	}
	c.names = append(c.names, n)
}

// keep copies a name out of its line. The same few come again and again, so those are shared.
func (m *Monitor) keep(text string) string {
	const mostShared = 4096
	kept, known := m.texts[text]
	if !known {
		if len(m.texts) == mostShared {
			clear(m.texts)
		}
		kept = strings.Clone(text)
		m.texts[kept] = kept
	}
	return kept
}

// value gives a field's value in the job or, for an agent, its position among the names.
func (m *Monitor) value(c *conversation, field job.Field, s scalar) (int, error) {
	d := field.Domain
	switch {
	case d.Kind == expr.Agents:
		return m.agent(c, s.text, d.Role)
	case d.Kind == expr.Numbers && s.isString:
		return m.opaqueID(c, field, s.text)
	}
	if value, ok := d.Parse(s.text); ok {
		return value, nil
	}
	number, err := strconv.ParseFloat(s.text, 64)
	if err == nil && d.Kind != expr.Symbols && number == math.Trunc(number) && float64(d.Low) <= number && number <= float64(d.High) {
		return int(number), nil
	}
	return 0, deviationf("%s is outside %s, the domain of %s", s, d, field.Name)
}

// opaqueID gives an id the first value of the range that no other has. One that is known from another range keeps its
// value if it can.
func (m *Monitor) opaqueID(c *conversation, field job.Field, text string) (int, error) {
	d := field.Domain
	if !slices.Contains(m.ranges, [2]int{d.Low, d.High}) {
		m.ranges = append(m.ranges, [2]int{d.Low, d.High})
	}
	group := int32(-1 - slices.Index(m.ranges, [2]int{d.Low, d.High}))
	var taken []int
	elsewhere := -1
	for _, n := range c.names {
		switch {
		case n.group == group && n.text == text:
			return int(n.value), nil
		case n.group == group:
			taken = append(taken, int(n.value))
		case n.group < 0 && n.text == text:
			elsewhere = int(n.value)
		}
	}
	slices.Sort(taken)
	value := d.Low
	for _, t := range taken {
		if t == value {
			value++
		}
	}
	if _, inside := d.Find(elsewhere); inside && !slices.Contains(taken, elsewhere) {
		value = elsewhere
	}
	if value > d.High {
		return 0, deviationf("%s is id number %d, and %s, the domain of %s, has room for %d", quoted(text), len(taken)+1, d, field.Name, d.Size())
	}
	c.learn(name{strings.Clone(text), group, int32(value)})
	return value, nil
}

// numbers gives the agents and fields of an entry as the job has them.
func (m *Monitor) numbers(c *conversation, e entry, into []int) []int {
	s := &m.shapes[e.shape]
	number := func(position int) int {
		if position == unnamed {
			return 0
		}
		return int(c.names[position].value)
	}
	into = append(into, number(s.from), number(s.to))
	for i, value := range s.values {
		if s.message.With[i].Domain.Kind == expr.Agents {
			value = number(value)
		}
		into = append(into, value)
	}
	return into
}

// output gives an entry in the terms of one instance of the job.
func (m *Monitor) output(c *conversation, e entry, j *job.Job) follow.Output {
	message, numbers := j.Message(m.shapes[e.shape].message.Name), m.numbers(c, e, nil)
	return follow.Output{
		Name: message.Name, From: message.From.Agent(numbers[0]), To: message.To.Agent(numbers[1]), Fields: message.With, Values: numbers[2:],
	}
}

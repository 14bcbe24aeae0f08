package jobgen

import (
	"fmt"
	"slices"
	"strings"
)

type move struct {
	name     string
	by, to   *role
	tokens   []string
	deed     string
	proposes []operation
	answers  []*commitment
}

type operation struct {
	kind string
	*commitment
}

func (o operation) String() string { return o.kind + " " + o.name }

type proposal struct {
	operation
	by, to *role
}

// addMove favours moves that can follow from the earlier ones, since few others are ever enabled.
func (d *drawer) addMove() {
	m := &move{name: fmt.Sprint("m", len(d.moves)+1)}
	c, side := pick(d, d.commitments...), d.below(2)
	m.by, m.to = c.parties[side], c.parties[1-side]
	switch kind := d.below(100); {
	case len(d.moves) == 0:
		d.propose(m, "propose ", operation{"adopt", c})
	case len(d.moves) == 1 || kind < 40:
		p := d.proposed[max(d.below(len(d.proposed)), d.below(len(d.proposed)))]
		if m.by, m.to = p.to, p.by; d.chance(8) {
			m.by, m.to = p.by, p.to
		}
		d.reply(m, p.operation)
	case kind < 75:
		d.propose(m, "propose ", d.operation(c))
	case kind < 90:
		m.deed = pick(d, "fulfil ", "violate ") + c.name
	default:
		m.by = pick(d, d.roles...)
		m.to = d.other(m.by)
	}
	if len(m.tokens) > 0 && d.chance(20) {
		if op := d.operation(d.between(m)); d.chance(40) && !slices.Contains(m.answers, op.commitment) {
			d.reply(m, op)
		} else if !slices.Contains(m.proposes, op) {
			d.propose(m, "propose ", op)
		}
	}
	d.moves = append(d.moves, m)
}

func (d *drawer) operation(c *commitment) operation {
	return operation{pick(d, "adopt", "discharge"), c}
}

func (d *drawer) between(m *move) *commitment {
	return pick(d, slices.DeleteFunc(slices.Clone(d.commitments), func(c *commitment) bool {
		return c.parties != [2]*role{m.by, m.to} && c.parties != [2]*role{m.to, m.by}
	})...)
}

func (d *drawer) propose(m *move, lead string, op operation) {
	until := d.below(d.Window + 1)
	window := fmt.Sprint(until)
	if d.chance(20) {
		window = fmt.Sprintf("%d..%d", d.below(until+1), until)
	}
	m.tokens, m.proposes = append(m.tokens, fmt.Sprintf("%s%s within %s", lead, op, window)), append(m.proposes, op)
	d.proposed = append(d.proposed, proposal{op, m.by, m.to})
}

func (d *drawer) reply(m *move, op operation) {
	m.answers = append(m.answers, op.commitment)
	verb, with := pick(d, "accept", "accept", "accept", "accept", "accept", "reject", "counter"), d.operation(d.between(m))
	if verb != "counter" {
		m.tokens = append(m.tokens, fmt.Sprint(verb, " ", op))
	} else if slices.Contains(m.proposes, with) {
		m.tokens = append(m.tokens, fmt.Sprint("reject ", op))
	} else {
		d.propose(m, fmt.Sprintf("counter %s with ", op), with)
	}
}

// finish draws the rest of a move, once all moves exist for its guard to read.
func (d *drawer) finish(m *move) string {
	entries := []string{"by: " + m.by.name}
	switch {
	case m.deed != "":
		entries = append(entries, "do: "+m.deed)
	case len(m.tokens) == 0:
		entries = append(entries, "to: "+m.to.name)
	case len(m.tokens) == 1:
		entries = append(entries, "say: "+m.tokens[0])
	default:
		entries = append(entries, "say: ["+strings.Join(m.tokens, ", ")+"]")
	}
	if m.deed == "" && d.chance(25) {
		entries = append(entries, "times: "+pick(d, "1", "2", "2", "2"))
	}
	if d.chance(35) {
		s := scope{guard: m, bound: []agent{{"self", m.by}, {"peer", m.to}}}
		entries = append(entries, fmt.Sprintf("when: %q", d.condition(s, 1)))
	}
	if d.chance(50) {
		entries = append(entries, "urgency: "+pick(d, "eventual", "optional", "optional", "timely", "timely", "immediate"))
	}
	return mapping(entries)
}

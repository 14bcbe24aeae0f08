package jobgen

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
)

type move struct {
	name     string
	by, to   *role // to is nil if it has no peer
	with     []*domain
	own      *message // its own utterance, or nil
	deed     string
	on       *message
	restart  bool
	sends    []*message // by statements
	hasTimes bool
}

type message struct {
	name     string
	from, to *role
	with     []*domain
	tokens   []string
	proposes []operation
	answers  []*commitment
	entry    bool // of `messages`; otherwise it is a move's own
	handled  bool
}

func (m *move) isHandler() bool { return m.on != nil || m.restart }

// addMove favours moves that can follow from the earlier ones, since few others are ever enabled.
func (d *drawer) addMove() {
	m := &move{name: fmt.Sprint("m", len(d.moves)+1)}
	if d.State {
		d.trigger(m)
		d.effects(m)
	} else {
		d.utteranceOrDeed(m)
	}
	d.moves = append(d.moves, m)
}

// utteranceOrDeed outlines a move of a job without state.
func (d *drawer) utteranceOrDeed(m *move) {
	c, side := pick(d, d.commitments...), d.below(2)
	m.by, m.to = c.parties[side], c.parties[1-side]
	switch kind := d.below(100); {
	case len(d.moves) == 0:
		d.propose(d.utter(m), "propose ", operation{"adopt", c})
	case len(d.moves) == 1 || kind < 40:
		p := recent(d, d.proposed)
		m.by, m.to = p.to, p.by
		if d.chance(8) {
			m.by, m.to = p.by, p.to
		}
		d.reply(d.utter(m), p.operation)
	case kind < 75:
		d.propose(d.utter(m), "propose ", d.operation(c))
	case kind < 90:
		d.decide(m, c)
		return
	default:
		m.by = pick(d, d.roles...)
		m.to = d.other(m.by)
		d.utter(m)
		return
	}
	if d.chance(20) {
		d.addToken(m.own)
	}
}

// utter gives a move an utterance of its own.
func (d *drawer) utter(m *move) *message {
	m.own = &message{name: m.name, from: m.by, to: m.to, with: m.with}
	d.messages = append(d.messages, m.own)
	return m.own
}

func (d *drawer) decide(m *move, c *commitment) {
	c.deed = true
	m.deed = pick(d, "fulfil ", "violate ") + d.instance(c, &m.with)
}

// peerOf picks a role for r to deal with.
func (d *drawer) peerOf(r *role) *role {
	if len(d.roles) == 1 || d.uses.peers && r.count != 1 && d.chance(50) {
		return r
	}
	return d.other(r)
}

// trigger draws who makes a move, toward whom, and on what occasion.
func (d *drawer) trigger(m *move) {
	restarting := those(d.roles, func(r *role) bool { return r.restarts })
	unhandled := those(d.messages, func(g *message) bool { return !g.handled })
	switch {
	case len(d.moves) > 1 && len(restarting) > 0 && d.chance(30):
		m.by, m.restart = pick(d, restarting...), true
	case len(d.moves) > 0 && d.uses.handlers && d.chance(75):
		m.on = recent(d, d.messages)
		if len(unhandled) > 0 && d.chance(70) {
			m.on = pick(d, unhandled...)
		}
		m.by, m.to, m.on.handled = m.on.to, m.on.from, true
	case len(d.proposed) > 0 && d.chance(55):
		p := recent(d, d.proposed)
		m.by, m.to = p.to, p.by
	case len(d.commitments) > 0 && d.chance(65):
		c, side := pick(d, d.commitments...), d.below(2)
		m.by, m.to = c.parties[side], c.parties[1-side]
	default:
		m.by = pick(d, d.roles...)
		if d.chance(55) {
			m.to = d.peerOf(m.by)
		}
	}
}

// effects draws what a move says, does and sends. The first move always starts a conversation.
func (d *drawer) effects(m *move) {
	m.with = d.fields(pick(d, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2), d.domains)
	held := those(d.between(m.by, m.to), func(c *commitment) bool { return c.adopted || d.chance(20) })
	switch {
	case len(d.moves) > 0 && len(held) > 0 && d.chance(20):
		d.decide(m, pick(d, held...))
	case m.to != nil && d.chance(45):
		d.speak(d.utter(m))
		m.with = m.own.with
	case len(d.moves) == 0 || d.chance(55):
		d.addSend(m)
	}
	if d.chance(12) {
		d.addSend(m)
	}
}

func (d *drawer) addSend(m *move) {
	to := m.to
	if to == nil || (to.count != job.AnyCount || d.strays()) && d.chance(25) {
		to = d.peerOf(m.by)
	}
	canGive := func(o *domain) bool { return o.role == nil || d.nameable(scopeOf(m), o.role) }
	known := those(d.messages, func(g *message) bool {
		return g.entry && g.from == m.by && g.to == to && len(those(g.with, canGive)) == len(g.with)
	})
	if len(known) > 0 && d.chance(35) {
		m.sends = append(m.sends, pick(d, known...))
		return
	}
	g := &message{name: fmt.Sprint("g", len(d.messages)+1), from: m.by, to: to, entry: true}
	g.with = d.fields(pick(d, 0, 0, 1, 1, 1, 2), those(d.domains, canGive))
	d.speak(g)
	d.messages, m.sends = append(d.messages, g), append(m.sends, g)
}

func (d *drawer) messageEntries() (entries []string) {
	for _, g := range d.messages {
		if g.entry {
			keys := slices.Concat([]string{"from: " + g.from.name, "to: " + g.to.name}, withEntry(g.with), sayEntry(g))
			entries = append(entries, g.name+": "+mapping(keys))
		}
	}
	return entries
}

func (d *drawer) moveEntries() (entries []string) {
	for _, m := range d.moves {
		entries = append(entries, m.name+": "+mapping(slices.Concat(m.outline(), d.details(m))))
	}
	return entries
}

func (m *move) outline() []string {
	keys := []string{"by: " + m.by.name}
	if m.on != nil {
		keys = append(keys, "on: "+m.on.name)
	} else if m.restart {
		keys = append(keys, "on: restart")
	}
	keys = append(keys, withEntry(m.with)...)
	switch {
	case m.deed != "":
		keys = append(keys, "do: "+quotedIfNeeded(m.deed))
	case m.own != nil && len(m.own.tokens) > 0:
		keys = append(keys, sayEntry(m.own)...)
	case m.own != nil:
		keys = append(keys, "to: "+m.to.name)
	case m.to != nil && m.on == nil:
		keys = append(keys, "peer: "+m.to.name)
	}
	return keys
}

// details draws the rest of a move, once all moves exist for its guard to read.
func (d *drawer) details(m *move) (keys []string) {
	if m.deed == "" && (d.chance(25) || d.State && d.leadsTo(m, m, map[*move]bool{})) {
		times := pick(d, 1, 2, 2, 2)
		if m != d.moves[0] && d.stateful(6) {
			times = 0
		}
		keys, m.hasTimes = append(keys, "times: "+d.numeral(times)), true
	}
	if d.chance(35) && (m != d.moves[0] || !d.stateful(85)) {
		keys = append(keys, fmt.Sprintf("when: %q", d.condition(scopeOf(m), 1)))
	}
	if d.State {
		keys = append(keys, d.thenEntry(m)...)
	}
	switch {
	case m.isHandler() && d.chance(20):
		keys = append(keys, "urgency: optional")
	case !m.isHandler() && d.chance(50):
		keys = append(keys, "urgency: "+pick(d, "eventual", "optional", "optional", "timely", "timely", "immediate"))
	}
	return keys
}

// leadsTo reports whether one move can set off another, through moves that may have no limit on their times.
func (d *drawer) leadsTo(m, goal *move, seen map[*move]bool) bool {
	onlyReplies := m.own != nil && len(m.own.answers) > 0 && len(m.own.proposes)+len(m.sends) == 0
	if seen[m] || m.hasTimes || m.deed != "" || !m.isHandler() && !onlyReplies {
		return false
	}
	seen[m] = true
	for _, g := range append(slices.Clip(m.sends), m.own) {
		for _, next := range d.moves {
			if g != nil && next.follows(g) && (next == goal || d.leadsTo(next, goal, seen)) {
				return true
			}
		}
	}
	return false
}

// follows reports whether a move handles a message, or can answer it.
func (m *move) follows(g *message) bool {
	return m.on == g || m.own != nil && slices.ContainsFunc(g.proposes, func(op operation) bool {
		return slices.Contains(m.own.answers, op.commitment)
	})
}

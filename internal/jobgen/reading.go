package jobgen

import "slices"

// reading is something that an expression can read, less the agents that it is read of. It is a query, unless one of
// the last four fields is set.
type reading struct {
	function, subject string
	keys              []*domain
	holder, other     *role // other is nil for a move with no peer

	variable   *variable
	held       *held
	down       bool
	definition bool // as the holder's statements would read it
}

func (d *drawer) reading(s scope) reading {
	if state := d.stateReadings(s); len(state) > 0 && d.chance(50) {
		return pick(d, state...)
	}
	return pick(d, d.queries(s)...)
}

func (d *drawer) stateReadings(s scope) (all []reading) {
	for _, v := range d.variables {
		if s.mover == nil && v.assigned || s.mover != nil && s.mover.by == v.role && (len(d.unnamed(s, v)) == 0 || d.roams(s)) {
			all = append(all, reading{holder: v.role, variable: v}, reading{holder: v.role, variable: v})
		}
	}
	for _, h := range those(d.held(s), func(h held) bool { return !h.variable }) {
		all = append(all, reading{held: &h}, reading{held: &h})
	}
	if s.mover != nil {
		if d.State && s.mover.by == s.mover.to {
			all = append(all, reading{held: &held{text: "self", domain: agentsOf(s.mover.by)}})
		}
		return all
	}
	for _, r := range d.roles {
		if r.crashes {
			all = append(all, reading{holder: r, down: true})
		}
		if d.uses.definitions && slices.ContainsFunc(d.moves, func(m *move) bool { return m.by == r }) {
			all = append(all, reading{holder: r, definition: true})
		}
	}
	return all
}

// roams reports whether an expression may bind agents of its own.
func (d *drawer) roams(s scope) bool { return s.mover == nil || s.assert || d.strays() }

// queries is never empty, since a mover can at least ask about its own moves.
func (d *drawer) queries(s scope) []reading {
	var all []reading
	add := func(r reading, functions ...string) {
		for _, r.function = range functions {
			timeless := r.function != "age"
			if s.mover == nil && timeless || s.mover != nil && s.mover.by == r.holder && (timeless || !s.statement) {
				all = append(all, r)
			}
		}
	}
	for side := range 2 {
		for _, c := range d.commitments {
			r := reading{subject: c.name, keys: c.keys, holder: c.parties[side], other: c.parties[1-side]}
			add(r, "accepted", "accepted", "accepted", "active", "fulfilled", "violated", "cancelled", "performed", "failed")
			if d.State {
				add(r, "conditional", "active")
			}
		}
		for _, g := range d.messages {
			ends := [2]*role{g.from, g.to}
			r, f := reading{subject: g.name, holder: ends[side], other: ends[1-side]}, [...]string{"sent", "received"}[side]
			add(r, f, f, "age")
			if len(g.proposes) > 0 {
				add(r, "open", "expired", "agreed", "refused")
			}
		}
	}
	for _, m := range d.moves {
		r := reading{subject: m.name, holder: m.by, other: m.to}
		if d.State {
			add(r, "made", "made")
		}
		if d.State && m.own == nil {
			add(r, "age")
		}
	}
	if d.roams(s) {
		return all
	}
	if own := those(all, func(r reading) bool { return r.other == nil || r.other == s.mover.to }); len(own) > 0 {
		return own
	}
	return all
}

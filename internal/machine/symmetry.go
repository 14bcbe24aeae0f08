package machine

import (
	"cmp"
	"slices"
)

// orbit is a role with several agents. No expression can tell them apart, so any renumbering of them is a symmetry.
//
// Its agents are sorted by a key that sums up each one's whole row of pairs. With one such role that gives a
// canonical form. With more, a role is sorted against the order already given to the smaller ones, and regardless
// of the order of the larger: always a state that is symmetric to the first, and nearly always the same one.
type orbit struct {
	role, agents int
	watched      bool // a monitor binds the role
	strands      []strand
}

// strand is the pairs that the agents of an orbit have with one agent of another role.
type strand struct {
	first, stride      int // the pair of agent i and the other role's agent k is first + i*stride + k*otherStride
	otherRole, otherAt int // the other agent, by its place once its role is sorted
	otherStride        int
	weight             uint64
}

func (m *Machine) orbits() []orbit {
	var orbits []orbit
	for role := range m.job.Roles {
		if m.count(role) > 1 {
			watched := slices.ContainsFunc(m.monitors, func(mon *monitor) bool { return slices.Contains(mon.roles, role) })
			orbits = append(orbits, orbit{role: role, agents: m.count(role), watched: watched})
		}
	}
	slices.SortStableFunc(orbits, func(a, b orbit) int { return cmp.Compare(a.agents, b.agents) })
	for i := range orbits {
		o := &orbits[i]
		for _, l := range m.links {
			side := slices.Index(l.roles[:], o.role)
			if side < 0 {
				continue
			}
			other, strides := l.roles[1-side], [2]int{l.cols, 1}
			unsorted := slices.ContainsFunc(orbits[i:], func(o orbit) bool { return o.role == other })
			for at := range m.count(other) {
				seed := l.first + at*truth(!unsorted)
				o.strands = append(o.strands, strand{l.first, strides[side], other, at, strides[1-side], weight(seed)})
			}
		}
	}
	return orbits
}

// identity has each agent of each role in its own place.
func (m *Machine) identity() [][]int {
	order := make([][]int, len(m.job.Roles))
	for role := range order {
		for agent := range m.count(role) {
			order[role] = append(order[role], agent)
		}
	}
	return order
}

// canonical gives w.next with its agents sorted, and leaves their order in w.order.
func (w *worker) canonical() *frame {
	if len(w.symmetry) == 0 {
		return &w.next
	}
	from, to := &w.next, &w.sorted
	for i := range w.symmetry {
		w.sortAgents(&w.symmetry[i])
	}
	for _, l := range w.links {
		at, cols := l.first, w.order[l.roles[1]]
		for _, row := range w.order[l.roles[0]] {
			nodes := from.nodes[l.first+row*l.cols:]
			for _, col := range cols {
				to.nodes[at] = nodes[col]
				at++
			}
		}
	}
	for _, mon := range w.monitors {
		for i, binding := range mon.bindings {
			old := 0
			for k, place := range binding {
				order := w.order[mon.roles[k]]
				old = old*len(order) + order[place]
			}
			to.pending[mon.first+i] = from.pending[mon.first+old]
		}
	}
	to.left = from.left
	return to
}

func (w *worker) sortAgents(o *orbit) {
	order, nodes := w.order[o.role], w.next.nodes
	w.keys = slices.Grow(w.keys[:0], len(order))
	keys := w.keys[:len(order)]
	for i := range order {
		order[i], keys[i] = i, 0
	}
	for _, s := range o.strands {
		// For a role that is not sorted yet, any order gives the same sum.
		at := s.first + w.order[s.otherRole][s.otherAt]*s.otherStride
		for i := range keys {
			keys[i] += nodes[at].hash * s.weight
			at += s.stride
		}
	}
	for _, mon := range w.monitors {
		for k, role := range mon.roles {
			if role != o.role {
				continue
			}
			weight := weight(-1 - mon.first - k)
			for i, binding := range mon.bindings {
				keys[binding[k]] += weight * uint64(truth(w.next.pending[mon.first+i]))
			}
		}
	}
	sortByKeys(order, keys)
}

// findMirrors notes the pairs of each agent whose row is that of the agent before it. Swapping the two leaves w.now
// as it is, so the steps of the second lead to nothing new.
func (w *worker) findMirrors() {
	if len(w.symmetry) == 0 {
		return
	}
	clear(w.mirrored)
	for i := range w.symmetry {
		o := &w.symmetry[i]
		if o.watched && slices.Contains(w.now.pending, true) {
			continue
		}
	agents:
		for agent := 1; agent < o.agents; agent++ {
			for k := range o.strands {
				if s := &o.strands[k]; w.now.nodes[s.pair(agent)] != w.now.nodes[s.pair(agent-1)] {
					continue agents
				}
			}
			for k := range o.strands {
				w.mirrored[o.strands[k].pair(agent)] = true
			}
		}
	}
}

func (s *strand) pair(agent int) int { return s.first + agent*s.stride + s.otherAt*s.otherStride }

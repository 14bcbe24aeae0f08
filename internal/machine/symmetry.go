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
		linked := slices.ContainsFunc(m.links, func(l *link) bool { return slices.Contains(l.roles[:], role) })
		if m.count(role) > 1 && linked {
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
		order[role] = upTo(m.count(role))
	}
	return order
}

func upTo(n int) []int {
	list := private[int](n)
	for i := range list {
		list[i] = i
	}
	return list
}

// ordering says where the agents of w.next go when they are sorted.
type ordering struct {
	order             [][]int // for each role, the agent at each place
	pairAt, bindingAt []int   // likewise
	keys              []uint64
}

func (m *Machine) newOrdering() ordering {
	o := ordering{order: m.identity(), pairAt: upTo(len(m.pairs)), bindingAt: upTo(m.bindings)}
	if n := len(m.symmetry); n > 0 {
		o.keys = private[uint64](m.symmetry[n-1].agents)
	}
	return o
}

// sortAgents finds the ordering of w.next.
func (w *worker) sortAgents() {
	if len(w.symmetry) == 0 {
		return
	}
	for i := range w.symmetry {
		w.sortOrbit(&w.symmetry[i])
	}
	for _, l := range w.links {
		at, cols := w.pairAt[l.first:], w.order[l.roles[1]]
		for _, row := range w.order[l.roles[0]] {
			first := l.first + row*len(cols)
			for i, col := range cols {
				at[i] = first + col
			}
			at = at[len(cols):]
		}
	}
	for _, mon := range w.monitors {
		if len(mon.bindings) == 1 {
			continue
		}
		for i, binding := range mon.bindings {
			old := 0
			for k, place := range binding {
				order := w.order[mon.roles[k]]
				old = old*len(order) + order[place]
			}
			w.bindingAt[mon.first+i] = mon.first + old
		}
	}
}

func (w *worker) sortOrbit(o *orbit) {
	keys := w.keys[:o.agents]
	w.weighRows(o, keys)
	if o.watched {
		w.weighPending(o.role, keys)
	}
	order := w.order[o.role][:len(keys)]
	for i, key := range keys {
		k := i
		for ; k > 0 && key < keys[k-1]; k-- {
			keys[k], order[k] = keys[k-1], order[k-1]
		}
		keys[k], order[k] = key, i
	}
}

func (w *worker) weighRows(o *orbit, keys []uint64) {
	nodes := w.next.nodes
	for k := range o.strands {
		// For a role that is not sorted yet, any order gives the same sum.
		s := &o.strands[k]
		at, stride, weight := s.first+w.order[s.otherRole][s.otherAt]*s.otherStride, s.stride, s.weight
		kept := -uint64(truth(k > 0))
		for i := range keys {
			keys[i] = keys[i]&kept + nodes[at].hash*weight
			at += stride
		}
	}
}

func (w *worker) weighPending(role int, keys []uint64) {
	for _, mon := range w.monitors {
		for k, bound := range mon.roles {
			if bound != role {
				continue
			}
			weight := weight(-1 - mon.first - k)
			for i, binding := range mon.bindings {
				keys[binding[k]] += weight * uint64(truth(w.next.pending[mon.first+i]))
			}
		}
	}
}

// findMirrors notes the pairs of each agent whose row is that of the agent before it. Swapping the two leaves w.now
// as it is, so the steps of the second lead to nothing new.
func (w *worker) findMirrors() {
	if len(w.symmetry) == 0 {
		return
	}
	for i := range w.places {
		w.places[i].mirrored = false
	}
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
				w.places[o.strands[k].pair(agent)].mirrored = true
			}
		}
	}
}

func (s *strand) pair(agent int) int { return s.first + agent*s.stride + s.otherAt*s.otherStride }

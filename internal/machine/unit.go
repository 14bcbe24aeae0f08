package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/term"
)

func addPairTo(f cell.Footprint, p *ground.Pair) {
	f.Add(p.Number)
	for _, at := range p.FactFields {
		f.Add(at)
	}
}

// stepList is some of a job's steps.
type stepList struct {
	free, probes, crashes, clocks []*way
	restarts                      []*arrival
	packets                       []countedPacket
	queues                        []*ground.Channel
	pairs                         []*ground.Pair
}

func (l *stepList) add(other stepList) {
	*l = stepList{
		append(l.free, other.free...), append(l.probes, other.probes...), append(l.crashes, other.crashes...),
		append(l.clocks, other.clocks...), append(l.restarts, other.restarts...), append(l.packets, other.packets...),
		append(l.queues, other.queues...), append(l.pairs, other.pairs...),
	}
}

// unit is the least that a part can have: one way or restart, or the steps of one counted packet, queue or pair.
type unit struct {
	stepList
	home          ground.Home
	guard         *term.Term // that all its steps need
	reads, writes cell.Footprint
	glances       cell.Footprint // what only the outer guard of a way reads
	part          *part          // nil if its steps are worked out each time
}

// units lists them all, without their footprints.
func (m *Machine) units() (list []*unit) {
	addWays := func(ways []*way, steps func(one []*way) stepList) {
		for _, w := range ways {
			list = append(list, &unit{stepList: steps([]*way{w}), home: m.HomeOf(w.Agent, w.Peer), guard: w.Guard})
		}
	}
	addWays(m.everything.free, func(one []*way) stepList { return stepList{free: one} })
	addWays(m.everything.probes, func(one []*way) stepList { return stepList{probes: one} })
	addWays(m.everything.crashes, func(one []*way) stepList { return stepList{crashes: one} })
	for _, a := range m.everything.restarts {
		list = append(list, &unit{stepList: stepList{restarts: []*arrival{a}}, home: m.HomeOf(a.Agent, ground.Nobody), guard: a.Guard})
	}
	for _, ch := range m.Channels {
		for code := range ch.Counters {
			list = append(list, &unit{stepList: stepList{packets: []countedPacket{{ch, code}}}, home: m.HomeOf(ch.From, ch.To), guard: term.One})
		}
		if ch.Slots != nil {
			list = append(list, &unit{stepList: stepList{queues: []*ground.Channel{ch}}, home: m.HomeOf(ch.From, ch.To), guard: term.One})
		}
	}
	for _, p := range m.Pairs {
		list = append(list, &unit{stepList: stepList{pairs: []*ground.Pair{p}}, home: m.Homes[p.Busy], guard: term.One})
	}
	addWays(m.everything.clocks, func(one []*way) stepList { return stepList{clocks: one} })
	return list
}

func (m *Machine) newUnit() *unit {
	return &unit{reads: make(cell.Footprint, m.Lasting), writes: make(cell.Footprint, m.Lasting), glances: make(cell.Footprint, m.Lasting)}
}

// measure finds what a unit reads and writes.
func (m *Machine) measure(u *unit) {
	blank := m.newUnit()
	u.reads, u.writes, u.glances = blank.reads, blank.writes, blank.glances
	for _, w := range slices.Concat(u.free, u.probes, u.crashes, u.clocks) {
		m.addWay(u, w)
	}
	for _, a := range u.restarts {
		m.addArrival(u, a)
	}
	for _, p := range u.packets {
		u.writes.AddCells(p.channel.Counters[p.code])
		u.writes.AddCells(p.channel.Counters[p.channel.Codes:]...)
		m.addTransit(u, p.channel, m.arrivalOf(p.channel, p.code))
	}
	for _, ch := range u.queues {
		u.writes.AddCells(ch.Slots...)
		m.addTransit(u, ch, m.onChannel[ch.Number]...)
	}
	for _, p := range u.pairs {
		addPairTo(u.writes, p)
		for _, ch := range p.Channels {
			m.addTransit(u, ch, m.onChannel[ch.Number]...)
		}
	}
	if len(u.probes) > 0 {
		u.reads, u.writes = u.reads.Union(u.writes), make(cell.Footprint, m.Lasting)
	}
	u.reads = u.reads.Union(u.writes)
}

func (m *Machine) addTransit(u *unit, ch *ground.Channel, arrivals ...*arrival) {
	u.reads.AddCells(ch.Down)
	u.writes.AddCells(m.Losses, m.Duplicates)
	for _, a := range arrivals {
		if a != nil {
			m.addArrival(u, a)
		}
	}
}

func (m *Machine) addArrival(u *unit, a *arrival) {
	u.reads.AddCells(term.CellsOf(a.Guard)...)
	m.addEffects(u, a.Effects)
	for _, w := range slices.Concat(a.handlers, a.probes) {
		m.addWay(u, w)
	}
}

func (m *Machine) addWay(u *unit, w *way) {
	u.reads.AddCells(term.CellsOf(w.innerGuard)...)
	u.glances.AddCells(term.CellsOf(w.outerGuard)...)
	m.addEffects(u, w.Effects)
	for _, t := range w.waitsFor {
		for _, urgent := range t.ways {
			m.addWay(u, urgent)
		}
	}
}

func (m *Machine) addEffects(u *unit, effects []ground.Effect) {
	ground.Walk(effects, func(e ground.Effect) {
		u.reads.AddCells(term.CellsOf(e.Operands()...)...)
		for _, c := range e.Targets() {
			if c.Kind == cell.PairFact {
				addPairTo(u.writes, m.FactOf[c])
			} else {
				u.writes.AddCells(c)
			}
		}
	})
}

// splitGuard gives a free way an outer guard: the conjuncts that read other pairs than its own. What is remembered of
// the way then holds for any state of those. A way that can outgrow a cell is left whole, since only a step that is
// really taken may do that.
func (m *Machine) splitGuard(w *way) {
	w.innerGuard, w.outerGuard = w.Guard, term.One
	if w.Rule == nil || w.Rule.IsHandler() || w.Inputs != nil || w.grows || m.Lasting > maxPartWords {
		return
	}
	var inner, outer []*term.Term
	for _, t := range term.Conjuncts(w.Guard) {
		if slices.ContainsFunc(term.CellsOf(t), func(c *cell.Cell) bool { return c.Kind == cell.PairFact && m.Homes[c] != m.HomeOf(w.Agent, w.Peer) }) {
			outer = append(outer, t)
		} else {
			inner = append(inner, t)
		}
	}
	w.innerGuard, w.outerGuard = term.All(inner...), term.All(outer...)
}

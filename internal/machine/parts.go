package machine

import (
	"math/bits"
	"slices"
)

// Most steps read and write a few bits of a state. Such steps are grouped into parts, and a worker remembers what the
// steps of a part do for each value of those bits.

// The limits on what is remembered. A width counts the bits of a part's key, and nodeWidth for each of its pairs.
const (
	maxPartWords = 16 // of a state
	maxUnits     = 4096
	groupWidth   = 24 // of several units together
	unitWidth    = 40 // of one alone
	nodeWidth    = 6
	upkeepWidth  = 4 // that a unit takes on, to do the upkeep of its own steps
)

// stepList is some of a job's steps.
type stepList struct {
	free, probes, crashes, clocks []*way
	restarts                      []*arrival
	packets                       []countedPacket
	queues                        []*channel
	pairs                         []*agentPair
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
	home          home
	guard         *term // that all its steps need
	reads, writes footprint
	glances       footprint // what only the outer guard of a way reads
	part          *part     // nil if its steps are worked out each time
}

// part is units whose steps depend only on its key, but for outer guards and upkeep.
type part struct {
	stepList
	footprint footprint
	key       extractor
	gate      bitTest // it has no steps unless this passes
	scanned   bool    // it is one counted packet, and is looked at only when that is in flight
	ownTasks  []bool  // the upkeep that lies within its footprint

	*isolation // only for a search that leaves out orders of steps
}

// units lists them all, without their footprints.
func (m *Machine) units() (list []*unit) {
	addWays := func(ways []*way, steps func(one []*way) stepList) {
		for _, w := range ways {
			list = append(list, &unit{stepList: steps([]*way{w}), home: m.homeOf(w.agent, w.peer), guard: w.guard})
		}
	}
	addWays(m.free, func(one []*way) stepList { return stepList{free: one} })
	addWays(m.probes, func(one []*way) stepList { return stepList{probes: one} })
	addWays(m.crashes, func(one []*way) stepList { return stepList{crashes: one} })
	for _, a := range m.restarts {
		list = append(list, &unit{stepList: stepList{restarts: []*arrival{a}}, home: m.homeOf(a.agent, nobody), guard: a.guard})
	}
	for _, ch := range m.channels {
		for code := range ch.counters {
			list = append(list, &unit{stepList: stepList{packets: []countedPacket{{ch, code}}}, home: m.homeOf(ch.from, ch.to), guard: one})
		}
		if ch.slots != nil {
			list = append(list, &unit{stepList: stepList{queues: []*channel{ch}}, home: m.homeOf(ch.from, ch.to), guard: one})
		}
	}
	for _, p := range m.pairs {
		list = append(list, &unit{stepList: stepList{pairs: []*agentPair{p}}, home: p.busy.home, guard: one})
	}
	addWays(m.clocks, func(one []*way) stepList { return stepList{clocks: one} })
	return list
}

func (m *Machine) newUnit() *unit {
	return &unit{reads: make(footprint, m.lasting), writes: make(footprint, m.lasting), glances: make(footprint, m.lasting)}
}

// measure finds what a unit reads and writes.
func (m *Machine) measure(u *unit) {
	blank := m.newUnit()
	u.reads, u.writes, u.glances = blank.reads, blank.writes, blank.glances
	for _, w := range slices.Concat(u.free, u.probes, u.crashes, u.clocks) {
		u.addWay(w)
	}
	for _, a := range u.restarts {
		u.addArrival(a)
	}
	for _, p := range u.packets {
		u.writes.addCells(p.channel.counters[p.code])
		u.writes.addCells(p.channel.counters[p.channel.codes:]...)
		m.addTransit(u, p.channel, p.channel.arrival(p.code))
	}
	for _, ch := range u.queues {
		u.writes.addCells(ch.slots...)
		m.addTransit(u, ch, ch.arrivals...)
	}
	for _, p := range u.pairs {
		u.writes.addPair(p)
		for _, ch := range p.channels {
			m.addTransit(u, ch, ch.arrivals...)
		}
	}
	if len(u.probes) > 0 {
		u.reads, u.writes = u.reads.union(u.writes), make(footprint, m.lasting)
	}
	u.reads = u.reads.union(u.writes)
}

func (m *Machine) addTransit(u *unit, ch *channel, arrivals ...*arrival) {
	u.reads.addCells(ch.down)
	u.writes.addCells(m.losses, m.duplicates)
	for _, a := range arrivals {
		if a != nil {
			u.addArrival(a)
		}
	}
}

func (u *unit) addArrival(a *arrival) {
	u.reads.addCells(cellsOf(a.guard)...)
	u.addEffects(a.effects)
	for _, w := range slices.Concat(a.handlers, a.probes) {
		u.addWay(w)
	}
}

func (u *unit) addWay(w *way) {
	u.reads.addCells(cellsOf(w.innerGuard)...)
	u.glances.addCells(cellsOf(w.outerGuard)...)
	u.addEffects(w.effects)
	for _, t := range w.waitsFor {
		for _, urgent := range t.ways {
			u.addWay(urgent)
		}
	}
}

func (u *unit) addEffects(effects []effect) {
	walk(effects, func(e effect) {
		u.reads.addCells(cellsOf(e.operands()...)...)
		for _, c := range e.targets() {
			if c.pair != nil {
				u.writes.addPair(c.pair)
			} else {
				u.writes.addCells(c)
			}
		}
	})
}

// splitGuard gives a free way an outer guard: the conjuncts that read other pairs than its own. What is remembered of
// the way then holds for any state of those. A way that can outgrow a cell is left whole, since only a step that is
// really taken may do that.
func (m *Machine) splitGuard(w *way) {
	w.innerGuard, w.outerGuard = w.guard, one
	if w.rule == nil || w.rule.IsHandler() || w.inputs != nil || w.grows || m.lasting > maxPartWords {
		return
	}
	var inner, outer []*term
	for _, t := range conjuncts(w.guard) {
		if slices.ContainsFunc(cellsOf(t), func(c *cell) bool { return c.pair != nil && c.home != m.homeOf(w.agent, w.peer) }) {
			outer = append(outer, t)
		} else {
			inner = append(inner, t)
		}
	}
	w.innerGuard, w.outerGuard = all(inner...), all(outer...)
}

// keyOf is the stored bits that decide a footprint. Its width says how many values they may have.
func (m *Machine) keyOf(f footprint) (key footprint, width int) {
	key = slices.Clone(f)
	clear(key[m.stored:])
	width = key.size()
	for _, p := range m.pairs {
		if key.has(p.number) {
			width -= bits.OnesCount64(p.number.mask)
		}
		if f.has(p.number) || slices.ContainsFunc(p.factFields, f.has) {
			key.add(p.number)
			width += nodeWidth
		}
	}
	return key, width
}

func (m *Machine) widthOf(f footprint) int {
	_, width := m.keyOf(f)
	return width
}

// group puts the units in parts where that is likely to pay, and the others in m.rest.
func (m *Machine) group() []*unit {
	units := m.units()
	for _, u := range units {
		m.everything.add(u.stepList)
	}
	if m.traced || m.literal || m.lasting > maxPartWords || len(units) > maxUnits {
		m.rest = m.everything
		return nil
	}
	tasks := each(m.upkeep, func(task upkeep) *unit {
		u := m.newUnit()
		u.addEffects(task.effects)
		u.reads.addCells(task.watched...)
		u.reads = u.reads.union(u.writes)
		return u
	})
	var homes []home
	byHome := map[home][]*unit{}
	for _, u := range units {
		m.measure(u)
		m.takeOnUpkeep(u, tasks)
		if byHome[u.home] == nil {
			homes = append(homes, u.home)
		}
		byHome[u.home] = append(byHome[u.home], u)
	}
	for _, h := range homes {
		m.groupHome(byHome[h])
	}
	m.parts = slices.DeleteFunc(m.parts, func(p *part) bool { return !m.finishPart(p, tasks) })
	for _, u := range units {
		if !slices.Contains(m.parts, u.part) {
			u.part = nil
			m.rest.add(u.stepList)
		}
	}
	return units
}

func (m *Machine) takeOnUpkeep(u *unit, tasks []*unit) {
	wider := u.reads
	for _, task := range tasks {
		if more := u.reads.union(task.reads); u.writes.meets(task.reads) && m.widthOf(more) <= m.widthOf(u.reads)+upkeepWidth {
			wider = wider.union(more)
		}
	}
	if m.widthOf(wider) <= m.widthOf(u.reads)+upkeepWidth {
		u.reads = wider
	}
}

// groupHome makes one part of the units if they fit. Otherwise each joins the part that it widens least.
func (m *Machine) groupHome(units []*unit) {
	whole := make(footprint, m.lasting)
	for _, u := range units {
		whole = whole.union(u.reads)
	}
	var parts []*part
	if m.widthOf(whole) <= groupWidth {
		parts = append(parts, &part{footprint: whole})
	}
	for _, u := range units {
		// Where few packets are in flight at a time, it is quicker to find those than to look at many parts.
		scanned := len(u.packets) > 0 && m.sparse > 0
		least := m.widthOf(u.reads)
		for _, p := range parts {
			width := m.widthOf(p.footprint.union(u.reads))
			if growth := width - m.widthOf(p.footprint); !scanned && !p.scanned && (growth == 0 || width <= groupWidth) && growth < least+truth(least == 0) {
				u.part, least = p, growth
			}
		}
		if u.part == nil && m.widthOf(u.reads) <= unitWidth {
			u.part = &part{footprint: u.reads, scanned: scanned}
			parts = append(parts, u.part)
		}
		if u.part != nil {
			u.part.add(u.stepList)
			u.part.footprint = u.part.footprint.union(u.reads)
		}
	}
	m.parts = append(m.parts, parts...)
}

// finishPart reports whether the part is worth having.
func (m *Machine) finishPart(p *part, tasks []*unit) bool {
	key, _ := m.keyOf(p.footprint)
	for _, ap := range m.pairs {
		if key.has(ap.number) {
			p.footprint.addPair(ap)
		}
	}
	storedBits := 0
	for _, n := range m.filled[:m.stored] {
		storedBits += n
	}
	var fits bool
	p.key, fits = newExtractor(key, 0)
	p.ownTasks = each(tasks, func(task *unit) bool { return p.footprint.covers(task.reads) })
	ways := slices.Concat(p.free, p.probes, p.crashes)
	others := len(p.restarts) + len(p.packets) + len(p.queues) + len(p.pairs)
	if len(p.clocks)+others == 0 && len(ways) > 0 {
		p.gate = m.commonTest(ways)
	}
	return fits && key.size()+minSaving <= storedBits && len(ways)+others > 0
}

// minSaving is how many bits of a state a key must leave out. With fewer, it would seldom be met twice.
const minSaving = 4

// commonTest gives a test of one word that the guards of all the ways make.
func (m *Machine) commonTest(ways []*way) (best bitTest) {
	first, _ := splitConjuncts(ways[0].innerGuard)
	first = slices.DeleteFunc(first, func(t bitTest) bool { return t.word >= m.lasting }) // an input has no value yet
	for _, common := range first {
		for _, w := range ways[1:] {
			tests, _ := splitConjuncts(w.innerGuard)
			var shared uint64
			for _, t := range tests {
				if t.word == common.word {
					shared |= t.mask &^ (t.want ^ common.want)
				}
			}
			common.mask, common.want = common.mask&shared, common.want&shared
		}
		if bits.OnesCount64(common.mask) > bits.OnesCount64(best.mask) {
			best = common
		}
	}
	return best
}

// Package machine is a job as packed states, for the search. It is trusted only because it is checked against
// package world. docs/architecture.md walks one state through it.
//
// A job is first ground: each rule is written out for each agent, peer and value, as a guard and effects over cells,
// which are numbers of a few bits. What nothing reads is dropped, the cells are laid out in words, and guards and
// effects are compiled. Proposals and copies do not fit in cells, and are left to package pair.
package machine

import (
	"errors"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// ErrTooBig is behind the error for each limit of the packed form.
var ErrTooBig = pair.ErrTooBig

// Machine is a job compiled for the search. Its goals are the job's properties.
type Machine struct {
	*model
	layout
	options
	symmetry  *symmetry // nil if there is none
	unordered bool

	everything stepList // for a cursor
	parts      []*part
	rest       stepList // that no part has
	hasRest    bool

	initial            state
	mayTick            check
	scanned            []scannedWord
	watched            []watchedWord
	tasks              [][]instruction // of the upkeep
	tests              []goalTests
	resting            check
	allGoals, anywhere []int // the latter can be reached by a state that is not final, and has no step with a fault
	growing            []*family
}

type options struct {
	symmetric bool
	proof     bool // see ample.go
	literal   bool // it forgets only what nothing ever reads, and has no parts: for tests to compare with
	roomy     bool // counters and queues start so large that they need not grow
	traced    bool // it is for cursors, which make many nodes

	known        Marks // need not be looked for again
	sizes        map[familyKey]int
	numberWidths map[int]int // by link
}

// compiledWay is what a search needs of a way.
type compiledWay struct {
	check, outer           check
	innerGuard, outerGuard *term // the guard is both
	code                   []instruction
	combinations           int    // of its inputs
	elements               uint64 // a bit for each of the first 64 that it involves
	mark                   int
	urgency                job.Urgency
	fallible               bool // it can be impossible though its guard holds
	grows                  bool // it can outgrow a cell
}

type compiledArrival struct {
	check    check
	code     []instruction
	elements uint64
}

type goalTests struct{ always, atEnd, atEase, trigger check }

// scannedWord is a word that has counters of packets that are looked for among its bits.
type scannedWord struct {
	word    int
	mask    uint64
	packets [64]scannedPacket // by bit
}

type scannedPacket struct {
	countedPacket
	bits uint64
	part int // among the scanned parts; -1 if it has none
}

type countedPacket struct {
	channel *channel
	code    int
}

// watchedWord is a word whose changes call for upkeep.
type watchedWord struct {
	word  int
	mask  uint64
	tasks []watchedTask
}

type watchedTask struct {
	mask uint64
	task int
}

// New compiles a job whose roles all have a count, for following runs with a [Cursor].
func New(j *job.Job, symmetric bool) (*Machine, error) {
	return compile(j, options{symmetric: symmetric, roomy: true, traced: true})
}

// errNoProof says that a proof machine cannot be made.
var errNoProof = errors.New("the job allows no short cuts")

func compile(j *job.Job, o options) (*Machine, error) {
	ground, err := ground(rule.Lower(j), o)
	if err != nil {
		return nil, err
	}
	ground.future = ground.futures()
	if !o.literal {
		ground.dropIdleTimes()
	}
	ground.applyTimes()
	ground.dropKnown(o.known)
	ground.prune()
	if !o.literal {
		ground.forgetDead()
	}
	if o.proof && !ground.separateClocks() {
		return nil, errNoProof
	}
	m := &Machine{model: ground, options: o, unordered: j.Network.Order == job.Unordered}
	blocks := ground.blocks()
	m.layout, err = ground.layOut(blocks, m.numberWidth)
	if err == nil && len(m.sorts.list) > 0 {
		m.symmetry, err = newSymmetry(ground, blocks, m.layout)
	}
	if err != nil {
		return nil, err
	}
	c := newCompiler(m.words)
	m.compileSteps(c)
	m.compileUpkeep(c)
	if units := m.group(); o.proof {
		m.isolate(units, c)
	}
	m.indexPackets()
	m.mayTick, m.resting = c.check(all(each(m.clocks, func(clock *way) *term { return clock.guard })...)), c.check(m.atRest)
	for i, g := range m.goals {
		m.allGoals = append(m.allGoals, i)
		if g.always != zero || g.atEase != zero {
			m.anywhere = append(m.anywhere, i)
		}
		m.tests = append(m.tests, goalTests{c.check(g.always), c.check(g.atEnd), c.check(g.atEase), c.check(g.trigger)})
	}
	m.initial = make(state, m.words)
	for _, cell := range m.all {
		if cell.live && cell.kind.stored() {
			cell.set(m.initial, cell.start)
		}
		if cell.grows && !slices.Contains(m.growing, cell.family) {
			m.growing = append(m.growing, cell.family)
		}
	}
	return m, nil
}

// numberWidth is the bits for the number of a link's node. A lone pair may well have as many nodes as the job has states.
func (m *Machine) numberWidth(link int) int {
	switch {
	case m.traced:
		return 32
	case len(m.pairs) == 1:
		return max(m.numberWidths[link], 24)
	}
	return max(m.numberWidths[link], 8)
}

// A search marks each move that is enabled, each that `times` cuts off, each property that is triggered, and each
// family that is outgrown.
func (m *Machine) cutOffMark(move int) int      { return len(m.Rules) + move }
func (m *Machine) triggerMark(property int) int { return 2*len(m.Rules) + property }
func (m *Machine) growthMark(f *family) int {
	return m.triggerMark(len(m.goals)) + slices.Index(m.growing, f)
}
func (m *Machine) marks() int { return m.triggerMark(len(m.goals)) + len(m.growing) }

func (m *Machine) compileSteps(c *compiler) {
	for _, w := range m.ways() {
		walk(w.effects, func(e effect) {
			p, posts := e.(*post)
			w.fallible = w.fallible || posts && slices.ContainsFunc(p.channel.kinds, func(k *packetKind) bool { return slices.ContainsFunc(k.message.Say, canBeUnsayable) })
			w.grows = w.grows || slices.ContainsFunc(e.targets(), func(c *cell) bool { return c.grows })
		})
		m.splitGuard(w)
		w.check, w.outer, w.code, w.combinations = c.check(w.innerGuard), c.check(w.outerGuard), c.code(w.effects), 1
		for _, d := range w.inputs {
			w.combinations *= d.cell.size
		}
		elements := m.elementsOf(w.agent, w.peer)
		for i, value := range w.with {
			d := w.rule.With[i].Domain
			position, _ := d.Find(value)
			elements = append(elements, m.sorts.axis(site{moveParameter, w.rule.Index, i}, d).element(position))
		}
		w.elements = elementBits(elements)
		if w.rule != nil {
			w.mark, w.urgency = w.rule.Index, w.rule.Urgency
		}
		if w.probe {
			w.mark = m.cutOffMark(w.mark)
		}
	}
	for _, a := range m.arrivals() {
		a.check, a.code, a.elements = c.check(a.guard), c.code(a.effects), elementBits(m.elementsOf(a.agent))
	}
	m.markArrivals()
}

func elementBits(elements []int) (set uint64) {
	for _, e := range elements {
		if e >= 0 {
			set |= 1 << e
		}
	}
	return set
}

func (m *Machine) compileUpkeep(c *compiler) {
	index := map[int]int{}
	for task, u := range m.upkeep {
		m.tasks = append(m.tasks, c.code(u.effects))
		for _, cell := range u.watched {
			if !cell.live {
				continue
			}
			if _, ok := index[cell.word]; !ok {
				index[cell.word], m.watched = len(m.watched), append(m.watched, watchedWord{word: cell.word})
			}
			w := &m.watched[index[cell.word]]
			if len(w.tasks) == 0 || w.tasks[len(w.tasks)-1].task != task {
				w.tasks = append(w.tasks, watchedTask{task: task})
			}
			w.mask |= cell.bits()
			w.tasks[len(w.tasks)-1].mask |= cell.bits()
		}
	}
}

// indexPackets has the counted packets that are in no part, or in one of their own, found from their bits.
func (m *Machine) indexPackets() {
	index := map[int]int{}
	add := func(p countedPacket, part int) {
		c := p.channel.counters[p.code]
		if _, ok := index[c.word]; !ok {
			index[c.word], m.scanned = len(m.scanned), append(m.scanned, scannedWord{word: c.word})
		}
		w := &m.scanned[index[c.word]]
		w.mask |= c.bits()
		for bit := range c.width() {
			w.packets[int(c.shift)+bit] = scannedPacket{p, c.bits(), part}
		}
	}
	for _, p := range m.rest.packets {
		add(p, -1)
	}
	r := &m.rest
	r.packets, m.hasRest = nil, len(r.free)+len(r.probes)+len(r.crashes)+len(r.restarts)+len(r.queues)+len(r.pairs) > 0
	for i, p := range m.partsThat(true) {
		add(p.packets[0], i)
	}
}

// partsThat lists those that are scanned, or the others.
func (m *Machine) partsThat(scanned bool) []*part {
	return slices.DeleteFunc(slices.Clone(m.parts), func(p *part) bool { return p.scanned != scanned })
}

// markArrivals gives each arrival of a packet its elements.
func (m *Machine) markArrivals() {
	for _, ch := range m.channels {
		for i, a := range ch.arrivals {
			elements := m.elementsOf(ch.from, ch.to)
			if ch.byCode {
				k := ch.kinds[ch.kindAt(i)]
				for field, position := range k.positions(i) {
					if k.strides[field] > 0 {
						elements = append(elements, k.axes[field].element(position))
					}
				}
			}
			a.elements = elementBits(elements)
		}
	}
}

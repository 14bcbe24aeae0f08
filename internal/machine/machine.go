// Package machine is a job as packed states, for the search. It is trusted only because it is checked against
// package world. docs/architecture.md walks one state through it.
//
// A job is first ground: each rule is written out for each agent, peer and value, as a guard and effects over cells,
// which are numbers of a few bits. What nothing reads is dropped, the cells are laid out in words, and guards and
// effects are compiled. Proposals and copies do not fit in cells, and are left to package pair.
package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// ErrTooBig is behind the error for each limit of the packed form.
var ErrTooBig = pair.ErrTooBig

// Machine is a job compiled for the search. Its goals are the job's properties.
type Machine struct {
	*model
	layout
	symmetry  *symmetry // nil if there is none
	unordered bool

	initial state
	counted []countedWord
	queues  []*channel
	watched []watchedWord
	tasks   [][]instruction // of the upkeep
	tests   []goalTests
	resting check
	growing []*family
	weights []uint64 // of each pair, in the hash of a state
}

type options struct {
	symmetric bool
	roomy     bool
	sizes     map[familyKey]int
}

// compiledWay is what a search needs of a way.
type compiledWay struct {
	check        check
	code         []instruction
	combinations int    // of its inputs
	elements     uint64 // a bit for each of the first 64 that it involves
	mark         int
	urgency      job.Urgency
}

type compiledArrival struct {
	check    check
	code     []instruction
	elements uint64
}

type goalTests struct{ always, atEnd, atEase, trigger check }

// countedWord is a word that has counters of packets.
type countedWord struct {
	word    int
	mask    uint64
	packets [64]countedPacket // by bit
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
	return compile(j, options{symmetric: symmetric, roomy: true})
}

func compile(j *job.Job, o options) (*Machine, error) {
	ground, err := ground(rule.Lower(j), o)
	if err != nil {
		return nil, err
	}
	futures := ground.futures()
	ground.dropIdleTimes(futures)
	ground.applyTimes()
	ground.prune()
	ground.forgetDead(futures)

	m := &Machine{model: ground, unordered: j.Network.Order == job.Unordered}
	blocks := ground.blocks()
	if m.layout, err = ground.layOut(blocks); err != nil {
		return nil, err
	}
	if len(m.sorts.list) > 0 {
		if m.symmetry, err = newSymmetry(ground, blocks, m.layout); err != nil {
			return nil, err
		}
	}
	c := &compiler{map[*term]predicate{}, map[*term]evaluator{}}
	m.compileSteps(c)
	m.compileUpkeep(c)
	m.indexChannels()
	m.resting = c.check(m.atRest)
	for _, g := range m.goals {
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
	for i := range m.pairs {
		m.weights = append(m.weights, search.Mix(uint64(i))|1)
	}
	return m, nil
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
		w.check, w.code, w.combinations = c.check(w.guard), c.code(w.effects), 1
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

func (m *Machine) indexChannels() {
	index := map[int]int{}
	for _, ch := range m.channels {
		if ch.slots != nil {
			m.queues = append(m.queues, ch)
		}
		for code, c := range ch.counters {
			if _, ok := index[c.word]; !ok {
				index[c.word], m.counted = len(m.counted), append(m.counted, countedWord{word: c.word})
			}
			w := &m.counted[index[c.word]]
			w.mask |= c.bits()
			for bit := range c.width() {
				w.packets[int(c.shift)+bit] = countedPacket{ch, code}
			}
		}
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

package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
)

// way is a way of the model, ready to run.
type way struct {
	check, outer           term.Check
	code                   []instruction
	combinations           int    // of its inputs
	elements               uint64 // a bit for each of the first 64 that it involves
	mark                   int
	urgency                job.Urgency
	fallible               bool       // it can be impossible though its guard holds
	grows                  bool       // it can outgrow a cell
	innerGuard, outerGuard *term.Term // the guard is both
	turn                   *turn
	waitsFor               []*turn
	*ground.Way
}

// turn has the ways of a turn that are no probes.
type turn struct{ ways []*way }

// arrival is an arrival of the model, ready to run.
type arrival struct {
	check            term.Check
	code             []instruction
	elements         uint64
	handlers, probes []*way
	*ground.Arrival
}

// arrivalOf gives nil for a repeat.
func (m *Machine) arrivalOf(ch *ground.Channel, code int) *arrival {
	i := ch.ArrivalOf(code)
	if i < 0 {
		return nil
	}
	return m.onChannel[ch.Number][i]
}

// stepCompiler compiles the ways and arrivals of a model.
type stepCompiler struct {
	*Machine
	terms *term.Compiler
	turns map[*ground.Turn]*turn
}

func (m *Machine) compileSteps(terms *term.Compiler) {
	c := &stepCompiler{m, terms, map[*ground.Turn]*turn{}}
	m.everything = stepList{
		free: lists.Map(m.Free, c.way), probes: lists.Map(m.Probes, c.way), crashes: lists.Map(m.Crashes, c.way), clocks: lists.Map(m.Clocks, c.way),
	}
	for _, a := range m.Restarts {
		m.everything.restarts = append(m.everything.restarts, c.arrival(a, m.ElementsOf(a.Agent)))
	}
	m.mayTick = terms.Check(term.All(lists.Map(m.Clocks, func(clock *ground.Way) *term.Term { return clock.Guard })...))
	m.onChannel = make([][]*arrival, len(m.Channels))
	for _, ch := range m.Channels {
		for i, a := range ch.Arrivals {
			m.onChannel[ch.Number] = append(m.onChannel[ch.Number], c.arrival(a, m.ElementsOfPacket(ch, i)))
		}
	}
}

func (c *stepCompiler) turn(t *ground.Turn) *turn {
	if c.turns[t] == nil {
		c.turns[t] = &turn{}
	}
	return c.turns[t]
}

func (c *stepCompiler) way(from *ground.Way) *way {
	w := &way{Way: from, combinations: 1, elements: elementBits(c.ElementsOfWay(from)), waitsFor: lists.Map(from.WaitsFor, c.turn)}
	ground.Walk(w.Effects, func(e ground.Effect) {
		p, posts := e.(*ground.Post)
		w.fallible = w.fallible || posts && p.Channel.CanBeUnsayable()
		w.grows = w.grows || slices.ContainsFunc(e.Targets(), func(target *cell.Cell) bool { return target.Grows })
	})
	c.splitGuard(w)
	w.check, w.outer, w.code = c.terms.Check(w.innerGuard), c.terms.Check(w.outerGuard), compileEffects(c.terms, w.Effects)
	for _, d := range w.Inputs {
		w.combinations *= d.Cell.Size
	}
	switch {
	case w.Probe:
		w.mark = c.cutOffMark(w.Rule.Index)
	case w.Rule != nil:
		w.mark, w.urgency, w.turn = w.Rule.Index, w.Rule.Urgency, c.turn(from.Turn)
		w.turn.ways = append(w.turn.ways, w)
	}
	return w
}

func (c *stepCompiler) arrival(from *ground.Arrival, elements []int) *arrival {
	return &arrival{
		Arrival: from, check: c.terms.Check(from.Guard), code: compileEffects(c.terms, from.Effects), elements: elementBits(elements),
		handlers: lists.Map(from.Handlers, c.way), probes: lists.Map(from.Probes, c.way),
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

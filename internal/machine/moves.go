package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// maxCopies is the most ways that the parameters of a move, or the packets between two roles, are written out into.
// Past it, the values are inputs that one way reads. Tests lower it.
var maxCopies = 2048

func (g *grounder) addMoves() {
	for _, r := range g.Rules {
		if r.Trigger != rule.Free {
			continue
		}
		for _, self := range g.agents(r.Role) {
			for _, peer := range g.peers(self, r.Peer) {
				g.scope = scope{}
				g.free = append(g.free, g.waysOf(r, self, peer, 1)...)
			}
		}
	}
}

type turnKey struct {
	rule int
	record
}

// waysOf grounds a rule, in a scope that has the incoming fields. It is called for so many packets of each channel.
func (g *grounder) waysOf(r *rule.Rule, self, peer agent, packets int) (ways []*way) {
	t := g.turnOf(r, record{self, peer})
	add := func(with []int, inputs []digit) {
		g.bound, g.saves = []int{self.number, peer.number}, 0
		w := &way{kind: kindOf(r), rule: r, agent: self, peer: peer, with: with, inputs: inputs, turn: t}
		if g.writeOut(w) {
			ways, t.ways = append(ways, w), append(t.ways, w)
		}
	}
	domains := domainsOf(r.With)
	turns := g.count(r.Role) * len(g.peers(agent{r.Role, 0}, r.Peer))
	if len(domains) == 0 || combinationsOf(domains)*turns*packets <= maxCopies {
		for values := range g.combinations(domains, nil) {
			g.parameters = each(values, constant)
			add(values, nil)
		}
		return ways
	}
	inputs, before := make([]digit, len(domains)), g.inputs
	g.parameters = make([]*term, len(domains))
	for i, d := range domains {
		inputs[i] = g.newInput(d, combinationsOf(domains[i+1:]))
		g.parameters[i] = valueAt(d, inputs[i].cell.term)
	}
	add(nil, inputs)
	g.inputs = before
	return ways
}

func (g *grounder) newInput(d *job.Domain, stride int) digit {
	g.inputs++
	return digit{g.scratch(input, g.inputs-1, d.Size()), stride}
}

func (g *grounder) turnOf(r *rule.Rule, own record) *turn {
	key := turnKey{r.Index, own}
	if g.turns[key] == nil {
		g.turns[key] = &turn{}
		if r.Times != job.Unlimited {
			g.turns[key].used = g.recordCell(own, used, r.Index, r.Times+1)
		}
	}
	return g.turns[key]
}

func kindOf(r *rule.Rule) world.Kind {
	switch {
	case r.Message != nil:
		return world.Say
	case r.Do != nil:
		return world.Do
	}
	return world.Act
}

// writeOut gives a way its guard and its effects, and reports whether it can ever be taken.
func (g *grounder) writeOut(w *way) bool {
	w.guard = all(not(g.down(w.agent)), g.value(w.rule.When))
	if w.guard == zero {
		return false
	}
	if w.rule.Message == nil { // otherwise its utterance is counted
		w.effects = g.countOne(record{w.agent, w.peer}, made, w.rule.Index)
	}
	for _, s := range w.rule.Effects {
		w.effects = append(w.effects, g.statement(w, s)...)
	}
	return w.guard != zero
}

// plan is an action with its operands worked out.
type plan struct {
	overflows *term
	effects   []effect
}

// statement checks all the bindings for an overflow before any takes effect.
func (g *grounder) statement(w *way, s *expr.Statement) []effect {
	var saves, effects []effect
	var overflows []*term
	value := g.value
	if g.readsOwnEffects(s) {
		value = func(e expr.Expr) *term { return g.save(&saves, g.value(e)) }
	}
	var domains []*job.Domain
	if s.For != nil {
		domains = append(domains, g.domainOf(*s.For))
	}
	for values := range g.combinations(domains, nil) {
		if s.For != nil {
			g.bind(s.For.Slot, values[0])
		}
		condition, then, otherwise := one, plan{overflows: zero}, plan{overflows: zero}
		if s.If != nil {
			condition = nonzero(value(s.If))
		}
		if condition != zero {
			then = g.action(w, s.Action, value)
		}
		if condition != one && s.Else != nil {
			otherwise = g.action(w, s.Else, value)
		}
		overflows = append(overflows, all(condition, then.overflows), all(not(condition), otherwise.overflows))
		if then.overflows == one { // its effects may be nonsense
			then.effects = nil
		}
		if otherwise.overflows == one {
			otherwise.effects = nil
		}
		effects = append(effects, either(condition, then.effects, otherwise.effects)...)
	}
	return slices.Concat(saves, failIf(some(overflows...), overflow), effects)
}

// readsOwnEffects reports whether one of a statement's effects might change what a later one evaluates.
func (g *grounder) readsOwnEffects(s *expr.Statement) bool {
	var reads rule.Places
	if s.If != nil {
		reads = g.Reads(s.If)
	}
	for _, a := range s.Actions() {
		for _, operand := range expr.Operands(a) {
			reads = append(reads, g.Reads(operand)...)
		}
	}
	return slices.ContainsFunc(s.Actions(), func(a expr.Action) bool {
		switch a := a.(type) {
		case *expr.Assign:
			return s.For != nil && reads.Has(rule.Variable, a.Variable)
		case *expr.Send:
			return slices.ContainsFunc(reads, func(p rule.Place) bool { return p.Kind != rule.Variable })
		case *expr.Assert, *expr.Decide:
			return false
		}
		panic(unknown(a))
	})
}

// save adds an effect that puts a value in scratch space, and gives the term that reads it there.
func (g *grounder) save(effects *[]effect, t *term) *term {
	if t.isConstant() {
		return t
	}
	c := g.scratch(saved, g.saves, t.high-t.low+1)
	g.saves++
	*effects = append(*effects, set(c, plus(t, -t.low)))
	return plus(c.term, t.low)
}

func (g *grounder) action(w *way, a expr.Action, value func(expr.Expr) *term) plan {
	switch a := a.(type) {
	case *expr.Assign:
		return g.assignment(w, a, value)
	case *expr.Send:
		return g.send(w, a, value)
	case *expr.Assert:
		return plan{zero, failIf(not(value(a.X)), falseAssert)}
	case *expr.Decide:
		return g.deed(w, a, value)
	}
	panic(unknown(a))
}

func (g *grounder) assignment(w *way, a *expr.Assign, value func(expr.Expr) *term) plan {
	v := g.Job.Variables[a.Variable]
	index, inside := indexOf(v.Index, each(a.Index, value))
	position, fits := fit(v.Domain, value(a.Value))
	cells := g.table(a.Variable, w.agent)
	switch overflows := not(all(inside, fits)); {
	case overflows == one:
		return plan{overflows: one}
	case index.isConstant():
		return plan{overflows, []effect{set(cells[index.low], position)}}
	default:
		return plan{overflows, []effect{&assign{cells, index, position}}}
	}
}

func (g *grounder) send(w *way, a *expr.Send, value func(expr.Expr) *term) plan {
	m := g.Messages[a.Message]
	fields, positions, fits := make([]*term, len(a.Fields)), make([]*term, len(a.Fields)), one
	for i, f := range m.With {
		position, inside := fit(f.Domain, value(a.Fields[i]))
		fields[i], positions[i], fits = valueAt(f.Domain, position), position, all(fits, inside)
	}
	var to *term
	if a.To != nil {
		to = value(a.To)
		fits = all(fits, not(is(to, expr.NoAgent)), not(all(is(to, w.agent.number), constant(truth(m.Receiver == w.agent.role)))))
	}
	p := plan{overflows: not(fits)}
	if fits == zero {
		return p
	}
	for values, match := range g.combinations([]*job.Domain{g.domainOf(expr.Name{Role: m.Receiver})}, []*term{to}) {
		addressee := agent{m.Receiver, values[0]}
		if addressee == w.agent {
			continue
		}
		ch := g.channelOf[[2]agent{w.agent, addressee}]
		code := ch.kindOf(m).code(positions)
		if m.Move != nil && code.isConstant() && ch.pair != nil && slices.ContainsFunc(m.Say, canBeUnsayable) {
			// A move's own utterance is its first effect, so the state before the step says whether it is possible.
			w.guard = all(w.guard, g.recordFact(record{w.agent, addressee}, pair.Sayable, code.low, 1))
		}
		effects := append([]effect{&post{ch, code}}, g.witness(record{w.agent, addressee}, made, m, fields)...)
		if g.Job.Network.Order == job.Sync {
			effects = append(effects, g.witness(record{addressee, w.agent}, received, m, fields)...)
		}
		p.effects = append(p.effects, when(match, effects...)...)
	}
	return p
}

// deed is a move's first effect, so its need for an active copy joins the guard.
func (g *grounder) deed(w *way, a *expr.Decide, value func(expr.Expr) *term) plan {
	p := plan{overflows: zero}
	var possible []*term
	for keys, match := range g.combinations(domainsOf(g.Job.Commitments[a.Commitment].Terms.Keys), each(a.Keys, value)) {
		it := instance{record{w.agent, w.peer}, a.Commitment, keys}
		possible = append(possible, all(match, g.active(it, 1)))
		p.effects = append(p.effects, when(match, set(g.conditionCell(it), constant(int(a.Outcome))))...)
	}
	w.guard = all(w.guard, some(possible...))
	return p
}

// handlersOf grounds the handlers of an arrival, in a scope that has its fields.
func (g *grounder) handlersOf(rules []*rule.Rule, self, peer agent, packets int) (ways []*way) {
	for _, r := range rules {
		ways = append(ways, g.waysOf(r, self, peer, packets)...)
	}
	return ways
}

// applyTimes puts each `times` into the guards and effects of its ways, and adds the probes that see whether it matters.
func (m *model) applyTimes() {
	limit := func(ways []*way) (possible, probes []*way) {
		for _, w := range ways {
			if c := w.turn.used; c != nil {
				usedUp := is(c.term, c.size-1)
				probe := *w
				probe.guard, probe.probe = all(usedUp, w.guard), true
				probes = append(probes, &probe)
				w.guard, w.effects = all(not(usedUp), w.guard), append([]effect{&increment{c}}, w.effects...)
			}
			if w.guard != zero {
				possible = append(possible, w)
			}
		}
		return possible, probes
	}
	m.free, m.probes = limit(m.free)
	for _, a := range m.arrivals() {
		a.handlers, a.probes = limit(a.handlers)
	}
}

// dropKnown stops looking for the marks that another search has found.
func (m *model) dropKnown(known Marks) {
	cutOff := func(probe *way) bool { return known.CutOff != nil && known.CutOff[probe.rule.Index] }
	m.probes = slices.DeleteFunc(m.probes, cutOff)
	for _, a := range m.arrivals() {
		a.probes = slices.DeleteFunc(a.probes, cutOff)
	}
	for i, p := range m.Job.Properties {
		if known.Triggered[p] {
			m.goals[i].trigger = zero
		}
	}
}

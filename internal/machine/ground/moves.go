package ground

import (
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// maxCopies is the most ways that the parameters of a move, or the packets between two roles, are written out into.
// Past it, the values are inputs that one way reads.
const maxCopies = 2048

func (g *grounder) addMoves() {
	for _, r := range g.Rules {
		if r.Trigger != rule.Free {
			continue
		}
		for _, self := range g.agents(r.Role) {
			for _, peer := range g.peers(self, r.Peer) {
				g.scope = scope{}
				g.Free = append(g.Free, g.waysOf(r, self, peer, 1)...)
			}
		}
	}
}

type turnKey struct {
	rule int
	record
}

// waysOf grounds a rule, in a scope that has the incoming fields. It is called for so many packets of each channel.
func (g *grounder) waysOf(r *rule.Rule, self, peer Agent, packets int) (ways []*Way) {
	t := g.turnOf(r, record{self, peer})
	add := func(with []int, inputs []Digit) {
		g.bound, g.saves = []int{self.Number, peer.Number}, 0
		w := &Way{Kind: kindOf(r), Rule: r, Agent: self, Peer: peer, With: with, Inputs: inputs, Turn: t}
		if g.writeOut(w) {
			ways, t.Ways = append(ways, w), append(t.Ways, w)
		}
	}
	domains := usage.Domains(r.With)
	turns := g.count(r.Role) * len(g.peers(Agent{r.Role, 0}, r.Peer))
	if len(domains) == 0 || usage.Combinations(domains)*turns*packets <= maxCopies && !g.UseInputs {
		for values := range g.combinations(domains, nil) {
			g.parameters = lists.Map(values, term.Constant)
			add(values, nil)
		}
		return ways
	}
	inputs, before := make([]Digit, len(domains)), g.inputs
	g.parameters = make([]*term.Term, len(domains))
	for i, d := range domains {
		inputs[i] = g.newInput(d, usage.Combinations(domains[i+1:]))
		g.parameters[i] = valueAt(d, term.Read(inputs[i].Cell))
	}
	add(nil, inputs)
	g.inputs = before
	return ways
}

func (g *grounder) newInput(d *job.Domain, stride int) Digit {
	g.inputs++
	return Digit{g.Scratch(cell.Input, g.inputs-1, d.Size()), stride}
}

func (g *grounder) turnOf(r *rule.Rule, own record) *Turn {
	key := turnKey{r.Index, own}
	if g.turns[key] == nil {
		g.turns[key] = &Turn{}
		if r.Times != job.Unlimited {
			g.turns[key].Used = g.recordCell(own, cell.Used, r.Index, r.Times+1)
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
func (g *grounder) writeOut(w *Way) bool {
	w.Guard = term.All(term.Not(g.down(w.Agent)), g.value(w.Rule.When))
	if w.Guard == term.Zero {
		return false
	}
	if w.Rule.Message == nil { // otherwise its utterance is counted
		w.Effects = g.countOne(record{w.Agent, w.Peer}, cell.Made, w.Rule.Index)
	}
	for _, s := range w.Rule.Effects {
		w.Effects = append(w.Effects, g.statement(w, s)...)
	}
	return w.Guard != term.Zero
}

// handlersOf grounds the handlers of an arrival, in a scope that has its fields.
func (g *grounder) handlersOf(rules []*rule.Rule, self, peer Agent, packets int) (ways []*Way) {
	for _, r := range rules {
		ways = append(ways, g.waysOf(r, self, peer, packets)...)
	}
	return ways
}

// ApplyTimes puts each `times` into the guards and effects of its ways, and adds the probes that see whether it matters.
func (m *Model) ApplyTimes() {
	limit := func(ways []*Way) (possible, probes []*Way) {
		for _, w := range ways {
			if c := w.Turn.Used; c != nil {
				usedUp := term.Is(term.Read(c), c.Size-1)
				probe := *w
				probe.Guard, probe.Probe = term.All(usedUp, w.Guard), true
				probes = append(probes, &probe)
				w.Guard, w.Effects = term.All(term.Not(usedUp), w.Guard), append([]Effect{&Increment{c}}, w.Effects...)
			}
			if w.Guard != term.Zero {
				possible = append(possible, w)
			}
		}
		return possible, probes
	}
	m.Free, m.Probes = limit(m.Free)
	for _, a := range m.Arrivals() {
		a.Handlers, a.Probes = limit(a.Handlers)
	}
}

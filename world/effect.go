package world

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// effect is an action whose operands have been evaluated, ready to happen.
type effect func() *Obstacle

// run evaluates a statement for every binding, and then lets it take effect unless it overflowed.
func (t *transition) run(turn turn, statement *expr.Statement, f Frame) *Obstacle {
	var effects []effect
	for bound := range t.to.bindings(statement.For, f) {
		action := statement.Action
		if statement.If != nil && t.to.Eval(statement.If, bound) == 0 {
			action = statement.Else
		}
		if action == nil {
			continue
		}
		e := evaluation{transition: t, turn: turn, statement: statement, frame: bound}
		effects = append(effects, e.prepare(action))
		if t.to.event.Overflow != nil {
			return nil
		}
	}
	for _, happen := range effects {
		if obstacle := happen(); obstacle != nil {
			return obstacle
		}
	}
	return nil
}

// evaluation is one binding of a statement.
type evaluation struct {
	*transition
	turn      turn
	statement *expr.Statement
	frame     Frame
}

func (e evaluation) prepare(action expr.Action) effect {
	switch a := action.(type) {
	case *expr.Assign:
		return e.assign(a)
	case *expr.Send:
		return e.send(a)
	case *expr.Assert:
		return e.assert(a)
	case *expr.Decide:
		return e.decide(a)
	}
	panic(fmt.Sprintf("world: unknown action %T", action))
}

func (e evaluation) assign(a *expr.Assign) effect {
	v := e.to.Job().Variables[a.Variable]
	index := e.to.evalAll(a.Index, e.frame)
	for i, d := range v.Index {
		if _, inside := d.Find(index[i]); !inside {
			e.overflow(InIndex, v.Name, a.Index[i], d)
		}
	}
	value := e.fit(InVariable, v.Name, a.Value, v.Domain)
	return func() *Obstacle {
		cell, _ := expr.Position(v.Index, index)
		cells := e.table(e.turn.agent, a.Variable)
		e.to.event.Changes = append(e.to.event.Changes, Change{Variable: v, Index: index, From: cells[cell], To: value})
		cells[cell] = value
		return nil
	}
}

func (e evaluation) send(a *expr.Send) effect {
	m := e.to.cast.program.Messages[a.Message]
	var fields []int
	for i, field := range m.With {
		fields = append(fields, e.fit(InField, field.Name, a.Fields[i], field.Domain))
	}
	addressees := e.addressees(m, a.To)
	return func() *Obstacle {
		for _, addressee := range addressees {
			if obstacle := e.say(m, fields, e.turn.agent, addressee); obstacle != nil {
				return obstacle
			}
		}
		return nil
	}
}

func (e evaluation) addressees(m *rule.Message, to expr.Expr) []*agent {
	agents := e.to.cast.roles[m.Receiver]
	if to == nil {
		return slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool { return a == e.turn.agent })
	}
	number := e.to.Eval(to, e.frame)
	if number == expr.NoAgent || agents[number] == e.turn.agent {
		e.overflow(InAddressee, m.Name, to, e.to.cast.agents(m.Receiver))
		return nil
	}
	return agents[number : number+1]
}

func (e evaluation) assert(a *expr.Assert) effect {
	if e.to.Eval(a.X, e.frame) == 0 {
		e.to.event.Failed = append(e.to.event.Failed, e.failure())
	}
	return func() *Obstacle { return nil }
}

func (e evaluation) decide(a *expr.Decide) effect {
	c, agent, peer := e.to.Job().Commitments[a.Commitment], e.turn.agent, e.turn.peer
	sc := instance(c, c.Action(e.to.evalAll(a.Keys, e.frame)), agent, peer)
	return func() *Obstacle {
		if countCopies(e.to.record(agent, peer), sc, is(model.Active)) == 0 {
			return &Obstacle{Kind: NoActiveCopy, Commitment: sc}
		}
		pair := e.pair(agent.links[peer].pair)
		for side, record := range pair.Records {
			pair.Records[side] = record.Observe(sc, a.Outcome)
		}
		return nil
	}
}

// fit evaluates a value that is to be stored or sent.
func (e evaluation) fit(place OverflowPlace, name string, x expr.Expr, d *job.Domain) int {
	value, ok := d.Fit(e.to.Eval(x, e.frame))
	if !ok {
		e.overflow(place, name, x, d)
	}
	return value
}

// overflow notes the first value that does not fit.
func (e evaluation) overflow(place OverflowPlace, name string, x expr.Expr, d *job.Domain) {
	if e.to.event.Overflow == nil {
		e.to.event.Overflow = &Overflow{Failure: e.failure(), Place: place, Name: name, Expr: x, Value: e.to.Eval(x, e.frame), Domain: d}
	}
}

func (e evaluation) failure() Failure {
	f := e.frame
	f.Bound = slices.Clone(f.Bound)
	return Failure{Statement: e.statement, Frame: f, During: e.snapshot()}
}

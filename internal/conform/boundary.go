package conform

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// boundary is a goal that an agent with a mistake of one would get wrong.
type boundary struct {
	goal
	Boundary
	meets func(after *world.State) bool
}

// boundariesOf lists both sides of each comparison of amounts in the agent's guards, and of each window that it can
// answer.
func boundariesOf(st *stage) (all []*boundary) {
	for _, m := range st.job.Moves {
		if m.By != st.role {
			continue
		}
		conjuncts := expr.Conjuncts(m.When)
		for i, conjunct := range conjuncts {
			others := slices.DeleteFunc(slices.Delete(slices.Clone(conjuncts), i, i+1), readsParameter)
			eachComparison(conjunct, nil, func(b *expr.Binary, bound []expr.Name) {
				for _, difference := range sidesOf(b) {
					all = append(all, st.guardBoundary(m, others, b, bound, difference))
				}
			})
		}
	}
	return append(all, st.windowBoundaries()...)
}

func readsParameter(e expr.Expr) (reads bool) {
	expr.Walk(e, func(e expr.Expr) {
		_, isParameter := e.(*expr.Parameter)
		reads = reads || isParameter
	})
	return reads
}

// eachComparison visits those that the agent does not decide by a parameter, with the names bound around each.
func eachComparison(e expr.Expr, bound []expr.Name, visit func(*expr.Binary, []expr.Name)) {
	if b, ok := e.(*expr.Binary); ok && b.Op.Compares() && !readsParameter(b) {
		visit(b, bound)
	}
	if q, ok := e.(*expr.Quantifier); ok {
		bound = append(slices.Clip(bound), q.Var)
	}
	for _, part := range expr.Parts(e) {
		eachComparison(part, bound, visit)
	}
}

// sidesOf gives the differences between a comparison's left and right at which its result is about to change.
func sidesOf(b *expr.Binary) []int {
	switch {
	case b.Op == expr.Lt || b.Op == expr.Ge:
		return []int{-1, 0}
	case b.Op == expr.Le || b.Op == expr.Gt || isAge(b.X):
		return []int{0, 1}
	}
	return nil
}

func isAge(e expr.Expr) bool {
	q, ok := e.(*expr.Query)
	return ok && q.Func == expr.Age
}

func (st *stage) guardBoundary(m *job.Move, others []expr.Expr, b *expr.Binary, bound []expr.Name, difference int) *boundary {
	left := fmt.Sprintf("%s%s", b.Y, map[int]string{-1: " - 1", 1: " + 1"}[difference])
	if number, ok := b.Y.(*expr.Number); ok {
		left = fmt.Sprint(number.Value + difference)
	}
	onIt := func(s *world.State, f world.Frame) bool { return s.Eval(b.X, f)-s.Eval(b.Y, f) == difference }
	meets := func(after *world.State) bool {
		s, frames := st.occasions(after, m)
		return slices.ContainsFunc(frames, func(f world.Frame) bool {
			return !slices.ContainsFunc(others, func(e expr.Expr) bool { return s.Eval(e, f) == 0 }) && st.someBinding(s, f, bound, onIt)
		})
	}
	return &boundary{Boundary: Boundary{m, fmt.Sprintf("`%s` with %s at %s", b, b.X, left)}, meets: meets}
}

// occasions gives the frames in which the agent has to decide on a move after a step, and the state to read them in.
func (st *stage) occasions(after *world.State, m *job.Move) (*world.State, []world.Frame) {
	e := after.Event()
	unused := func(s *world.State, peer model.AgentID) bool {
		return m.Times == job.Unlimited || s.Made(st.self, peer, m) < m.Times
	}
	switch {
	case after.Down(st.self) || e.Overflow != nil:
		return nil, nil
	case m.IsHandler():
		if !st.triggers(e, m) || !unused(after.Previous(), e.Step.Peer) {
			return nil, nil
		}
		judged := e.Judged
		if judged == nil { // no handler was made, so the step has changed nothing since
			judged = after
		}
		return judged, []world.Frame{after.Previous().FrameOf(e.Step)}
	}
	peers := []model.AgentID{""}
	if m.To != nil {
		peers = slices.DeleteFunc(slices.Clone(st.peers), func(peer model.AgentID) bool { return after.Role(peer) != m.To })
	}
	var frames []world.Frame
	for _, peer := range peers {
		if unused(after, peer) {
			frames = append(frames, after.FrameOf(world.Step{Agent: st.self, Peer: peer}))
		}
	}
	return after, frames
}

// triggers reports whether a step gives a handler of the agent's its chance.
func (st *stage) triggers(e world.Event, m *job.Move) bool {
	if m.OnRestart {
		return e.Step.Kind == world.Restart && e.Step.Agent == st.self
	}
	return st.arrived(e, m.On)
}

func (st *stage) arrived(e world.Event, m *job.Message) bool {
	return slices.ContainsFunc(e.Receipts, func(r world.Receipt) bool {
		act := r.Utterance.SpeechAct
		return r.Agent == st.self && act.Addressee == st.self && act.Label == m.Name && !r.Recognised
	})
}

func (st *stage) someBinding(s *world.State, f world.Frame, names []expr.Name, test func(*world.State, world.Frame) bool) bool {
	if len(names) == 0 {
		return test(s, f)
	}
	domain, outer := names[0].Values, f.Bound
	if names[0].Role != expr.NoRole {
		domain = &expr.Domain{High: st.job.Roles[names[0].Role].Count - 1}
	}
	for i := range domain.Size() {
		f.Bound = append(slices.Clip(outer[:names[0].Slot]), domain.At(i))
		if st.someBinding(s, f, names[1:], test) {
			return true
		}
	}
	return false
}

// windowBoundaries has, for each message whose proposal the agent can answer, its arrival at the end of its window and
// just after.
func (st *stage) windowBoundaries() (all []*boundary) {
	if st.job.Network.Order == job.Sync {
		return nil
	}
	for _, message := range st.job.Messages {
		move := st.answerer(message)
		if move == nil {
			continue
		}
		for late, when := range []string{"in the last tick of its window", "one tick after its window"} {
			meets := func(after *world.State) bool {
				e := after.Event()
				if !st.arrived(e, message) {
					return false
				}
				until, _ := replyBy(e.Packet.Utterance)
				return after.Clock(st.role)-until == model.Tick(late)
			}
			all = append(all, &boundary{Boundary: Boundary{move, message.Name + " arriving " + when}, meets: meets})
		}
	}
	return all
}

// answerer is the first move of the agent's that replies to a proposal of the message that has a deadline, or nil.
func (st *stage) answerer(proposing *job.Message) *job.Move {
	answers := func(reply job.Token) bool {
		return reply.Reply != nil && slices.ContainsFunc(proposing.Say, func(t job.Token) bool {
			p, op := t.Proposal, reply.Reply.Operation
			return p != nil && p.Until != job.Unlimited && p.Operation.Kind == op.Kind && p.Operation.Commitment == op.Commitment
		})
	}
	for _, r := range st.program.Rules {
		for _, sent := range st.program.Messages {
			if r.By == st.role && proposing.To == st.role && sent != nil && r.Writes.Has(rule.Sent, sent.Index) && slices.ContainsFunc(sent.Say, answers) {
				return r.Move
			}
		}
	}
	return nil
}

// deadlinesOf lists the numbers of ticks that a job's guards, windows and commitments speak of.
func deadlinesOf(j *job.Job) (ticks []int) {
	for _, m := range j.Moves {
		eachComparison(m.When, nil, func(b *expr.Binary, _ []expr.Name) {
			if number, ok := b.Y.(*expr.Number); ok && isAge(b.X) {
				ticks = append(ticks, number.Value)
			}
		})
	}
	for _, m := range j.Messages {
		for _, token := range m.Say {
			if p := token.Proposal; p != nil {
				ticks = append(ticks, int(p.From), int(p.Until))
			}
		}
	}
	for _, c := range j.Commitments {
		ticks = append(ticks, int(c.Terms.Within))
	}
	slices.Sort(ticks)
	return slices.DeleteFunc(slices.Compact(ticks), func(n int) bool { return n < 2 })
}

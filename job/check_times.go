package job

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
)

func (m *Move) defaultTimes() int {
	onlyAnswers := len(m.Say) > 0 && len(actions[*expr.Send](m)) == 0 &&
		!slices.ContainsFunc(m.Say, func(t Token) bool { return t.Reply == nil || t.Proposal != nil })
	if m.IsHandler() || m.Do != nil || onlyAnswers {
		return Unlimited
	}
	return 1
}

// actions lists the actions of one kind that a move's statements can take.
func actions[A expr.Action](m *Move) (list []A) {
	for _, s := range m.Then {
		for _, a := range s.Actions() {
			if a, ok := a.(A); ok {
				list = append(list, a)
			}
		}
	}
	return list
}

// finite reports moves with no limit that lead to each other in a circle.
func (c *checker) finite(entries []keyed) {
	handlers, repliers := map[*Message][]int{}, map[*Commitment][]int{}
	for i, m := range c.Moves {
		if m.Times != Unlimited || m.Do != nil {
			continue
		}
		handlers[m.On] = append(handlers[m.On], i)
		for _, t := range m.Say {
			if t.Reply != nil {
				repliers[t.Reply.Operation.Commitment] = append(repliers[t.Reply.Operation.Commitment], i)
			}
		}
	}
	_, circle := topological(len(c.Moves), func(i int) (next []int) {
		proposed := map[*Commitment]bool{}
		for _, message := range c.sends(c.Moves[i]) {
			next = append(next, handlers[message]...)
			for _, t := range message.Say {
				if t.Proposal != nil && !proposed[t.Proposal.Operation.Commitment] {
					proposed[t.Proposal.Operation.Commitment] = true
					next = append(next, repliers[t.Proposal.Operation.Commitment]...)
				}
			}
		}
		return next
	})
	if circle != nil {
		c.Errorf(entries[circle[0]].key, "a run could go on for ever, since %s: give one of these moves a `times`",
			describeCircle(circle, c.scope.Moves.Names, " leads to "))
	}
}

// sends lists the messages that a move can send.
func (c *checker) sends(m *Move) (messages []*Message) {
	if m.Message != nil {
		messages = append(messages, m.Message)
	}
	for _, send := range actions[*expr.Send](m) {
		if message := c.messages[c.scope.Moves.Names[send.Message]]; message != nil {
			messages = appendOnce(messages, message)
		}
	}
	return messages
}

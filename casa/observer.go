package casa

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/sccheck/sccheck/casa/acl"
)

// Observer keeps the record of a society of agents from their messages. It holds only the commitments that have not
// ended, and its time for a message does not grow with them. It is not safe for concurrent use.
type Observer struct {
	policies   *Policies
	messages   int
	record     map[int]*entry // by serial
	last       *entry
	index      index
	multicasts multicasts

	filesByParty bool // the index also has each commitment under either of its agents alone

	effect Effect // reused from message to message, like labels
	labels []label
}

// NewObserver returns an observer who has seen nothing.
func NewObserver(p *Policies) *Observer {
	return &Observer{policies: p, record: map[int]*entry{}, index: index{}, multicasts: multicasts{map[digest]int{}, map[int]*multicast{}}}
}

// Observe gives a message the next number, applies the policies to it and commits their operators. The slices of the
// result are valid until the next call.
//
// Some logs have a message once for each of its receivers. While any of its commitments has not ended, that many
// identical messages count as one.
//
// A message to everyone also counts as sent to each agent with whom it ends a commitment of its conversation. With no
// conversation and no in-reply-to, only a cancel or a reject-proposal does.
func (o *Observer) Observe(m acl.Message) Effect {
	o.messages++
	original, key := o.multicasts.original(&m)
	o.effect = Effect{o.effect.Operators[:0], o.effect.Added[:0], o.effect.Ended[:0], original}
	if original == 0 {
		addressed := m
		addressed.Receivers = o.addressees(&m)
		o.effect.Operators = o.policies.apply(o.effect.Operators, o.messages, &addressed)
		o.commit(o.effect.Operators)
		o.multicasts.update(o.messages, &m, key, &o.effect)
	}
	return o.effect
}

// Record returns the commitments that are open or standing, the oldest first.
func (o *Observer) Record() []Commitment {
	record := make([]Commitment, 0, len(o.record))
	for _, serial := range slices.Sorted(maps.Keys(o.record)) {
		record = append(record, o.record[serial].Commitment)
	}
	return record
}

// Owed yields the part of the record that one agent owes another in a conversation, action by action.
func (o *Observer) Owed(debtor, creditor, conversation string) iter.Seq[Commitment] {
	return func(yield func(Commitment) bool) {
		for _, action := range o.policies.actions.names {
			for e := range o.index.under(label{digestOfName(debtor), digestOfName(creditor), digestOf(action), digestOf(conversation), byConversation, none}) {
				if !yield(e.Commitment) {
					return
				}
			}
		}
	}
}

// commit takes the operators receiver by receiver. The deletes go first, so that none meets an add of its own message.
func (o *Observer) commit(ops []Operator) {
	for len(ops) > 0 {
		n := 1
		for n < len(ops) && ops[n].receiver() == ops[0].receiver() {
			n++
		}
		answered := o.deleteAll(ops[:n])
		for _, debtor := range [...]party{sender, receiver} {
			for i := range ops[:n] {
				if op := &ops[i]; !op.Delete && op.rule.debtor == debtor && op.Debtor != "" {
					o.add(op, answered)
				}
			}
		}
		ops = ops[n:]
	}
}

func (op *Operator) receiver() string {
	if op.rule.debtor == receiver {
		return op.Debtor
	}
	return op.Creditor
}

// deleteAll carries out the deletes, and returns the sender's debt that the message answers, if there is one.
func (o *Observer) deleteAll(ops []Operator) *entry {
	o.delete(ops, receiver)
	if slices.ContainsFunc(ops, func(op Operator) bool { return op.rule.debtor == absentee && op.Debtor != "" }) {
		o.delete(ops, absentee) // the message says that it is sent in another's stead
		return nil
	}
	answered := o.delete(ops, sender)
	if answered == nil {
		o.delete(ops, absentee)
	}
	return answered
}

// delete carries out the deletes that have one debtor, and returns a debt that they answer.
func (o *Observer) delete(ops []Operator, debtor party) (answered *entry) {
	for _, wide := range [...]bool{true, false} {
		group := make([]*Operator, 0, 8)
		for i := range ops {
			if r := ops[i].rule; r.debtor == debtor && r.wide == wide && r.sought() != "" {
				group = append(group, &ops[i])
			}
		}
		if len(group) > 0 {
			answered = cmp.Or(o.answer(group), answered)
		}
	}
	return answered
}

// answer applies deletes of one debtor and scope. They share the earlier message that they answer, so that one reply
// never settles two requests. Wide ones that can single out none take all of their conversation.
func (o *Observer) answer(group []*Operator) *entry {
	for _, label := range group[0].labels(make([]label, 0, 4)) {
		answered := o.first(label, group)
		for e := answered; e != nil; e = o.first(label, group) {
			o.end(e, group)
			if !group[0].rule.wide || label.by != byConversation || label.conversation == none {
				break
			}
		}
		if answered != nil {
			return answered
		}
	}
	return nil
}

// sought is the action of the commitments that a rule looks for, if it looks for any.
func (r *rule) sought() string {
	if r.delete {
		return r.action
	}
	return r.unless
}

// first finds what some operators answer under a label: the most specific commitment, and of those the oldest.
func (o *Observer) first(label label, group []*Operator) (best *entry) {
	above := o.policies.actions.above
	for _, op := range group {
		for _, action := range above[op.rule.sought()] {
			label.action = digestOf(action)
			for e := range o.index.under(label) {
				if best == nil || cmp.Or(len(above[best.Action])-len(above[e.Action]), e.origin-best.origin) < 0 {
					best = e
				}
				break
			}
		}
	}
	return best
}

// end applies deletes to an entry and its siblings.
func (o *Observer) end(first *entry, group []*Operator) {
	for _, e := range *first.siblings {
		state := Open
		for _, op := range group {
			if op.Delete && o.policies.actions.Subsumes(e.Action, op.Action) {
				state = max(state, op.State)
			}
		}
		if state != Open && e.Ended == 0 {
			e.State, e.Ended = state, group[0].Added
			o.index.remove(e)
			delete(o.record, e.serial)
			o.effect.Ended = append(o.effect.Ended, e.Commitment)
		}
	}
}

// add carries out an add. A promise takes over what it leaves unsaid from the debt that it answers.
func (o *Observer) add(op *Operator, answered *entry) {
	c := op.Commitment
	if answered != nil && op.rule.debtor == sender {
		if o.policies.actions.Subsumes(answered.Action, op.rule.unless) {
			return
		}
		c.ID, c.Content = cmp.Or(c.ID, answered.ID), cmp.Or(c.Content, answered.Content)
		c.Conversation = cmp.Or(c.Conversation, answered.Conversation)
		c.Creditor, c.replyTo, c.origin = answered.Creditor, answered.replyTo, answered.origin
	}
	if o.insert(c) {
		o.effect.Added = append(o.effect.Added, c)
	}
}

// insert reports whether the commitment is new: the record is a set, and two policies may add the same one.
func (o *Observer) insert(c Commitment) bool {
	e := &entry{Commitment: c}
	if last := o.last; last != nil {
		e.serial = last.serial + 1
		if last.Added == c.Added && last.Debtor == c.Debtor && last.Creditor == c.Creditor {
			e.siblings = last.siblings
		}
	}
	if e.siblings == nil {
		e.siblings = new([]*entry)
	}
	if slices.ContainsFunc(*e.siblings, func(s *entry) bool { return s.Action == c.Action }) {
		return false
	}
	*e.siblings = append(*e.siblings, e)
	o.file(e)
	o.record[e.serial], o.last = e, e
	return true
}

func (o *Observer) file(e *entry) {
	o.labels = e.labels(o.labels[:0])
	if o.filesByParty {
		owed, owing := e.partyLabels()
		o.labels = append(o.labels, owed, owing)
	}
	o.index.file(e, o.labels)
}

package casa

import (
	"hash/maphash"
	"iter"
)

// A label is what a message may know of a commitment. Each commitment is filed under several, so that finding the one
// that a message answers takes the same time however many are open.
type label struct {
	debtor, creditor, action, conversation string
	by                                     clue
	value                                  string
}

type clue uint8

const (
	byID           clue = iota // in its conversation; the value is empty for a commitment that has no id
	byIDAlone                  // for an answer that gives no conversation
	byContent                  // in its conversation
	byConversation             // and nothing else
)

// digest stands for a label in a sixth of the room. With 128 bits and secret seeds, two never coincide in practice.
type digest [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func (l label) digest() digest {
	return digest{maphash.Comparable(seeds[0], l), maphash.Comparable(seeds[1], l)}
}

// entry is a commitment on record.
type entry struct {
	Commitment
	serial   int
	links    []link
	siblings *[]*entry // all that its message has added between the same agents, itself included
}

// link is an entry's place in the ring of those with one label.
type link struct {
	key        digest
	prev, next *link
	entry      *entry
}

// index has the oldest link of each label.
type index map[digest]*link

func (x index) file(e *entry, labels []label) {
	e.links = make([]link, len(labels))
	for i, label := range labels {
		l := &e.links[i]
		*l = link{label.digest(), l, l, e}
		if first := x[l.key]; first == nil {
			x[l.key] = l
		} else {
			l.prev, l.next = first.prev, first
			l.prev.next, first.prev = l, l
		}
	}
}

func (x index) remove(e *entry) {
	for i := range e.links {
		l := &e.links[i]
		l.prev.next, l.next.prev = l.next, l.prev
		if l.next == l {
			delete(x, l.key)
		} else if x[l.key] == l {
			x[l.key] = l.next
		}
	}
	e.links = nil
}

// under yields the entries that have a label, the oldest first.
func (x index) under(label label) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		first := x[label.digest()]
		for l := first; l != nil && yield(l.entry) && l.next != first; {
			l = l.next
		}
	}
}

// labels appends those under which a commitment is filed.
func (c *Commitment) labels(labels []label) []label {
	debtor := fold(c.Debtor)
	for _, addressee := range [...]string{c.Creditor, c.replyTo} {
		if addressee == "" {
			continue
		}
		creditor := fold(addressee)
		add := func(debtor, conversation string, by clue, value string) {
			labels = append(labels, label{debtor, creditor, c.Action, conversation, by, value})
		}
		add(debtor, c.Conversation, byConversation, "")
		add(debtor, c.Conversation, byID, c.ID)
		add("", c.Conversation, byID, c.ID) // for an answer in the stead of a debtor who is not named
		if c.ID != "" && c.Conversation != "" {
			add(debtor, "", byIDAlone, c.ID)
		}
		if c.ownID != "" {
			add(debtor, c.Conversation, byID, c.ownID)
		}
		if c.Content != "" {
			add(debtor, c.Conversation, byContent, c.Content)
		}
	}
	return labels
}

// labels appends those under which to look for what an operator answers, the surest first. They lack the action.
func (op *Operator) labels(labels []label) []label {
	debtor, creditor := fold(op.Debtor), fold(op.Creditor)
	add := func(conversation string, by clue, value string) {
		labels = append(labels, label{debtor, creditor, "", conversation, by, value})
	}
	if op.ID != "" || debtor == "" {
		add(op.Conversation, byID, op.ID)
	}
	switch {
	case op.ID == "":
	case op.Conversation == "":
		add("", byIDAlone, op.ID)
	default:
		add("", byID, op.ID)
	}
	switch {
	case op.ID == "" || op.rule.wide:
		add(op.Conversation, byContent, op.Content)
		add(op.Conversation, byConversation, "")
	case op.Conversation != "":
		add(op.Conversation, byID, "")
	}
	return labels
}

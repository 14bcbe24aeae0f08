package casa

import (
	"hash/maphash"
	"iter"
)

// A label is what a message may know of a commitment. Each commitment is filed under several, so that finding the one
// that a message answers takes the same time however many are open.
type label struct {
	debtor, creditor, action, conversation digest
	by                                     clue
	value                                  digest
}

type clue uint64 // a full word, so that a label has no padding and is hashed in one piece

const (
	byID           clue = iota // in its conversation; the value is empty for a commitment that has no id
	byIDAlone                  // for an answer that gives no conversation
	byContent                  // in its conversation
	byConversation             // and nothing else
	byParty                    // in its conversation, with one of the two agents left out
)

// digest stands for a text or a label. With 128 bits and secret seeds, two never coincide in practice.
type digest [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// none is the digest of the empty text.
var none digest

func digestOf(text string) digest {
	if text == "" {
		return none
	}
	return digest{maphash.String(seeds[0], text), maphash.String(seeds[1], text)}
}

// digestOfName is digestOf(fold(name)), with no copy of an ordinary name on the heap.
func digestOfName(name string) digest {
	var room [96]byte
	folded := append(room[:0], name...)
	if name == "" || !lowerASCII(folded) {
		return digestOf(fold(name))
	}
	return digest{maphash.Bytes(seeds[0], folded), maphash.Bytes(seeds[1], folded)}
}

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
	debtor, action, conversation, id := digestOfName(c.Debtor), digestOf(c.Action), digestOf(c.Conversation), digestOf(c.ID)
	for _, addressee := range [...]string{c.Creditor, c.replyTo} {
		if addressee == "" {
			continue
		}
		creditor := digestOfName(addressee)
		add := func(debtor, conversation digest, by clue, value digest) {
			labels = append(labels, label{debtor, creditor, action, conversation, by, value})
		}
		add(debtor, conversation, byConversation, none)
		add(debtor, conversation, byID, id)
		add(none, conversation, byID, id) // for an answer in the stead of a debtor who is not named
		if c.ID != "" && c.Conversation != "" {
			add(debtor, none, byIDAlone, id)
		}
		if c.ownID != "" {
			add(debtor, conversation, byID, digestOf(c.ownID))
		}
		if c.Content != "" {
			add(debtor, conversation, byContent, digestOf(c.Content))
		}
	}
	return labels
}

// labels appends those under which to look for what an operator answers, the surest first. They lack the action.
func (op *Operator) labels(labels []label) []label {
	debtor, creditor, conversation, id := digestOfName(op.Debtor), digestOfName(op.Creditor), digestOf(op.Conversation), digestOf(op.ID)
	add := func(conversation digest, by clue, value digest) {
		labels = append(labels, label{debtor, creditor, none, conversation, by, value})
	}
	if id != none || debtor == none {
		add(conversation, byID, id)
	}
	switch {
	case id == none:
	case conversation == none:
		add(none, byIDAlone, id)
	default:
		add(none, byID, id)
	}
	switch {
	case id == none || op.rule.wide:
		add(conversation, byContent, digestOf(op.Content))
		add(conversation, byConversation, none)
	case conversation != none:
		add(conversation, byID, none)
	}
	return labels
}

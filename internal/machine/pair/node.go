package pair

import (
	"bytes"
	"encoding/binary"
	"sync/atomic"
)

// Node is a state of a pair.
type Node struct {
	known [4]atomic.Pointer[outcomes]
	rare  *rare
	Summary
	size int32    // of the packed state
	head [52]byte // of the packed state, kept here because fetching it from elsewhere costs more than the rest
}

// Summary is what a step needs of the node that it leads to. An edge has a copy, so that the node need not be fetched.
type Summary struct {
	Hash   uint64 // of what it means
	Facts  uint64 // the first word of them
	Number int32  // among those of its link
}

// rare is what few nodes have.
type rare struct {
	tail   []byte // of the packed state
	facts  []uint64
	traced *state // with what ties it to the steps of a run; nil in an interned node
	label  *Label // of the one edge that leads to a traced node
}

// FactWord gives a word of the facts of one of the link's nodes.
func (l *Link) FactWord(n *Summary, i int) uint64 {
	if i == 0 {
		return n.Facts
	}
	return l.Node(int(n.Number)).rare.facts[i]
}

// Label names an edge from a traced node.
func (l *Link) Label(e *Edge) *Label { return l.Node(int(e.To.Number)).rare.label }

func (n *Node) traced() *state {
	if n.rare == nil {
		return nil
	}
	return n.rare.traced
}

func (n *Node) appendPacked(to []byte) []byte {
	to = append(to, n.head[:min(int(n.size), len(n.head))]...)
	if n.rare != nil {
		to = append(to, n.rare.tail...)
	}
	return to
}

// AppendTo appends the node's packed state after its length, for [search.CutPart].
func (n *Node) AppendTo(to []byte) []byte {
	return n.appendPacked(binary.AppendUvarint(to, uint64(n.size)))
}

func (n *Node) is(packed []byte) bool {
	cut := min(len(packed), len(n.head))
	return int(n.size) == len(packed) && bytes.Equal(n.head[:cut], packed[:cut]) && (cut == len(packed) || bytes.Equal(n.rare.tail, packed[cut:]))
}

// outcomes is a list of the actions that have been worked out for a node.
type outcomes struct {
	action Action
	edges  []Edge
	next   *outcomes
}

// Known gives the edges of an action, if they have been worked out.
func (n *Node) Known(a Action) ([]Edge, bool) {
	for o := n.known[a%4].Load(); o != nil; o = o.next {
		if o.action == a {
			return o.edges, true
		}
	}
	return nil, false
}

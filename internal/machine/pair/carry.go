package pair

import "github.com/sccheck/sccheck/internal/search"

// Where nearly every state has a node of its own, interning them gains nothing, and each rank of a cluster would have to
// hold them all. The states of a link that is [Link.Carried] have the node's bytes in place of its number. A worker then
// keeps a few nodes, and fills them anew for each state.

// loans is the nodes of one worker.
type loans struct {
	nodes []*Node
	inUse int
}

// Revive gives a node for a packed state of a carried link. The nodes and edges that the worker gave before are void.
func (w *Worker) Revive(l *Link, packed []byte) *Node {
	w.loans.inUse = 0
	w.outcomeSlab.rewind()
	w.edgeSlab.rewind()
	l.unpack(&w.from, packed)
	w.loaded = w.lend(l, &w.from, packed)
	return w.loaded
}

// lend is [Worker.intern] for a carried link. Only equal states in a row share a node.
func (w *Worker) lend(l *Link, p *state, packed []byte) *Node {
	own := &w.loans
	if own.inUse > 0 && own.nodes[own.inUse-1].is(packed) {
		return own.nodes[own.inUse-1]
	}
	if own.inUse == len(own.nodes) {
		own.nodes = append(own.nodes, l.memo.newNode())
	}
	n := own.nodes[own.inUse]
	own.inUse++
	*n = Node{Summary: Summary{Number: n.Number}}
	w.fill(l, n, search.Hash(packed), p, packed)
	return n
}

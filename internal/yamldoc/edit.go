package yamldoc

import (
	"slices"
)

// Edit gives a mapping with the changes made to it in order. Each key is a dotted path, whose missing parents are
// created; a null value removes the key. Only the mappings on the paths are copied, and each of them once.
// It also gives the dotted keys of the removals that found nothing to remove.
func (c *Checker) Edit(root *Node, changes []Pair) (edited *Node, absent []*Node) {
	e := editor{}
	root = e.own(root)
	for _, change := range changes {
		if !c.change(e, root, change) && change.Value.Kind == Null {
			absent = append(absent, change.Key)
		}
	}
	for n := range e {
		n.Pairs = slices.DeleteFunc(n.Pairs, func(p Pair) bool { return p.Key == nil })
	}
	return root, absent
}

// Path splits a dotted key at each dot that is outside brackets.
func Path(dotted string) (path []string) {
	depth, start := 0, 0
	for i, r := range dotted {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == '.' && depth <= 0:
			path, start = append(path, dotted[start:i]), i+1
		}
	}
	return append(path, dotted[start:])
}

// editor has the mappings that an edit made and so may change, each with the index of its keys.
type editor map[*Node]map[string]int

func (e editor) own(n *Node) *Node {
	if e[n] != nil {
		return n
	}
	n = &Node{Kind: Map, Pairs: slices.Clone(n.Pairs), Implied: n.Implied, source: n.source, at: n.at}
	e[n] = make(map[string]int, len(n.Pairs))
	for i, p := range n.Pairs {
		e[n][p.Key.Text] = i
	}
	return n
}

// change reports whether the key was there.
func (c *Checker) change(e editor, n *Node, change Pair) (found bool) {
	dotted := change.Key
	path := Path(dotted.Text)
	if len(path) > MaxDepth || slices.Contains(path, "") {
		c.Errorf(dotted, "%s is not a dotted key, such as network.delay", Quote(dotted.Text))
		return false
	}
	offset := 0
	for depth, name := range path {
		var i int
		i, found = e[n][name]
		if !found {
			key := &Node{Kind: Scalar, Text: name, source: dotted.source, at: dotted.locate(offset)}
			i = len(n.Pairs)
			e[n][name] = i
			n.Pairs = append(n.Pairs, Pair{key, &Node{Implied: true, source: key.source, at: key.at}})
		}
		offset += len(name) + 1
		entry := &n.Pairs[i]
		switch last := depth == len(path)-1; {
		case last && change.Value.Kind == Null:
			delete(e[n], name)
			entry.Key = nil
		case last:
			entry.Value = change.Value
		case !entry.Value.IsMapping():
			c.ErrorfAt(dotted, offset, "cannot set %s: %.60s is %s, not a mapping; replace it as a whole",
				Quote(dotted.Text), dotted.Text[:offset-1], entry.Value.describe())
			return true
		default:
			entry.Value = e.own(entry.Value)
			n = entry.Value
		}
	}
	return found
}

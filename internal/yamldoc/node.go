// Package yamldoc reads the YAML files that people write by hand, and says where and why one is wrong.
//
// A [Checker] parses text into a tree of [Node], and its other methods take values out of that tree. They record what
// is wrong and carry on, so that one pass finds all errors. They take a nil node for an absent key, and report nothing
// about it:
//
//	var c yamldoc.Checker
//	root := c.Parse("shop.yaml", text)
//	fields := c.Fields(root, "a shop", "name", "tills")
//	c.Require(root, fields, "a shop", "name")
//	name, _ := c.Text(fields["name"], "name")
//	tills, _ := c.Int(fields["tills"], "tills", 0, 99)
//	return Shop{name, tills}, c.Err()
package yamldoc

// The limits on a document.
const (
	MaxBytes = 1 << 20 // of the file
	MaxSize  = 1 << 20 // of its content, as [Node.Size] counts it
	MaxDepth = 64      // of lists and mappings inside one another
)

// Kind is the shape of a node.
type Kind uint8

// The kinds of node. A scalar has no type until it is read, so `yes` can be a name and "2" a number.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a value with its place in the text. Aliases are resolved and merge keys applied, so a node can have several
// parents: never change one.
type Node struct {
	Kind  Kind
	Text  string  // of a Scalar, or how a Null was spelled
	Items []*Node // of a List
	Pairs []Pair  // of a Map, in the order written, with no key twice

	Implied bool // it was not written, but made by [Checker.Edit] as the missing parent of a key

	source *source
	at     int // an index into the source's text
	size   int
}

// Pair is one entry of a mapping. Its key is a Scalar.
type Pair struct{ Key, Value *Node }

// Get gives the value of a key, or nil if n is not a mapping with that key.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, p := range n.Pairs {
		if p.Key.Text == key {
			return p.Value
		}
	}
	return nil
}

// Keys gives the keys of a mapping.
func (n *Node) Keys() []string {
	if n == nil {
		return nil
	}
	keys := make([]string, len(n.Pairs))
	for i, p := range n.Pairs {
		keys[i] = p.Key.Text
	}
	return keys
}

// Empty reports whether n is a list or a mapping with nothing in it.
func (n *Node) Empty() bool {
	return n != nil && (n.Kind == List || n.Kind == Map) && len(n.Items)+len(n.Pairs) == 0
}

// Size measures a parsed node with its aliases written out: the bytes of each text, and a few more for each node.
func (n *Node) Size() int { return n.size }

const nodeSize = 4

func (n *Node) describe() string {
	switch {
	case n.Kind == List:
		return "a list"
	case n.Kind == Map:
		return "a mapping"
	case n.Kind == Null && n.Text == "":
		return "nothing"
	}
	return Quote(n.Text)
}

// Without gives a copy of a parsed mapping that lacks a key.
func (n *Node) Without(key string) *Node {
	rest := &Node{Kind: Map, source: n.source, at: n.at, size: nodeSize}
	for _, p := range n.Pairs {
		if p.Key.Text != key {
			rest.Pairs = append(rest.Pairs, p)
			rest.size += p.Key.size + p.Value.size
		}
	}
	return rest
}

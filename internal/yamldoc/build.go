package yamldoc

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// builder turns the library's nodes into ours. It visits each once, however many aliases it has.
type builder struct {
	*Checker
	source   *source
	anchored map[*yaml.Node]*Node // nil while the node is being built
	failed   bool                 // the tree is not worth checking
}

func (b *builder) fail(n *Node, format string, args ...any) {
	if !b.failed {
		b.Errorf(n, format, args...)
	}
	b.failed = true
}

func (b *builder) node(y *yaml.Node) *Node {
	n := &Node{source: b.source, at: b.source.index(y.Line, y.Column), size: nodeSize}
	if b.failed {
		return n
	}
	if y.Kind == yaml.AliasNode {
		if target := b.anchored[y.Alias]; target != nil {
			return target
		}
		b.fail(n, "the alias *%.60s is inside the value that it stands for", y.Value)
		return n
	}
	b.checkTag(n, y)
	switch y.Kind {
	case yaml.SequenceNode:
		n.Kind = List
		for _, item := range y.Content {
			n.Items = append(n.Items, b.child(n, item))
		}
	case yaml.MappingNode:
		n.Kind = Map
		b.mapping(n, y)
	default:
		n.Text, n.size = y.Value, nodeSize+len(y.Value)
		if y.ShortTag() != "!!null" {
			n.Kind = Scalar
		}
	}
	if y.Anchor != "" {
		b.anchored[y] = n
	}
	return n
}

func (b *builder) child(parent *Node, y *yaml.Node) *Node {
	n := b.node(y)
	if parent.size += n.size; parent.size > MaxSize {
		b.fail(&Node{source: b.source, at: b.source.index(y.Line, y.Column)},
			"the content, with its aliases written out, is larger than the limit of %d MiB", MaxSize>>20)
	}
	return n
}

// checkTag reads the source, because the library drops a lone `!`, and `! x` must not pass for `x`.
func (b *builder) checkTag(n *Node, y *yaml.Node) {
	standard := []string{"!!str", "!!int", "!!bool", "!!null", "!!seq", "!!map"}
	at := b.source.skipMark(n.at, '&')
	if y.Kind == yaml.MappingNode && y.Style == 0 {
		return // a block mapping starts where its first key does
	}
	if b.source.char(at) == '!' && (b.source.char(at+1) != '!' || !slices.Contains(standard, y.ShortTag())) {
		b.fail(n, "a value that starts with ! is a YAML tag; quote it, or write `not` for negation")
	}
}

func (b *builder) mapping(n *Node, y *yaml.Node) {
	var written []Pair
	first := map[string]*yaml.Node{}
	for i := 0; i+1 < len(y.Content) && !b.failed; i += 2 {
		key, value := b.child(n, y.Content[i]), b.child(n, y.Content[i+1])
		earlier := first[key.Text]
		switch {
		case key.Kind == List || key.Kind == Map:
			b.Errorf(key, "expected a key, found %s", key.describe())
		case len(written) > 0 && splitAtComma(y, i):
			last := &written[len(written)-1]
			last.Value = b.rejoin(last.Value, key)
		case earlier != nil:
			b.errorAt(b.source, b.source.index(y.Content[i].Line, y.Content[i].Column),
				"repeated key %s; the first is on line %d", Quote(key.Text), earlier.Line)
		default:
			first[key.Text] = y.Content[i]
			written = append(written, Pair{key.withText(key.Text), value})
		}
	}
	for _, p := range written {
		if first[p.Key.Text].ShortTag() != "!!merge" {
			n.Pairs = append(n.Pairs, p)
			continue
		}
		for _, merged := range b.merged(p.Value) {
			if first[merged.Key.Text] == nil {
				first[merged.Key.Text] = y
				n.Pairs = append(n.Pairs, merged)
			}
		}
	}
}

// merged gives the entries that the value of a `<<` key offers, the strongest first.
func (b *builder) merged(value *Node) (pairs []Pair) {
	sources := []*Node{value}
	if value.Kind == List {
		sources = value.Items
	}
	for _, m := range sources {
		if m.Kind != Map {
			b.Errorf(m, "<< merges a mapping or a list of mappings, not %s", m.describe())
		}
		pairs = append(pairs, m.Pairs...)
	}
	return pairs
}

// splitAtComma reports whether the i-th node of a mapping is the rest of the value before it, as `b)` is in
// `{when: f(a, b)}`.
func splitAtComma(y *yaml.Node, i int) bool {
	before, key, value := y.Content[i-1], y.Content[i], y.Content[i+1]
	return y.Style&yaml.FlowStyle != 0 && before.Kind == yaml.ScalarNode && before.Style == 0 &&
		key.Style == 0 && isBlank(value) && strings.ContainsAny(key.Value, " )")
}

// rejoin reports a split value, and mends it so that no other error follows from it.
func (b *builder) rejoin(value, rest *Node) *Node {
	if b.Full() {
		return value
	}
	whole := value.withText(value.Text + ", " + rest.Text)
	b.ErrorfAt(whole, len(value.Text), "inside {…} a comma ends the value; quote the expression: %s", Quote(whole.Text))
	return whole
}

// withText gives a scalar in the place of n.
func (n *Node) withText(text string) *Node {
	if n.Kind == Scalar && n.Text == text {
		return n
	}
	return &Node{Kind: Scalar, Text: text, source: n.source, at: n.at, size: nodeSize + len(text)}
}

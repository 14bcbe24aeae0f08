package yamldoc

import (
	"slices"
	"strings"
	"unicode"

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
	n := b.place(y)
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
	parent.size += n.size
	if parent.size > MaxSize {
		b.fail(b.place(y), "the content, with its aliases written out, is larger than the limit of %d MiB", MaxSize>>20)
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

// checkSpaces refuses a key that took in what was meant as its indentation, or as the space after it.
func (b *builder) checkSpaces(key *Node, y *yaml.Node) {
	if y.Style != 0 || y.Kind != yaml.ScalarNode || !strings.ContainsFunc(y.Value, unicode.IsSpace) {
		return
	}
	if match := falseSpace.FindStringSubmatch(y.Value); match != nil {
		b.fail(key, falseSpaceMessage, []rune(match[1])[0])
	}
}

func (b *builder) mapping(n *Node, y *yaml.Node) {
	var merge *Node
	mergeAt, lineOf := 0, make(map[string]int, len(y.Content)/2)
	for i := 0; i+1 < len(y.Content) && !b.failed; i += 2 {
		written := y.Content[i]
		key, value := b.child(n, written), b.child(n, y.Content[i+1])
		b.checkSpaces(key, written)
		if rest := splitValue(y, i); len(rest) > 0 {
			value = b.rejoin(value, rest)
			i += 2 * len(rest)
		}
		switch line, repeated := lineOf[key.Text]; {
		case key.Kind == List || key.Kind == Map:
			b.Errorf(key, "expected a key, found %s", key.describe())
			continue
		case repeated:
			b.Errorf(b.place(written), "repeated key %s; the first is on line %d", Quote(key.Text), line)
			continue
		case written.ShortTag() == "!!merge":
			merge, mergeAt = value, len(n.Pairs)
		default:
			n.Pairs = append(n.Pairs, Pair{key.withText(key.Text), value})
		}
		lineOf[key.Text] = written.Line
	}
	if merge != nil && !b.failed {
		n.Pairs = slices.Insert(n.Pairs, mergeAt, b.merged(merge, lineOf)...)
	}
}

// merged gives the entries that the value of a `<<` key brings in. The first with a key wins, unless the mapping has
// that key itself.
func (b *builder) merged(value *Node, taken map[string]int) (pairs []Pair) {
	for _, m := range OneOrMore(value) {
		if m.Kind != Map {
			b.Errorf(m, "<< merges a mapping or a list of mappings, not %s", m.describe())
		}
		for _, p := range m.Pairs {
			if _, ok := taken[p.Key.Text]; !ok {
				taken[p.Key.Text] = 0
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

// splitValue gives the keys that are really the rest of the value of a mapping's i-th node, as `b)` is in
// `{when: f(a, b)}`.
func splitValue(y *yaml.Node, i int) (rest []*yaml.Node) {
	if value := y.Content[i+1]; y.Style&yaml.FlowStyle == 0 || value.Kind != yaml.ScalarNode || value.Style != 0 {
		return nil
	}
	for i += 2; i+1 < len(y.Content); i += 2 {
		key := y.Content[i]
		if key.Style != 0 || !isBlank(y.Content[i+1]) || !strings.ContainsAny(key.Value, " )") {
			break
		}
		rest = append(rest, key)
	}
	return rest
}

// rejoin reports a split value. If a bracket shows that it was one, it mends it, so that no other error follows.
func (b *builder) rejoin(value *Node, rest []*yaml.Node) *Node {
	if strings.Count(value.Text, "(") <= strings.Count(value.Text, ")") {
		b.fail(b.place(rest[0]), "expected `key: value`, found %s; inside {…} a comma ends a value, so quote one that "+
			"has a comma", Quote(rest[0].Value))
		return value
	}
	parts := []string{value.Text}
	for _, y := range rest {
		parts = append(parts, y.Value)
	}
	whole := value.withText(strings.Join(parts, ", "))
	b.ErrorfAt(whole, len(value.Text), "inside {…} a comma ends the value; quote the expression: %s", Quote(whole.Text))
	return whole
}

// place gives an empty node at the position of y.
func (b *builder) place(y *yaml.Node) *Node {
	return &Node{source: b.source, at: b.source.index(y.Line, y.Column), size: nodeSize}
}

// withText gives a scalar in the place of n.
func (n *Node) withText(text string) *Node {
	if n.Kind == Scalar && n.Text == text {
		return n
	}
	return &Node{Kind: Scalar, Text: text, source: n.source, at: n.at, size: nodeSize + len(text)}
}

package logrecord

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// Paths is a list of dotted paths into a record. A dot can be a step into an object, into a list or into a string that
// holds an object, or be part of a name, as in "rpc.method".
type Paths struct {
	list  []string
	nodes map[string]pathNode
}

// pathNode is a path, or the start of one.
type pathNode struct {
	index  int // in the list; -1 if it is not there
	goesOn bool
}

// Add gives the position of a path among a record's Values.
func (p *Paths) Add(path string) int {
	if i := slices.Index(p.list, path); i >= 0 {
		return i
	}
	if p.nodes == nil {
		p.nodes = map[string]pathNode{}
	}
	for i, c := range path {
		if c != '.' {
			continue
		}
		node, known := p.nodes[path[:i]]
		if !known {
			node.index = -1
		}
		p.nodes[path[:i]] = pathNode{node.index, true}
	}
	p.nodes[path] = pathNode{len(p.list), p.nodes[path].goesOn}
	p.list = append(p.list, path)
	return len(p.list) - 1
}

// At gives the path at a position.
func (p *Paths) At(i int) string { return p.list[i] }

func (p *Paths) pick(object string, values []gjson.Result) {
	clear(values)
	walk("", gjson.Parse(object), func(path string, value gjson.Result) bool {
		node, known := p.nodes[path]
		if known && node.index >= 0 {
			values[node.index] = value
		}
		return node.goesOn
	})
}

// walk visits the members of a value, and those of each member for which visit says true.
func walk(prefix string, value gjson.Result, visit func(path string, value gjson.Result) bool) {
	value, isList := opened(value), value.IsArray()
	if value.Type != gjson.JSON {
		return
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if isList {
			key.Str = strconv.Itoa(int(key.Num))
		}
		if path := prefix + key.Str; visit(path, member) {
			walk(path+".", member, visit)
		}
		return true
	})
}

// opened gives the object that a string holds, as when one logger wraps another's line, or else the value as it is.
func opened(value gjson.Result) gjson.Result {
	if value.Type == gjson.String {
		if start := objectStart([]byte(value.Str)); start >= 0 {
			return gjson.Parse(value.Str[start:])
		}
	}
	return value
}

// Leaf is a value that has no members, with its path.
type Leaf struct {
	Path  string
	Value gjson.Result
}

// Leaves lists the first few hundred leaves of a record.
func Leaves(object string) []Leaf {
	var leaves []Leaf
	visits := 0
	walk("", gjson.Parse(object), func(path string, value gjson.Result) bool {
		visits++
		if visits > 300 {
			return false
		}
		if opened(value).Type != gjson.JSON {
			leaves = append(leaves, Leaf{path, value})
		}
		return true
	})
	return leaves
}

package chart

import (
	"fmt"
	"strings"

	"github.com/emicklei/dot"
)

// A Graph is a labelled state graph.
type Graph struct {
	Title  string
	States []State
	Edges  []Edge
}

// A State is a node of a Graph.
type State struct {
	Label   string // it may have several lines
	Initial bool   // drawn with an arrow from nowhere
	Final   bool   // drawn with a double border
	Bad     bool   // drawn as a red octagon
}

// An Edge is a step between two states, given as indexes of Graph.States.
type Edge struct {
	From, To int
	Label    string
	OnPath   bool // part of the one highlighted path
}

// DOT draws the graph for Graphviz.
func (g Graph) DOT() string {
	out := newDOT(g.Title, g.legend())
	nodes := make([]dot.Node, len(g.States))
	for i, s := range g.States {
		nodes[i] = s.draw(out, i)
	}
	for _, e := range g.Edges {
		edge := out.Edge(nodes[e.From], nodes[e.To])
		edge.Attrs("label", dotLabel(" "+e.Label, graphColumns, flushLeft), "fontname", dotFont, "fontsize", 10,
			"color", light.muted)
		if e.OnPath {
			edge.Attrs("color", light.fault, "fontcolor", light.fault, "fontname", dotBold, "penwidth", 3, "weight", 10)
			nodes[e.From].Attr("penwidth", 2.5)
			nodes[e.To].Attr("penwidth", 2.5)
		}
	}
	return out.String()
}

const graphColumns = 48

func (s State) draw(out *dot.Graph, i int) dot.Node {
	node := out.Node(fmt.Sprintf("state%09d", i))
	node.Attrs("label", dotLabel(s.Label, graphColumns, flushLeft), "shape", "box", "style", "rounded",
		"fontname", dotFont, "fontsize", 10, "height", 0.3)
	if s.Final {
		node.Attr("peripheries", 2)
	}
	if s.Bad {
		node.Attrs("shape", "octagon", "style", "filled", "color", light.fault, "fillcolor", light.faultFill)
	}
	if s.Initial {
		start := out.Node(fmt.Sprintf("start%09d", i))
		start.Attrs("label", "", "shape", "point", "width", 0.12)
		out.Edge(start, node)
	}
	return node
}

// legend explains the marks that this graph uses.
func (g Graph) legend() string {
	var final, bad, path bool
	for _, s := range g.States {
		final, bad = final || s.Final, bad || s.Bad
	}
	for _, e := range g.Edges {
		path = path || e.OnPath
	}
	var keys []string
	if final {
		keys = append(keys, "Double border: final state.")
	}
	if bad {
		keys = append(keys, "Octagon: bad state.")
	}
	if path {
		keys = append(keys, "Heavy arrows: a shortest path.")
	}
	return strings.Join(keys, " ")
}

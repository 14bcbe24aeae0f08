package chart

import (
	"fmt"
	"math"

	"github.com/emicklei/dot"
)

// arrow draws the arrow that ends at e, as an edge for each straight part.
func (d *dotGrid) arrow(e *event) {
	parts, head := d.parts(e)
	colour := d.colour(e)
	for _, part := range parts {
		part.Attrs("color", colour, "penwidth", 1.3, "arrowsize", 0.8, head, "none")
		if e.arrowMarked() {
			part.Attr("penwidth", 2.2)
		}
		switch e.stroke() {
		case strokeRepeated:
			part.Attrs("color", colour+":transparent:"+colour, "penwidth", 1)
		case strokeLost:
			part.Attr("style", "dashed")
		case strokeStranded:
			part.Attr("style", "dotted")
		case strokePlain, strokeIgnored, strokeVanished:
		}
	}
	parts[len(parts)-1].Attr(head, e.dotHead())
}

func (e *event) dotHead() string {
	switch {
	case e.kind == Lose || e.kind == Vanish:
		return "none" // Graphviz has no cross, so the node at the tip is one
	case e.kind == stranded:
		return "vee"
	case e.ignored:
		return "odotonormal"
	case e.repeated:
		return "normalnormal"
	}
	return "normal"
}

// parts returns the edges for the arrow that ends at e, and the attribute that shapes its head. Between neighbours in
// a rank it is the edge that holds them in order, for Graphviz would bend a second one.
func (d *dotGrid) parts(e *event) (parts []dot.Edge, head string) {
	rank := d.ranks[e.index+1]
	switch {
	case e.kind == Instant && e.to == e.from+1:
		return []dot.Edge{rank.across[e.to].Attr("style", "solid")}, "arrowhead"
	case e.kind == Instant && e.to == e.from-1:
		return []dot.Edge{rank.across[e.from].Attr("style", "solid").Attr("dir", "back")}, "arrowtail"
	}
	from, fromPort, endPort := d.ranks[e.origin().index+1].lanes[e.from], "", ""
	if e.send != nil && e.to > e.from {
		fromPort, endPort = "e", "w"
	} else if e.send != nil && e.to < e.from {
		fromPort, endPort = "w", "e"
	}
	if !e.boxed() {
		endPort = ""
	}
	add := func(to dot.Node, toPort string) {
		part := d.graph.Edge(from, to)
		part.Attrs("constraint", false, "weight", 0, "tailport", fromPort, "headport", toPort)
		parts, from, fromPort = append(parts, part), to, toPort
	}
	var passed *event
	for _, c := range d.route(e) {
		if c.of == passed {
			// The post itself is this part, since Graphviz garbles an edge between the ports of neighbours in a rank.
			from.Attrs("shape", "box", "color", d.colour(e), "penwidth", 0.7)
			fromPort = "s"
			continue
		}
		passed = c.of
		post, port := d.post(c.of, c.x), "s"
		post.Attr("height", inches(2*math.Abs(c.y-d.middle(c.of))))
		if c.y < d.middle(c.of) {
			port = "n"
		}
		add(post, port)
	}
	add(d.end(e), endPort)
	return parts, "arrowhead"
}

// end returns the node at the tip of the arrow that ends at e.
func (d *dotGrid) end(e *event) dot.Node {
	if e.kind == Instant || e.arrives() {
		return d.ranks[e.index+1].lanes[e.to]
	}
	end := d.post(e, d.tip(e).x)
	if e.kind == Lose || e.kind == Vanish {
		end.Attrs("label", dotLabel("✕", 0, centred), "fontcolor", d.colour(e), "fontname", dotBold, "fontsize", 16)
	}
	return end
}

type dotPost struct {
	node dot.Node
	x    float64
}

// post adds an invisible node of no width to an event's rank. Graphviz takes no coordinates and cannot be trusted to
// find a way itself, so an arrow bends at the top or the foot of such a post. Edges hold it beside its lane, and
// in order with the rank's other nodes.
func (d *dotGrid) post(e *event, x float64) dot.Node {
	rank, lane := &d.ranks[e.index+1], e.lane()
	post := rank.graph.Node(fmt.Sprintf("post%09d.%06d", e.index, len(rank.posts)))
	post.Attrs("label", "", "shape", "none", "fixedsize", "shape", "margin", 0, "width", 0.01, "height", 0.01)
	near, far := [2]dot.Node{rank.lanes[lane], post}, [2]dot.Node{post, rank.all[lane+2]}
	if x < d.laneX[lane] {
		near, far = [2]dot.Node{post, rank.lanes[lane]}, [2]dot.Node{rank.all[lane], post}
	}
	gap := math.Abs(x-d.laneX[lane]) - e.box().width/2
	rank.graph.Edge(near[0], near[1]).Attrs("style", "invis", "weight", 10, "minlen", units(gap))
	rank.graph.Edge(far[0], far[1]).Attr("style", "invis")
	for _, other := range rank.posts {
		if other.x <= x {
			rank.graph.Edge(other.node, post).Attr("style", "invis")
		} else {
			rank.graph.Edge(post, other.node).Attr("style", "invis")
		}
	}
	rank.posts = append(rank.posts, dotPost{post, x})
	return post
}

// colour is that of the arrow that ends at e.
func (d *dotGrid) colour(e *event) string {
	switch {
	case e.arrowMarked():
		return d.mark.ink
	case e.arrowAside():
		return light.rule
	case e.stroke() == strokePlain:
		return light.arrow
	case e.stroke() == strokeStranded:
		return light.muted
	}
	return light.odd
}

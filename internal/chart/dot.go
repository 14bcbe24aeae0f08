package chart

import (
	"fmt"
	"strings"

	"github.com/emicklei/dot"

	"github.com/sccheck/sccheck/internal/plaintext"
)

const (
	dotFont = "Helvetica"
	dotBold = "Helvetica-Bold"
	dotSize = 11 // points
)

// A justification is the escape with which DOT ends a line of a label.
type justification string

const (
	flushLeft  justification = `\l`
	flushRight justification = `\r`
	centred    justification = `\n`
)

// Graphviz reads entities even in quoted labels.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// dotLabel is the only way that text gets into DOT.
func dotLabel(text string, columns int, end justification) dot.Literal {
	var b strings.Builder
	for _, line := range plaintext.Wrap(text, columns) {
		b.WriteString(dotEscaper.Replace(line) + string(end))
	}
	return dot.Literal(`"` + b.String() + `"`)
}

func newDOT(title, caption string) *dot.Graph {
	g := dot.NewGraph(dot.Directed)
	g.Attrs("fontname", dotFont, "fontsize", 13, "labelloc", "t", "labeljust", "l", "pad", 0.2)
	if text := strings.Trim(title+"\n"+caption, "\n"); text != "" {
		g.Attr("label", dotLabel(text+"\n ", captionColumns, flushLeft))
	}
	return g
}

// DOT draws the chart for Graphviz's dot: a grid with a rank for each row, and all remarks in a column at the right.
func (c Chart) DOT() string {
	l := c.layout()
	d := dotGrid{layout: l, graph: newDOT(c.Title, c.Caption)}
	d.graph.Attrs("splines", "line", "nodesep", 0.3, "ranksep", 0.1, "outputorder", "edgesfirst")
	for _, e := range l.events {
		d.noteEms = max(d.noteEms, widest(plaintext.Wrap(d.note(e), noteColumns)))
		d.marginEms = max(d.marginEms, widest([]string{d.margin(e)}))
	}
	d.header()
	for _, e := range l.events {
		d.row(e)
	}
	if footer := d.addRank(); len(l.events) == 0 {
		setText(footer.note, dotLabel(noSteps, 0, flushLeft), 0)
	}
	for _, e := range l.events {
		if e.origin() != nil {
			d.arrow(e)
		}
	}
	return d.graph.String()
}

type dotGrid struct {
	*layout
	graph              *dot.Graph
	ranks              []dotRank // the header, then one for each event
	noteEms, marginEms float64
}

type dotRank struct {
	margin, note dot.Node
	lanes        []dot.Node
	all          []dot.Node
	across       []dot.Edge // from each node to the next
}

// addRank adds a row of invisible points, held in order and tied to those above.
func (d *dotGrid) addRank() dotRank {
	id := fmt.Sprintf("%09d", len(d.ranks)) // the library sorts ids as strings
	sub := d.graph.Subgraph(id)
	sub.Attrs("rank", "same", "label", "")
	nodes := make([]dot.Node, len(d.lanes)+2)
	var across []dot.Edge
	for i := range nodes {
		nodes[i] = sub.Node(fmt.Sprintf("%s.%06d", id, i))
		nodes[i].Attrs("label", "", "shape", "point", "width", 0, "color", light.rule, "group", fmt.Sprint("c", i))
		if i > 0 {
			across = append(across, sub.Edge(nodes[i-1], nodes[i]).Attr("style", "invis"))
		}
		if len(d.ranks) == 0 {
			continue
		}
		down := d.graph.Edge(d.ranks[len(d.ranks)-1].all[i], nodes[i])
		down.Attrs("weight", 1000, "dir", "none", "color", light.rule, "headclip", false, "tailclip", false)
		if i == 0 || i == len(nodes)-1 {
			down.Attr("style", "invis")
		}
	}
	rank := dotRank{margin: nodes[0], lanes: nodes[1 : len(nodes)-1], note: nodes[len(nodes)-1], all: nodes, across: across}
	rank.margin.Attr("shape", "none")
	rank.note.Attr("shape", "none")
	d.ranks = append(d.ranks, rank)
	return rank
}

// setText gives a node a label, and a least width so that a column's labels line up.
func setText(node dot.Node, label dot.Literal, ems float64) {
	node.Attrs("label", label, "shape", "box", "color", "transparent", "fontname", dotFont, "fontsize", dotSize,
		"margin", "0.08,0.04", "height", 0.25, "width", fmt.Sprintf("%.2f", ems*dotSize/72+0.2))
}

func (d *dotGrid) header() {
	rank := d.addRank()
	for i, node := range rank.lanes {
		setText(node, dotLabel(d.lanes[i], boxColumns, centred), 6)
		node.Attrs("style", "filled", "color", light.ink, "fillcolor", light.paper, "fontname", dotBold)
	}
}

func (d *dotGrid) note(e *event) string {
	return e.marked(d.sentence(e)) + "\n" + strings.Join(e.remarks().wrap(noteColumns), "\n")
}

func (d *dotGrid) margin(e *event) string {
	text := e.step
	if e.time != "" {
		text += "   t=" + e.time
	}
	if e.fault {
		text = d.mark.sign + "  " + text
	}
	return text
}

func (d *dotGrid) row(e *event) {
	rank := d.addRank()
	setText(rank.margin, dotLabel(d.margin(e), 0, flushRight), d.marginEms)
	setText(rank.note, dotLabel(d.note(e), noteColumns, flushLeft), d.noteEms)
	rank.margin.Attr("fontcolor", light.muted)
	if e.kind == Tick {
		rank.note.Attr("fontcolor", light.muted)
		for _, edge := range rank.across {
			edge.Attrs("style", "dotted", "dir", "none", "color", light.rule)
		}
	}
	if e.boxed() {
		box := rank.lanes[e.from]
		setText(box, dotLabel(e.text, boxColumns, centred), 0)
		box.Attrs("style", "filled", "color", light.muted, "fillcolor", light.paper)
		if e.speaks() {
			box.Attrs("style", "filled,rounded", "color", light.arrow, "fillcolor", light.boxFill)
		}
	}
	if e.fault {
		rank.margin.Attrs("fontcolor", d.mark.ink, "fontname", dotBold)
		rank.note.Attrs("style", "filled", "color", d.mark.ink, "fillcolor", d.mark.fill, "penwidth", 2)
	}
}

func (d *dotGrid) arrow(e *event) {
	end := d.ranks[e.index+1].lanes[e.to]
	edge, head := d.edge(e)
	colour := d.colour(e)
	edge.Attrs("color", colour, "penwidth", 1.3, "arrowsize", 0.8)
	if e.fault {
		edge.Attr("penwidth", 2.2)
	}
	switch e.stroke() {
	case strokeRepeated:
		edge.Attrs("color", colour+":transparent:"+colour, "penwidth", 1, head, "normalnormal")
	case strokeLost:
		edge.Attrs("style", "dashed", head, "none")
		setSign(end, "✕", colour) // Graphviz has no such arrowhead
	case strokeStranded:
		edge.Attrs("style", "dotted", head, "vee")
		setSign(end, "…", colour)
	}
	if e.ignored {
		edge.Attr(head, "odotonormal")
	}
}

// edge returns the edge for the arrow that ends at e, and the attribute that shapes its head. Between neighbours in a
// rank it is the edge that holds them in order, for Graphviz would bend a second one.
func (d *dotGrid) edge(e *event) (edge dot.Edge, head string) {
	rank := d.ranks[e.index+1]
	switch {
	case e.kind == Instant && e.to == e.from+1:
		return rank.across[e.to].Attr("style", "solid"), "arrowhead"
	case e.kind == Instant && e.to == e.from-1:
		return rank.across[e.from].Attr("style", "solid").Attr("dir", "back"), "arrowtail"
	}
	edge = d.graph.Edge(d.ranks[e.origin().index+1].lanes[e.from], rank.lanes[e.to])
	edge.Attrs("constraint", false, "weight", 0)
	return edge, "arrowhead"
}

func setSign(node dot.Node, sign, colour string) {
	node.Attrs("label", dotLabel(sign, 0, centred), "shape", "plain", "style", "filled", "fillcolor", light.paper,
		"color", "transparent", "fontcolor", colour, "fontname", dotBold, "fontsize", 16)
}

// colour is that of the arrow that ends at e.
func (d *dotGrid) colour(e *event) string {
	switch {
	case e.fault:
		return d.mark.ink
	case e.stroke() == strokePlain:
		return light.arrow
	case e.stroke() == strokeStranded:
		return light.muted
	}
	return light.odd
}

package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/emicklei/dot"

	"github.com/sccheck/sccheck/internal/plaintext"
)

const (
	dotFont   = "Helvetica"
	dotBold   = "Helvetica-Bold"
	dotItalic = "Helvetica-Oblique"
	dotSize   = 11 // points
)

// dotUnit is the least gap between two nodes, in pixels: 2 points. An edge's minlen within a rank is a multiple of it.
const dotUnit = 2.0 * fontSize / dotSize

func inches(pixels float64) string { return fmt.Sprintf("%.3f", pixels*dotSize/fontSize/72) }

func units(pixels float64) int { return max(1, int(math.Round(pixels/dotUnit))) }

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
	if l.dimmed {
		c.Caption = strings.TrimPrefix(c.Caption+"\nGrey steps have "+asideWords+".", "\n")
	}
	d := dotGrid{geometry: l.geometry(), graph: newDOT(c.Title, c.Caption)}
	d.placeRows(0)
	d.graph.Attrs("splines", "line", "nodesep", inches(dotUnit), "ranksep", inches(dotUnit), "outputorder", "edgesfirst")
	for _, e := range l.events {
		d.noteEms = max(d.noteEms, widest(plaintext.Wrap(d.note(e), noteColumns)))
		d.marginEms = max(d.marginEms, widest([]string{d.margin(e)}))
	}
	d.header()
	for _, e := range l.events {
		d.row(e)
	}
	d.footer()
	for _, e := range l.events {
		if e.origin() != nil {
			d.arrow(e)
		}
	}
	return d.graph.String()
}

type dotGrid struct {
	*geometry
	graph              *dot.Graph
	ranks              []dotRank // the header, then one for each event
	noteEms, marginEms float64
}

type dotRank struct {
	graph        *dot.Graph
	margin, note dot.Node
	lanes        []dot.Node
	all          []dot.Node
	across       []dot.Edge // from each node to the next
	lifelines    []dot.Edge // from the rank above to each lane
	posts        []dotPost
}

// addRank adds a row of invisible points, held in order and tied to those above.
func (d *dotGrid) addRank() dotRank {
	id := fmt.Sprintf("%09d", len(d.ranks)) // the library sorts ids as strings
	sub := d.graph.Subgraph(id)
	sub.Attrs("rank", "same", "label", "")
	nodes := make([]dot.Node, len(d.lanes)+2)
	var across, lifelines []dot.Edge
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
			continue
		}
		lifelines = append(lifelines, down)
		if above := len(d.ranks) - 2; above >= 0 && d.events[above].isDown(i-1) {
			down.Attrs("style", "dashed", "color", light.odd, "penwidth", 3)
		}
	}
	rank := dotRank{
		graph: sub, margin: nodes[0], lanes: nodes[1 : len(nodes)-1], note: nodes[len(nodes)-1], all: nodes,
		across: across, lifelines: lifelines,
	}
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
		setText(node, dotLabel(d.lanes[i], boxColumns, centred), 0)
		node.Attrs("style", "filled", "color", light.ink, "fillcolor", light.paper, "fontname", dotBold)
	}
	rank.margin.Attr("height", 0.4)
}

// footer ends the lifelines, and holds them as far apart as the geometry has them.
func (d *dotGrid) footer() {
	rank := d.addRank()
	if len(d.events) == 0 {
		setText(rank.note, dotLabel(noSteps, 0, flushLeft), 0)
	}
	x := slices.Concat([]float64{d.timeX - d.marginEms*fontSize/2 - boxPad}, d.laneX, []float64{d.noteX + d.noteEms*fontSize/2})
	for i, edge := range rank.across {
		edge.Attr("minlen", units(x[i+1]-x[i]))
	}
}

func (d *dotGrid) note(e *event) string {
	return e.marked(d.sentence(e)) + "\n" + strings.Join(e.remarks().wrap(noteColumns), "\n")
}

func (d *dotGrid) margin(e *event) string {
	text, time := e.margin()
	if time != "" {
		text += "   t=" + time
	}
	if e.flagged() {
		text = d.mark.sign + "  " + text
	}
	return text
}

func (d *dotGrid) row(e *event) {
	rank := d.addRank()
	setText(rank.margin, dotLabel(d.margin(e), 0, flushRight), d.marginEms)
	setText(rank.note, dotLabel(d.note(e), noteColumns, flushLeft), d.noteEms)
	rank.margin.Attrs("fontcolor", light.muted, "height", inches(d.rowY[e.index+1]-d.rowY[e.index]-dotUnit))
	if e.spans() {
		rank.note.Attr("fontcolor", light.muted)
		for _, edge := range rank.across {
			edge.Attrs("style", "dotted", "dir", "none", "color", light.rule)
		}
	}
	if e.continued {
		rank.lifelines[e.from].Attrs("color", dimmedIf(e.aside, light.muted), "penwidth", 3)
	}
	if e.boxed() {
		drawDOTBox(rank.lanes[e.lane()], e)
	}
	if e.aside {
		rank.note.Attrs("fontcolor", light.muted, "fontname", dotItalic)
	}
	if e.fault {
		rank.margin.Attrs("fontcolor", d.mark.ink, "fontname", dotBold)
		rank.note.Attrs("style", "filled", "color", d.mark.ink, "fillcolor", d.mark.fill, "penwidth", 2,
			"fontcolor", light.ink)
	}
}

func drawDOTBox(box dot.Node, e *event) {
	setText(box, dotLabel(e.boxText(), boxColumns, centred), 0)
	style, ink, fill := "filled", light.muted, light.paper
	switch e.frame() {
	case frameSpeech:
		style, ink, fill = "filled,rounded", light.arrow, light.boxFill
	case framePrivate:
		style = "filled,dashed"
	case frameOutage:
		style, ink = "filled,bold", light.odd
	case frameDeed, frameNone:
	}
	box.Attrs("style", style, "color", dimmedIf(e.aside, ink), "fillcolor", fill, "width", inches(e.box().width))
	if e.aside {
		box.Attrs("fillcolor", light.paper, "fontcolor", light.muted, "fontname", dotItalic)
	}
}

func dimmedIf(aside bool, colour string) string {
	if aside {
		return light.rule
	}
	return colour
}

package chart

import (
	"math"
	"strings"

	"github.com/sccheck/sccheck/internal/plaintext"
)

// Lengths, in the pixels of an SVG.
const (
	fontSize   = 13
	titleSize  = 16
	lineHeight = 18
	baseline   = 13.5 // below the top of a line
	pagePad    = 18
	rowPad     = 7
	boxPad     = 9
	laneGap    = 110  // the least distance between lifelines
	boldFactor = 1.13 // how much wider bold text is
)

// A geometry is where the columns and rows of a picture are. SVG and DOT share it, so their arrows take the same way.
type geometry struct {
	*layout
	stepX, timeX, noteX float64
	laneX               []float64
	reach               []float64   // how far each lane's boxes stand out from its lifeline
	rowY                []float64   // the top of each event, and then the bottom of the last
	passed              map[int]int // how many arrows bend round each event
	width               float64
}

// geometry places the columns. The rows wait for placeRows, since what stands above them depends on the width.
func (l *layout) geometry() *geometry {
	g := &geometry{layout: l, passed: map[int]int{}}
	g.placeColumns()
	return g
}

func pixels(lines []string) float64 { return widest(lines) * fontSize }

// A box is text in a frame, on a lifeline.
type box struct {
	lines         []string
	width, height float64
}

func newBox(text string, factor float64) box {
	lines := plaintext.Wrap(text, boxColumns)
	return box{lines, pixels(lines)*factor + 2*boxPad, float64(max(1, len(lines)))*lineHeight + 4}
}

func (e *event) box() box {
	if !e.boxed() {
		return box{}
	}
	return newBox(e.boxText(), 1)
}

// boxText puts fields on lines of their own if they do not fit beside the name.
func (e *event) boxText() string {
	text := e.text()
	if e.arrives() {
		text = e.handler
	}
	if name, fields, ok := strings.Cut(text, "("); ok && plaintext.Width(text) > boxColumns && (e.arrives() || e.fields != "") {
		return name + "\n(" + fields
	}
	return text
}

func (g *geometry) noteLines(e *event) (sentence, remarks []string) {
	return plaintext.Wrap(g.sentence(e), noteColumns), e.remarks().wrap(noteColumns)
}

func (g *geometry) placeColumns() {
	var steps, times []string
	notes := pixels([]string{noSteps})
	g.reach = make([]float64, len(g.lanes))
	for i, name := range g.lanes {
		g.reach[i] = newBox(name, boldFactor).width / 2
	}
	for _, e := range g.events {
		steps, times = append(steps, e.step), append(times, e.time)
		sentence, remarks := g.noteLines(e)
		notes = max(notes, pixels(sentence)*boldFactor, pixels(remarks))
		if e.boxed() {
			g.reach[e.lane()] = max(g.reach[e.lane()], e.box().width/2)
		}
	}
	g.stepX = pagePad + 20 + max(pixels(steps), 12)
	g.timeX = g.stepX
	if g.timed {
		g.timeX += 16 + pixels(times)
	}
	edge := g.timeX + 16
	for i, r := range g.reach {
		x := edge + r
		if i > 0 {
			x = max(x+44, g.laneX[i-1]+max(laneGap, 400/float64(len(g.reach))))
		}
		g.laneX = append(g.laneX, math.Round(x)+0.5)
		edge = x + r
	}
	g.noteX = edge + 36
	if len(g.lanes)+len(g.events) == 0 {
		g.noteX = pagePad
	}
	g.width = g.noteX + notes + pagePad
}

func (g *geometry) placeRows(y float64) {
	for _, e := range g.events {
		g.rowY = append(g.rowY, y)
		sentence, remarks := g.noteLines(e)
		y += max(float64(len(sentence)+len(remarks))*lineHeight, e.box().height) + 2*rowPad
	}
	g.rowY = append(g.rowY, y)
}

func (g *geometry) middle(e *event) float64 { return (g.rowY[e.index] + g.rowY[e.index+1]) / 2 }

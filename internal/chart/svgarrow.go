package chart

import (
	"fmt"
	"math"
	"strings"
)

type arrow struct {
	path    []point // from tail to tip
	stroke  stroke
	ignored bool
	fault   bool
	aside   bool
	row     int
}

// message draws the arrow that ends at e.
func (v *canvas) message(e *event) {
	from, to := v.tail(e), v.tip(e)
	a := arrow{stroke: e.stroke(), ignored: e.ignored, fault: e.arrowMarked(), aside: e.arrowAside(), row: e.first}
	if e.from == e.to {
		// A message to oneself goes out and comes back.
		out := v.laneX[e.from] + v.reach[e.from] + 28
		back := point{v.laneX[e.from] + e.box().width/2, to.y + 5}
		a.path = []point{{from.x, from.y - 5}, {out, from.y - 5}, {out, back.y}, back}
	} else {
		a.path = []point{from}
		for _, c := range v.route(e) {
			a.path = append(a.path, c.point)
		}
		a.path = append(a.path, to)
	}
	v.arrow(a)
}

// arrow draws the head along the x axis, with its tip at the origin, and turns that into place. SVG's markers would
// need ids, which clash when a page holds several charts.
func (v *canvas) arrow(a arrow) {
	class := withClass(strings.ReplaceAll(string(a.stroke), " ", "-"), "aside", a.aside)
	if a.fault {
		class += " marked " + v.mark.class
	}
	last := len(a.path) - 1
	tip, before := a.path[last], a.path[last-1]
	angle := math.Atan2(tip.y-before.y, tip.x-before.x) * 180 / math.Pi
	head, length := a.head(angle)
	var shaft []string
	for _, p := range append(a.path[:last:last], tip.toward(before, length)) {
		shaft = append(shaft, fmt.Sprintf("%.1f,%.1f", p.x, p.y))
	}
	v.printf(`<g class="arrow %s" data-first="%d">`, class, a.row)
	v.printf(`<polyline class="shaft" points="%s"/>`, strings.Join(shaft, " "))
	if a.stroke == strokeRepeated {
		v.printf(`<polyline class="core" points="%s"/>`, strings.Join(shaft, " "))
	}
	v.printf(`<g transform="translate(%.1f %.1f) rotate(%.2f)">%s</g></g>`, tip.x, tip.y, angle, head)
}

// head returns the shapes at the tip, and how much of the shaft they replace. Signs are turned back upright.
func (a arrow) head(angle float64) (shapes string, length float64) {
	switch a.stroke {
	case strokeLost, strokeVanished:
		return fmt.Sprintf(`<path stroke-width="2.5" transform="rotate(%.2f)" d="M-6 -6L6 6M-6 6L6 -6"/>`, -angle), 4
	case strokeStranded:
		return `<path d="M-8 -4L0 0L-8 4"/>`, 0
	case strokePlain, strokeRepeated, strokeIgnored:
	}
	fill := "solid"
	if a.ignored {
		shapes = fmt.Sprintf(`<circle class="hollow" r="6"/><path transform="rotate(%.2f)" d="M-4 4L4 -4"/>`, -angle)
		fill, length = "hollow", 8
	}
	addPoint := func() {
		shapes += fmt.Sprintf(`<path class="%s" d="M%.1f 0l-8 -3.5v7z"/>`, fill, -length-1.5)
		length += 9
	}
	addPoint()
	if a.stroke == strokeRepeated {
		addPoint()
	}
	return shapes, length
}

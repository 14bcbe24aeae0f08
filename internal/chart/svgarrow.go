package chart

import (
	"math"
	"strings"
)

type point struct{ x, y float64 }

type arrow struct {
	from, to point
	stroke   stroke
	ignored  bool
	fault    bool
	row      int
}

// message draws the arrow that ends at e, from the side of the box in which it was said.
func (v *canvas) message(e *event) {
	origin := e.origin()
	side := math.Copysign(origin.box().width/2, float64(e.to-e.from))
	a := arrow{
		from:   point{v.laneX[e.from] + side, v.middle(origin)},
		to:     point{v.laneX[e.to], v.middle(e)},
		stroke: e.stroke(), ignored: e.ignored, fault: e.fault, row: e.first,
	}
	switch {
	case e == origin && e.from == e.to:
		// A message to oneself goes out and comes back.
		v.printf(`<path class="arrow arrives" d="M%.1f %.1fh24v10"/>`, a.from.x, a.from.y-5)
		a.from, a.to = point{a.from.x + 24, a.from.y + 5}, point{a.from.x, a.from.y + 5}
	case a.stroke == strokeLost || a.stroke == strokeStranded:
		a.to.x -= math.Copysign(26, a.to.x-a.from.x) // it stops short of the lifeline
	}
	v.arrow(a)
}

// arrow draws along the x axis, with the tip at the origin, and turns that into place. SVG's markers would need ids,
// which clash when a page holds several charts.
func (v *canvas) arrow(a arrow) {
	dx, dy := a.to.x-a.from.x, a.to.y-a.from.y
	tail, tip := -math.Hypot(dx, dy), 0.0
	class := strings.ReplaceAll(string(a.stroke), " ", "-")
	if a.fault {
		class += " fault"
	}
	v.printf(`<g class="arrow %s" data-first="%d" transform="translate(%.1f %.1f) rotate(%.2f)">`,
		class, a.row, a.to.x, a.to.y, math.Atan2(dy, dx)*180/math.Pi)
	head := "solid"
	if a.ignored {
		v.printf(`<circle class="hollow" r="6"/><path d="M-4 4L4 -4"/>`)
		head, tip = "hollow", -8
	}
	switch a.stroke {
	case strokeLost:
		v.printf(`<path class="dashed" d="M%.1f 0H-4"/>`, tail)
		v.printf(`<path stroke-width="2.5" transform="rotate(%.2f)" d="M-6 -6L6 6M-6 6L6 -6"/>`,
			-math.Atan2(dy, dx)*180/math.Pi)
	case strokeStranded:
		v.printf(`<path class="dotted" d="M%.1f 0H0"/><path d="M-8 -4L0 0L-8 4"/>`, tail)
	case strokeRepeated:
		v.printf(`<path class="thin" d="M%.1[1]f -1.6H%.1[2]fM%.1[1]f 1.6H%.1[2]f"/>`, tail, tip-18)
		v.arrowhead(head, tip-9)
		v.arrowhead(head, tip)
	default:
		v.printf(`<path d="M%.1f 0H%.1f"/>`, tail, tip-9)
		v.arrowhead(head, tip)
	}
	v.printf("</g>")
}

func (v *canvas) arrowhead(class string, tip float64) {
	v.printf(`<path class="%s" d="M%.1f 0l-8 -3.5v7z"/>`, class, tip-1.5)
}

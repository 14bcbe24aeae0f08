package chart

import (
	"math"
	"slices"
)

type point struct{ x, y float64 }

// toward moves p by a distance in the direction of q.
func (p point) toward(q point, distance float64) point {
	share := distance / math.Hypot(q.x-p.x, q.y-p.y)
	return point{p.x + share*(q.x-p.x), p.y + share*(q.y-p.y)}
}

// Lengths along an arrow's way, in pixels.
const (
	berth     = 8  // between an arrow and what it passes at its side
	clearance = 5  // likewise, above and below
	headSize  = 14 // of the square kept free round a tip
	shortfall = 26 // between a lifeline and a message that has not reached it
)

// direction is 1 for an arrow to the right, and -1 for one to the left.
func (e *event) direction() float64 { return math.Copysign(1, float64(e.to-e.from)) }

// tail is where the arrow that ends at e starts: at the side of the box in which it was said.
func (g *geometry) tail(e *event) point {
	return point{g.laneX[e.from] + e.direction()*e.origin().box().width/2, g.middle(e.origin())}
}

func (g *geometry) tip(e *event) point {
	short := 0.0
	switch {
	case e.kind == Lose || e.kind == stranded:
		short = shortfall
	case e.kind == Vanish:
		short = headSize * 3 / 4 // the cross touches the broken lifeline
	case e.arrives() && e.boxed() && e.ignored:
		short = (e.box().width + headSize) / 2 // the ring stands clear of the handler's box
	case e.arrives() && e.boxed():
		short = e.box().width/2 + 3 // the box must not hide the head of a steep arrow
	}
	return point{g.laneX[e.to] - e.direction()*short, g.middle(e)}
}

// A corner is a point that an arrow must pass on one side, and at which it may have to bend.
type corner struct {
	point
	side float64 // 1 if the arrow passes to its right, and -1 if to its left
	of   *event
}

// route returns the corners at which the arrow that ends at e bends. It goes round boxes and other arrows' tips, lest
// it seem to start or end there. Each arrow gives a wider berth than the last did, so that two do not meet at a corner.
func (g *geometry) route(e *event) []corner {
	if e.send == nil || e.from == e.to {
		return nil
	}
	from, to := g.tail(e), g.tip(e)
	var corners []corner
	for _, other := range g.events[e.send.index+1 : e.index] {
		at, size := point{}, other.box()
		switch {
		case other.boxed():
			at = point{g.laneX[other.lane()], g.middle(other)}
			if other.arrives() {
				size.width += 2 * headSize
			}
		case other.send != nil:
			at, size = g.tip(other), box{width: headSize, height: headSize}
		default:
			continue
		}
		side := math.Copysign(1, xAt(from, to, at.y)-at.x)
		switch other.lane() {
		case e.from:
			side = e.direction()
		case e.to:
			side = -e.direction()
		}
		x := at.x + side*(size.width/2+berth*float64(1+min(g.passed[other.index], 2)))
		dy := size.height/2 + clearance
		corners = append(corners, corner{point{x, at.y - dy}, side, other}, corner{point{x, at.y + dy}, side, other})
	}
	corners = bends(from, to, corners)
	for _, c := range corners {
		g.passed[c.of.index]++
	}
	return corners
}

// xAt is where the line through a and b reaches y.
func xAt(a, b point, y float64) float64 { return a.x + (b.x-a.x)*(y-a.y)/(b.y-a.y) }

// bends returns the corners that a string touches when it is pulled taut from a down to b. They lie between a and b,
// each below the one before.
func bends(a, b point, corners []corner) []corner {
	worst, deepest := -1, 0.5
	for i, c := range corners {
		if depth := c.side * (c.x - xAt(a, b, c.y)); depth > deepest {
			worst, deepest = i, depth
		}
	}
	if worst < 0 {
		return nil
	}
	c := corners[worst]
	return slices.Concat(bends(a, c.point, corners[:worst]), []corner{c}, bends(c.point, b, corners[worst+1:]))
}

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

// An obstacle is a box that an arrow must not cross, lest it seem to start or end there.
type obstacle struct{ left, top, right, bottom float64 }

// bends returns the corners of a line from a down to b that goes round the obstacles. Those lie between a and b, each
// below the one before.
func bends(a, b point, obstacles []obstacle) []point {
	worst, deepest, corner := -1, 0.0, point{}
	for i, o := range obstacles {
		if p, depth := o.wayRound(a, b); depth > deepest {
			worst, deepest, corner = i, depth, p
		}
	}
	if worst < 0 {
		return nil
	}
	return slices.Concat(bends(a, corner, obstacles[:worst]), []point{corner}, bends(corner, b, obstacles[worst+1:]))
}

// wayRound returns the corner at which the line from a to b passes o most easily, and how far it must move aside to
// do so: nothing, or less, if it is clear already.
func (o obstacle) wayRound(a, b point) (corner point, depth float64) {
	xAt := func(y float64) float64 { return a.x + (b.x-a.x)*(y-a.y)/(b.y-a.y) }
	left, right := point{o.left, o.bottom}, point{o.right, o.top}
	if b.x < a.x {
		left.y, right.y = o.top, o.bottom
	}
	if xAt(left.y)-left.x < right.x-xAt(right.y) {
		return left, xAt(left.y) - left.x
	}
	return right, right.x - xAt(right.y)
}

package chart_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/testenv"
)

func TestGraphvizDrawsAnyValueWithoutAWarning(t *testing.T) {
	var sources strings.Builder
	for seed := range 30 {
		sources.WriteString(anyChart.Example(seed).DOT())
	}
	if got := strings.Count(testenv.DrawDOT(t, sources.String()), "</svg>"); got != 30 {
		t.Errorf("%d pictures of 30 charts", got)
	}
}

func TestGraphvizKeepsLifelinesStraightAndInOrder(t *testing.T) {
	for seed, agents := range []int{2, 3, 6} {
		c := charttest.Crowded(uint64(seed), agents, 40)
		source := c.DOT()
		if c.DOT() != source {
			t.Error("the DOT differs from one call to the next")
		}
		var columns []float64
		for _, node := range parseSVG(t, testenv.DrawDOT(t, source)).all("node") {
			// The last row of points is whole, and comes last.
			if len(node.Children) > 0 && node.Children[0].CX != 0 {
				columns = append(columns, node.Children[0].CX)
			}
		}
		last := columns[len(columns)-agents:]
		if !slices.IsSorted(last) {
			t.Errorf("%d agents: the lifelines end at %v", agents, last)
		}
		for _, x := range columns {
			if !slices.ContainsFunc(last, func(end float64) bool { return math.Abs(end-x) <= 1 }) {
				t.Fatalf("%d agents: a point at %v is on none of the lifelines %v", agents, x, last)
			}
		}
	}
}

func TestNoArrowCrossesABoxInGraphviz(t *testing.T) {
	for seed := range 10 {
		root := parseSVG(t, testenv.DrawDOT(t, crowd(seed).DOT()))
		var boxes []rectangle
		for _, node := range root.all("node") {
			if len(node.Children) < 2 || len(node.Children[0].path()) == 0 {
				continue // it lacks a frame or a text
			}
			box := rectangle{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
			for _, p := range node.Children[0].path() {
				box = rectangle{min(box.left, p.x), min(box.top, p.y), max(box.right, p.x), max(box.bottom, p.y)}
			}
			boxes = append(boxes, box)
		}
		slanting := 0
		for _, edge := range root.all("edge") {
			if len(edge.Children) == 0 {
				continue // it is invisible
			}
			path := edge.Children[0].path()
			path = []xy{path[0], path[len(path)-1]} // the rest are a curve's control points
			if from, to := path[0], path[1]; math.Abs(from.x-to.x) < 2 || math.Abs(from.y-to.y) < 2 {
				continue // a lifeline, a tick or an instant message
			}
			slanting++
			if slices.ContainsFunc(boxes, func(box rectangle) bool { return box.crossedBy(path) }) {
				t.Errorf("chart %d: the edge %s along %v crosses a box", seed, edge.Title, path)
			}
		}
		if len(boxes) < 40 || slanting < 5 {
			t.Errorf("chart %d has %d boxes and %d slanting edges", seed, len(boxes), slanting)
		}
	}
}

func TestGraph(t *testing.T) {
	g := chart.Graph{
		Title: "title " + charttest.Hostile,
		States: []chart.State{
			{Label: "node", Initial: true}, {Label: "state " + charttest.Hostile, Bad: true}, {Label: "graph", Final: true},
		},
		Edges: []chart.Edge{{From: 0, To: 1, Label: "edge " + charttest.Hostile, OnPath: true}, {From: 0, To: 2}, {From: 2, To: 2}},
	}
	svg := testenv.DrawDOT(t, g.DOT())
	charttest.WantShown(t, svgText(t, svg), "title"+charttest.Shown, "state"+charttest.Shown, "edge"+charttest.Shown,
		"node", "graph", "final state", "bad state", "shortest path")
	if root := parseSVG(t, svg); len(root.all("node")) != 4 || len(root.all("edge")) != 4 {
		t.Errorf("want three states and a starting point, and an edge for each step and the start:\n%s", svg)
	}
}

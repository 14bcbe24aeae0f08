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

func TestGraph(t *testing.T) {
	g := chart.Graph{
		Title: "title " + charttest.Hostile,
		States: []chart.State{
			{Label: "node", Initial: true}, {Label: "state " + charttest.Hostile, Bad: true}, {Label: "graph", Final: true},
		},
		Edges: []chart.Edge{{From: 0, To: 1, Label: "edge " + charttest.Hostile, OnPath: true}, {From: 0, To: 2}, {From: 2, To: 2}},
	}
	svg := testenv.DrawDOT(t, g.DOT())
	wantShown(t, svgText(t, svg), "title"+charttest.Shown, "state"+charttest.Shown, "edge"+charttest.Shown,
		"node", "graph", "final state", "bad state", "shortest path")
	if root := parseSVG(t, svg); len(root.all("node")) != 4 || len(root.all("edge")) != 4 {
		t.Errorf("want three states and a starting point, and an edge for each step and the start:\n%s", svg)
	}
}

package chart_test

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/chart/charttest"
)

// A shape is an element of an SVG.
type shape struct {
	Class    string  `xml:"class,attr"`
	Title    string  `xml:"title"`
	X        float64 `xml:"x,attr"`
	Y        float64 `xml:"y,attr"`
	CX       float64 `xml:"cx,attr"`
	Width    string  `xml:"width,attr"`
	Height   string  `xml:"height,attr"`
	Points   string  `xml:"points,attr"`
	Children []shape `xml:",any"`
}

func parseSVG(t *testing.T, svg string) shape {
	t.Helper()
	var root shape
	if err := xml.Unmarshal([]byte(svg), &root); err != nil {
		t.Fatal(err)
	}
	return root
}

// all lists the shapes below s that have one of the classes.
func (s shape) all(classes ...string) []shape {
	var found []shape
	for _, child := range s.Children {
		if slices.ContainsFunc(strings.Fields(child.Class), func(c string) bool { return slices.Contains(classes, c) }) {
			found = append(found, child)
		}
		found = append(found, child.all(classes...)...)
	}
	return found
}

type xy struct{ x, y float64 }

func (s shape) path() []xy {
	var path []xy
	for field := range strings.FieldsSeq(s.Points) {
		var p xy
		fmt.Sscanf(field, "%f,%f", &p.x, &p.y)
		path = append(path, p)
	}
	return path
}

// crossedBy says whether a path enters a rectangle, further than by starting on its border.
func (s shape) crossedBy(path []xy) bool {
	var width, height float64
	fmt.Sscan(s.Width+" "+s.Height, &width, &height)
	for i, to := range path[1:] {
		for from, share := path[i], 0.0; share <= 1; share += 0.004 {
			x, y := from.x+share*(to.x-from.x), from.y+share*(to.y-from.y)
			if s.X+1 < x && x < s.X+width-1 && s.Y < y && y < s.Y+height {
				return true
			}
		}
	}
	return false
}

func TestOnlyMessagesInFlightSlantAndEachFateHasItsLook(t *testing.T) {
	var got []string
	for _, arrow := range parseSVG(t, charttest.Eventful().InlineSVG()).all("arrow")[:6] { // the rest are the legend
		path := arrow.all("shaft")[0].path()
		got = append(got, fmt.Sprint(arrow.Class, " ", path[len(path)-1].y > path[0].y))
	}
	want := []string{
		"arrow arrives true", "arrow lost true", "arrow repeated true", "arrow ignored marked fault true", "arrow arrives false",
		"arrow in-flight true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoArrowCrossesABox(t *testing.T) {
	charts := []chart.Chart{charttest.Eventful()}
	for seed := range 40 {
		charts = append(charts, charttest.Crowded(uint64(seed), 2+seed%5, 40))
	}
	for i, c := range charts {
		root := parseSVG(t, c.SVG())
		boxes, shafts := root.all("speech", "deed", "lane"), root.all("shaft")
		if len(boxes) == 0 || len(shafts) == 0 {
			t.Fatalf("chart %d has %d boxes and %d arrows", i, len(boxes), len(shafts))
		}
		for _, shaft := range shafts {
			path := shaft.path()
			if slices.ContainsFunc(boxes, func(box shape) bool { return box.crossedBy(path) }) {
				t.Errorf("chart %d: the arrow along %s crosses a box", i, shaft.Points)
			}
		}
	}
}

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
	Class     string  `xml:"class,attr"`
	Title     string  `xml:"title"`
	X         float64 `xml:"x,attr"`
	Y         float64 `xml:"y,attr"`
	CX        float64 `xml:"cx,attr"`
	Width     string  `xml:"width,attr"`
	Height    string  `xml:"height,attr"`
	Points    string  `xml:"points,attr"`
	D         string  `xml:"d,attr"`
	Fill      string  `xml:"fill,attr"`
	Transform string  `xml:"transform,attr"`
	Children  []shape `xml:",any"`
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

// path lists the points of a polyline, a polygon or a path of Graphviz's.
func (s shape) path() []xy {
	var path []xy
	for field := range strings.FieldsSeq(s.Points + strings.NewReplacer("M", " ", "C", " ").Replace(s.D)) {
		var p xy
		fmt.Sscanf(field, "%f,%f", &p.x, &p.y)
		path = append(path, p)
	}
	return path
}

type rectangle struct{ left, top, right, bottom float64 }

func (s shape) rectangle() rectangle {
	var width, height float64
	fmt.Sscan(s.Width+" "+s.Height, &width, &height)
	return rectangle{s.X, s.Y, s.X + width, s.Y + height}
}

// crossedBy says whether a path enters the rectangle, further than by starting on its border.
func (r rectangle) crossedBy(path []xy) bool {
	for i, to := range path[1:] {
		if max(path[i].y, to.y) < r.top || min(path[i].y, to.y) > r.bottom {
			continue
		}
		for from, share := path[i], 0.0; share <= 1; share += 0.004 {
			x, y := from.x+share*(to.x-from.x), from.y+share*(to.y-from.y)
			if r.left+1 < x && x < r.right-1 && r.top < y && y < r.bottom {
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

// crowd has handlers if the seed is odd.
func crowd(seed int) chart.Chart {
	if seed%2 == 1 {
		return charttest.Busy(uint64(seed), 2+seed%5, 40)
	}
	return charttest.Crowded(uint64(seed), 2+seed%5, 40)
}

func TestALifelineIsBrokenFromACrashToItsRestart(t *testing.T) {
	root := parseSVG(t, charttest.Stateful().InlineSVG())
	var x, top, bottom float64
	if _, err := fmt.Sscanf(root.all("down")[0].D, "M%f %fV%f", &x, &top, &bottom); err != nil {
		t.Fatal(err)
	}
	for i, y := range []float64{top, bottom} {
		if box := root.all("outage")[i].rectangle(); x < box.left || box.right < x || y < box.top || box.bottom < y {
			t.Errorf("the broken line ends at %v, %v, outside %v", x, y, box)
		}
	}
}

func TestNoArrowCrossesABox(t *testing.T) {
	charts := []chart.Chart{charttest.Eventful(), charttest.Stateful()}
	for seed := range 40 {
		charts = append(charts, crowd(seed))
	}
	for i, c := range charts {
		root := parseSVG(t, c.SVG())
		boxes, shafts := root.all("speech", "deed", "private", "outage", "lane"), root.all("shaft")
		if len(boxes) == 0 || len(shafts) == 0 {
			t.Fatalf("chart %d has %d boxes and %d arrows", i, len(boxes), len(shafts))
		}
		for _, shaft := range shafts {
			path := shaft.path()
			if slices.ContainsFunc(boxes, func(box shape) bool { return box.rectangle().crossedBy(path) }) {
				t.Errorf("chart %d: the arrow along %s crosses a box", i, shaft.Points)
			}
		}
	}
}

func TestNoArrowCrossesAnothersTip(t *testing.T) {
	for seed := range 40 {
		arrows := parseSVG(t, crowd(seed).SVG()).all("arrow")
		for i, arrow := range arrows {
			if path := arrow.all("shaft")[0].path(); path[0].y == path[len(path)-1].y {
				continue // the legend, or an instant message: no network has both those and messages in flight
			}
			var tip xy
			if _, err := fmt.Sscanf(arrow.Children[len(arrow.Children)-1].Transform, "translate(%f %f)", &tip.x, &tip.y); err != nil {
				t.Fatal(err)
			}
			for j, other := range arrows {
				if i != j && (rectangle{tip.x - 7, tip.y - 6, tip.x + 7, tip.y + 6}).crossedBy(other.all("shaft")[0].path()) {
					t.Errorf("chart %d: an arrow crosses the tip at %v", seed, tip)
				}
			}
		}
	}
}

func TestOnlyTheMessagesToBlameAreMarked(t *testing.T) {
	c := chart.Chart{Rows: []chart.Row{
		{Step: 1, Kind: chart.Send, From: "a", To: "b", Text: "first", Sends: slices.Repeat([]chart.Message{{To: "c", Text: "more"}}, 4), Blamed: []int{2, 4}},
		{Step: 2, Kind: chart.Receive, Sent: 1, Fault: true},
		{Step: 3, Kind: chart.Receive, Sent: 1, Part: 1, Fault: true, Blameless: true},
		{Step: 4, Kind: chart.Receive, Sent: 1, Part: 2},
	}}
	var marked []bool
	for _, arrow := range parseSVG(t, c.SVG()).all("arrow")[:5] { // the sixth is the legend's
		marked = append(marked, strings.Contains(arrow.Class, "marked"))
	}
	if !slices.Equal(marked, []bool{true, false, true, false, true}) {
		t.Errorf("marked arrows: %v", marked)
	}
}

package chart

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/sccheck/sccheck/internal/plaintext"
)

// The columns at which the pictures wrap their text.
const (
	captionColumns = 100
	noteColumns    = 60
	boxColumns     = 22
)

type palette struct {
	paper, ink, muted, rule, boxFill, arrow, odd string
	fault, faultFill, goal, goalFill             string
}

var (
	light = palette{
		paper: "#ffffff", ink: "#1c2128", muted: "#59636e", rule: "#b6bec8", boxFill: "#eef3fa",
		arrow: "#1f5fae", odd: "#9a5b00", fault: "#c0222f", faultFill: "#fdecec", goal: "#17702f", goalFill: "#e7f6ea",
	}
	dark = palette{
		paper: "#14181e", ink: "#e6ebf1", muted: "#a0aab6", rule: "#4a535f", boxFill: "#222c3a",
		arrow: "#7db4f7", odd: "#e8b04e", fault: "#ff8b8b", faultFill: "#3a1d21", goal: "#6bd487", goalFill: "#17301f",
	}
)

// StyleSheet returns the CSS for SVG charts. It affects nothing else on a page.
func StyleSheet() string {
	return fmt.Sprintf(`.chart text{font:%dpx Helvetica,Arial,sans-serif;white-space:pre}
.chart .title{font-size:%dpx}
.chart .bold,.chart .title{font-weight:bold}
.chart .middle{text-anchor:middle}
.chart .end{text-anchor:end}
.chart .band{fill:none}
.chart .marked .band{stroke-width:1.5}
.chart .tick{stroke-dasharray:2 4}
.chart .down{stroke-width:5;stroke-dasharray:2 3}
.chart .tie{stroke-width:4}
.chart .private{stroke-dasharray:4 2}
.chart .outage{stroke-width:2}
.chart .aside text{font-style:italic}
.chart .arrow.aside,.chart .tie.aside{opacity:.45}
.chart .move.aside rect{stroke-opacity:.45}
.chart .arrow{fill:none;stroke:currentColor;stroke-width:1.5}
.chart .arrow.marked{stroke-width:2.4}
.chart .arrow .solid{fill:currentColor}
.chart .lost .shaft{stroke-dasharray:7 4}
.chart .in-flight .shaft{stroke-dasharray:2 4}
.chart .repeated .shaft{stroke-width:4.4}
.chart .core{stroke-width:1.8}
%s@media (prefers-color-scheme:dark){
%s}
`, fontSize, titleSize, light.css(), dark.css())
}

// css spells the colours out, since not every SVG viewer knows CSS variables.
func (p palette) css() string {
	return fmt.Sprintf(`.chart .paper,.chart .hollow{fill:%[1]s}
.chart .core{stroke:%[1]s}
.chart text{fill:%[2]s}
.chart .muted,.chart .aside text{fill:%[3]s}
.chart .lifeline,.chart .tick{stroke:%[4]s}
.chart .tie{stroke:%[3]s}
.chart .down{stroke:%[7]s}
.chart .outage{fill:%[1]s;stroke:%[7]s}
.chart .lane,.chart .deed,.chart .private{fill:%[1]s;stroke:%[2]s}
.chart .speech{fill:%[5]s;stroke:%[6]s}
.chart .arrow{color:%[7]s}
.chart .arrow.arrives{color:%[6]s}
.chart .arrow.in-flight,.chart .arrow.aside{color:%[3]s}
.chart .move.aside rect{fill:%[1]s;stroke:%[3]s}
.chart .arrow.fault{color:%[8]s}
.chart .fault .band{fill:%[9]s;stroke:%[8]s}
.chart .fault .flag{fill:%[8]s}
.chart .arrow.goal{color:%[10]s}
.chart .goal .band{fill:%[11]s;stroke:%[10]s}
.chart .goal .flag{fill:%[10]s}
`, p.paper, p.ink, p.muted, p.rule, p.boxFill, p.arrow, p.odd, p.fault, p.faultFill, p.goal, p.goalFill)
}

// widest estimates the width of the longest line, in ems. The reader's font is unknown, so it errs on the wide side.
func widest(lines []string) float64 {
	most := 0.0
	for _, line := range lines {
		ems := 0.0
		for _, r := range line {
			ems += emWidth(r)
		}
		most = max(most, ems)
	}
	return most
}

func emWidth(r rune) float64 {
	switch {
	case strings.ContainsRune(` fijlrtI.,:;'!|()[]/\-`, r):
		return 0.37
	case strings.ContainsRune("mwMW@%", r):
		return 0.98
	case r > unicode.MaxASCII:
		return 1.05 * float64(min(1, plaintext.Width(string(r))))
	case unicode.IsLower(r) || unicode.IsDigit(r):
		return 0.61
	}
	return 0.78
}

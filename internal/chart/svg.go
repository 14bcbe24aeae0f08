package chart

import (
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/sccheck/sccheck/internal/plaintext"
)

// A chart with more rows than this has the lanes' names at its foot too.
const mostUnderOneHeader = 16

// SVG draws the chart as a file of its own, which follows the reader's light or dark setting.
func (c Chart) SVG() string {
	return c.svg(false)
}

// InlineSVG draws the chart without its title and caption, for an HTML page that includes StyleSheet. Each row is a
// group of class "row", whose data-first and data-last give the Rows that it stands for, counted from 1. Each arrow and
// box is a group whose data-first gives the row at which it ends. The lanes' names are the group of class "header", and
// the text that says what happens in a row has class "words", and its step "number". Without the words, the
// chart is as wide as its data-lanes-width.
func (c Chart) InlineSVG() string {
	return c.svg(true)
}

// A canvas is an SVG being written.
type canvas struct {
	*geometry
	out strings.Builder
}

func (c Chart) svg(inline bool) string {
	v := &canvas{geometry: c.layout().geometry()}
	title, caption, style := c.Title, c.Caption, "<style>\n"+StyleSheet()+"</style>\n"
	if inline {
		title, caption, style = "", "", ""
	}
	columns := min(max(int(v.width/(fontSize*0.57)), captionColumns*4/5), captionColumns*3/2) // about as wide as the rows
	titles, captions := plaintext.Wrap(title, columns*2/3), plaintext.Wrap(caption, columns)
	v.width = math.Ceil(max(v.width, 2*pagePad+max(widest(titles)*titleSize*boldFactor, pixels(captions))))

	y := float64(pagePad)
	for _, line := range titles {
		v.lines(pagePad, y+2, "title", line)
		y += titleSize * 1.5
	}
	v.lines(pagePad, y, "", captions...)
	y += float64(len(captions)) * lineHeight
	if y > pagePad {
		y += pagePad
	}
	v.placeRows(y + v.namesHeight() + rowPad)
	legendWidth, data := v.width, ""
	if inline {
		legendWidth = math.Ceil(min(v.width, max(v.noteX-pagePad, narrowestLegend)))
		data = fmt.Sprintf(` data-lanes-width="%.0f"`, legendWidth)
	}
	height := v.legend(v.body(y+v.namesHeight()), legendWidth) + pagePad
	v.header(y)

	name := html.EscapeString(strings.Join(plaintext.Lines(c.Title), " "))
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width="%.0[1]f" `+
		`height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" aria-label="%[3]s"%[6]s>`+"\n"+
		`%[4]s<rect class="paper" width="100%%" height="100%%"/>`+"\n%[5]s</svg>\n",
		v.width, height, strings.TrimSpace("Sequence chart "+name), style, v.out.String(), data)
}

func (v *canvas) printf(format string, args ...any) { fmt.Fprintf(&v.out, format+"\n", args...) }

// lines writes text downward from top. It is the only way that text gets into the drawing.
func (v *canvas) lines(x, top float64, class string, lines ...string) {
	for i, line := range lines {
		if line != "" {
			y := top + float64(i)*lineHeight + baseline
			v.printf(`<text class="%s" x="%.1f" y="%.1f">%s</text>`, class, x, y, html.EscapeString(line))
		}
	}
}

func (v *canvas) drawBox(b box, at point, class, textClass string, radius int) {
	top := at.y - b.height/2
	v.printf(`<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="%d"/>`,
		class, at.x-b.width/2, top, b.width, b.height, radius)
	v.lines(at.x, top+2, textClass, b.lines...)
}

// header is drawn last and is opaque, so that a page can slide it over the rows.
func (v *canvas) header(top float64) {
	bottom := top + v.namesHeight()
	v.printf(`<g class="header"><rect class="paper" y="%.1f" width="100%%" height="%.1f"/>`, top-rowPad, bottom-top+rowPad)
	v.names(top)
	if v.timed {
		v.lines(v.timeX, bottom-lineHeight-2, "muted end", "t")
	}
	v.printf("</g>")
}

func (v *canvas) namesHeight() (height float64) {
	for _, name := range v.lanes {
		height = max(height, newBox(name, boldFactor).height)
	}
	return height
}

// names draws the lanes' names, and returns where they end.
func (v *canvas) names(top float64) float64 {
	bottom := top + v.namesHeight()
	for i, name := range v.lanes {
		b := newBox(name, boldFactor)
		v.drawBox(b, point{v.laneX[i], bottom - b.height/2}, "lane", "bold middle", 2)
	}
	return bottom
}

// body draws in layers, so that no line covers a box, and returns where it ends.
func (v *canvas) body(top float64) float64 {
	bottom := v.rowY[len(v.events)] + rowPad
	if len(v.events) == 0 {
		v.lines(v.noteX, bottom, "muted", noSteps)
		bottom += 2 * lineHeight
	}
	steps := v.steps()
	for _, step := range steps {
		v.row(step)
	}
	for lane := range v.lanes {
		v.lifeline(lane, top, bottom)
	}
	for _, step := range steps {
		v.tie(step)
	}
	for _, e := range v.events {
		if e.origin() != nil {
			v.message(e)
		}
	}
	for _, e := range v.events {
		if e.boxed() {
			v.move(e)
		}
	}
	if len(v.events) > mostUnderOneHeader {
		return v.names(bottom)
	}
	return bottom
}

// lifeline is broken for as long as its agent is down.
func (v *canvas) lifeline(lane int, top, bottom float64) {
	down := false
	drawTo := func(y float64) {
		v.printf(`<path class="%s" d="M%.1f %.1fV%.1f"/>`, withClass("lifeline", "down", down), v.laneX[lane], top, y)
		top = y
	}
	for _, e := range v.events {
		if e.isDown(lane) != down {
			drawTo(v.middle(e))
			down = !down
		}
	}
	drawTo(bottom)
}

// tie thickens the lifeline along the events of one step.
func (v *canvas) tie(step []*event) {
	if first, last := step[0], step[len(step)-1]; first != last {
		v.printf(`<path class="%s" data-first="%d" d="M%.1f %.1fV%.1f"/>`,
			withClass("tie", "aside", first.aside), first.first, v.laneX[first.lane()], v.middle(first), v.middle(last))
	}
}

func withClass(classes, class string, when bool) string {
	if when {
		return classes + " " + class
	}
	return classes
}

// move draws what is said in a round box, and what is done in a square one.
func (v *canvas) move(e *event) {
	radius := 0
	if e.speaks() {
		radius = 11
	}
	v.printf(`<g class="%s" data-first="%d">`, withClass("move", "aside", e.aside), e.first)
	v.drawBox(e.box(), point{v.laneX[e.lane()], v.middle(e)}, string(e.frame()), "middle", radius)
	v.printf("</g>")
}

// row draws the band, the margin and the words of one step.
func (v *canvas) row(step []*event) {
	e := step[0]
	top, bottom, y := v.rowY[e.index], v.rowY[e.index+len(step)], v.middle(e)
	class, ink, remarkInk := withClass("row", "aside", e.aside), "", "muted"
	if e.spans() {
		ink = "muted"
	}
	if e.fault {
		class, ink, remarkInk = "row marked "+v.mark.class, "bold", ""
	}
	v.printf(`<g class="%s" data-first="%d" data-last="%d">`, class, e.first, e.last)
	v.printf(`<rect class="band" x="%d" y="%.1f" width="%.1f" height="%.1f" rx="4"/>`,
		pagePad/2, top+1, v.width-pagePad, bottom-top-2)
	if e.fault {
		v.printf(`<circle class="flag" cx="%d" cy="%.1f" r="8"/>`, pagePad+5, y)
		v.lines(pagePad+5, y-lineHeight/2.0, "hollow bold middle", v.mark.sign)
	}
	if e.spans() {
		v.printf(`<path class="tick" d="M%.1f %.1fH%.1f"/>`, v.timeX+12, y, v.noteX-12)
	}
	v.lines(v.stepX, y-lineHeight/2.0, "number end", e.step)
	v.lines(v.timeX, y-lineHeight/2.0, "muted end", e.time)
	for _, e := range step {
		sentence, remarks := v.noteLines(e)
		y := v.middle(e) - float64(len(sentence)+len(remarks))*lineHeight/2
		v.words(y, ink, sentence)
		v.words(y+float64(len(sentence))*lineHeight, remarkInk, remarks)
	}
	v.printf("</g>")
}

// words writes a paragraph at the right. Its later lines have class "wrapped", so that a page can join them again.
func (v *canvas) words(top float64, ink string, lines []string) {
	for i, line := range lines {
		v.lines(v.noteX, top+float64(i)*lineHeight, withClass("words "+ink, "wrapped", i > 0), line)
	}
}

package chart

import "slices"

// Widths, in pixels.
const (
	sampleWidth     = 40
	narrowestLegend = 270 // any one entry fits
)

// A legendEntry is a sample, drawn rightward from a point, and what it means.
type legendEntry struct {
	words  string
	sample func(at point)
}

// legendEntries explains the odd lines that this chart uses.
func (v *canvas) legendEntries() []legendEntry {
	var entries []legendEntry
	addArrow := func(words string, a arrow) {
		entries = append(entries, legendEntry{words, func(at point) {
			a.path = []point{at, {at.x + sampleWidth, at.y}}
			v.arrow(a)
		}})
	}
	for _, s := range []stroke{strokeRepeated, strokeIgnored, strokeLost, strokeVanished, strokeStranded} {
		if slices.ContainsFunc(v.events, func(e *event) bool { return e.stroke() == s || s == strokeIgnored && e.ignored }) {
			addArrow(string(s), arrow{stroke: s, ignored: s == strokeIgnored})
		}
	}
	if slices.ContainsFunc(v.events, func(e *event) bool { return e.kind == Crash }) {
		entries = append(entries, legendEntry{"down", func(at point) {
			v.printf(`<path class="lifeline down" d="M%.1f %.1fh%d"/>`, at.x, at.y, sampleWidth)
		}})
	}
	if v.dimmed {
		addArrow(asideWords, arrow{stroke: strokePlain, aside: true})
	}
	return entries
}

// legend draws as many lines as it needs in the given width, and returns where it ends.
func (v *canvas) legend(top, room float64) float64 {
	at, bottom := point{pagePad, top + 20}, top
	for _, entry := range v.legendEntries() {
		width := sampleWidth + 12 + pixels([]string{entry.words})
		if at.x > pagePad && at.x+width > room {
			at = point{pagePad, at.y + lineHeight + rowPad}
		}
		entry.sample(at)
		v.lines(at.x+sampleWidth+12, at.y-lineHeight/2.0, "muted", entry.words)
		at.x, bottom = at.x+width+14, at.y+lineHeight/2
	}
	return bottom
}

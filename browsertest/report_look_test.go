package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/internal/report/reporttest"
)

// sampleWithState adds a run with variables and a crash to the sample.
func sampleWithState() report.Report {
	r := reporttest.Sample()
	r.Sections = append(r.Sections, only(reporttest.StatefulRun()).Sections...)
	return r
}

// faintText lists whatever has less contrast with its background than WCAG asks of text.
const faintText = `(() => {
	const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((c) => c / 255)
		.map((c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
		.reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
	const background = (e) => {
		const colour = getComputedStyle(e).backgroundColor;
		return colour.startsWith("rgba") ? background(e.parentElement) : colour;
	};
	return visible("p, a, td, mark, button, .sign, text:not(.hollow)").filter((e) => {
		const style = getComputedStyle(e);
		const ratio = luminance(e.matches("text") ? style.fill : style.color) / luminance(background(e));
		return Math.max(ratio, 1 / ratio) < 4.5;
	}).map((e) => e.textContent);
})()`

func (b *browser) testContrast(t *testing.T) {
	b.open(t, sampleWithState(), desktop)
	for scheme, paper := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(20, 24, 30)"} {
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		}); err != nil {
			t.Fatal(err)
		}
		b.want(t, `getComputedStyle(document.body).backgroundColor`, paper)
		b.want(t, `getComputedStyle(visible(".paper")[0]).fill`, paper)
		b.want(t, faintText, "")
	}
}

// clashes lists the text of a chart that, in the browser's own font, touches other text, sticks out of its box or is
// cut off.
const clashes = `visible("svg").flatMap((svg) => {
	const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y + 2 < b.y + b.height && b.y + 2 < a.y + a.height;
	const inside = (a, b) => a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height;
	const measure = (s) => [...svg.querySelectorAll(s)].filter((e) => getComputedStyle(e).display != "none")
		.map((e) => Object.assign(e.getBBox(), { text: e.textContent }));
	const texts = measure("text"), frames = measure(".lane, .speech, .deed, .private, .outage");
	return texts.filter((a) => !inside(a, svg.viewBox.baseVal) || texts.some((b) => a != b && meet(a, b)) ||
		frames.some((b) => meet(a, b) && !inside(a, b))).map((a) => a.text);
})`

func (b *browser) testGeometry(t *testing.T) {
	r := sampleWithState()
	for _, text := range []string{charttest.Hostile, strings.Repeat("W", 90), strings.Repeat("入札", 40)} {
		r.Sections = append(r.Sections, reporttest.Everywhere(text).Sections[0])
	}
	b.open(t, r, desktop)
	for _, w := range []window{{2600, 900}, laptop, zoomed, phone} {
		b.do(t, chromedp.EmulateViewport(w.width, w.height))
		b.settle(t)
		b.want(t, clashes, "")
		b.want(t, "document.documentElement.scrollWidth <= innerWidth", "true")
	}
}

// brokenWords lists the words in the table of verdicts that are split over lines.
const brokenWords = `visible(".verdicts th, .verdicts .outcome").flatMap((cell) => {
	const text = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode();
	return [...text.data.matchAll(/\w+/g)].filter((word) => {
		const range = new Range();
		range.setStart(text, word.index);
		range.setEnd(text, word.index + word[0].length);
		return range.getClientRects().length > 1;
	});
})`

// clippedCharts lists the runs whose chart is wider than its room.
const clippedCharts = `visible(".picture").filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.closest(".run").id)`

func (b *browser) testClipping(t *testing.T, w window) {
	b.open(t, sampleWithState(), w)
	b.want(t, brokenWords, "")
	b.want(t, clippedCharts, "")
	b.want(t, `visible(".run:not(.cropped) svg").map((svg) => svg.getBoundingClientRect().width / svg.getAttribute("width"))
		.filter((scale) => scale < 0.74 || scale > 1.01)`, "")
	// Words that do not fit beside the lifelines are one click away.
	b.eval(t, `visible("summary").forEach((e) => e.click())`)
	b.settle(t)
	charttest.WantShown(t, b.eval(t, `visible(".words, .transcript p").map((e) => e.textContent).join(" ")`),
		"propose adopt bid", "too late: ignored", "forgets seen", "award is still in flight")
}

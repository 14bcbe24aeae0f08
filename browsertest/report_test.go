package browsertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/internal/report/reporttest"
)

const (
	desktop = 1500 // pixels
	phone   = 400
	late    = "#run-0-0 " // selects within the sample's first run
)

func TestPageInABrowser(t *testing.T) {
	b := startBrowser(t)
	t.Run("verdicts", b.testVerdicts)
	t.Run("mouse", b.testMouse)
	t.Run("keyboard", b.testKeyboard)
	t.Run("records", b.testRecords)
	t.Run("light and dark", b.testContrast)
	t.Run("nothing overlaps", b.testGeometry)
	t.Run("any window", b.testWindows)
	t.Run("a long run", b.testLongRun)
	t.Run("users' text", b.testUsersText)
}

func (b *browser) testVerdicts(t *testing.T) {
	b.open(t, reporttest.Sample(), desktop)
	b.wantText(t, "nav .sign", "✗,?,✗")
	b.wantText(t, ".verdicts .sign", "✗,✓,!,✓,?")
	charttest.WantShown(t, b.eval(t, "document.body.innerText"), "FAIL: 1 verdict", "violated in 14 steps (expected to hold)",
		"bidder1 holds bid, manager does not.", "No steps", "out of time", "unknown key")
	b.want(t, `visible(".files a")[0].getAttribute("href")`, "a%20b/c%252E%23.svg")
	b.want(t, `visible('a[href^="#"]').every((a) => document.querySelector(a.hash))`, "true")
}

func (b *browser) testMouse(t *testing.T) {
	b.open(t, reporttest.Sample(), desktop)
	b.wantText(t, "output", "Step 14 of 14,Step 40 of 40")
	for _, c := range []struct{ click, want string }{
		{`[data-move="1"]`, "Step 14 of 14"},
		{`[data-move="-1"]`, "Step 13 of 14"},
		{`.row[data-first="8"] .band`, "Step 10 of 14"}, // folded ticks
		{`input`, "Step 7 of 14"},                       // the middle of the slider
		{`.row[data-first="2"] .band`, "Step 2 of 14"},
		{`[data-move="1"]`, "Step 3 of 14"},
	} {
		b.do(t, chromedp.Click(chromedp.CSS(late+c.click)))
		b.wantText(t, "output", c.want+",Step 40 of 40")
	}
	b.want(t, `visible("`+late+`.row:not(.later)").map((row) => row.dataset.first)`, "1,2,3")
	b.want(t, `visible("`+late+`.current").map((row) => row.dataset.first)`, "3")
}

func (b *browser) testKeyboard(t *testing.T) {
	b.open(t, reporttest.Sample(), desktop)
	b.do(t, chromedp.KeyEvent(kb.ArrowLeft)) // with no focus, it goes to the run in view
	b.wantText(t, "output", "Step 13 of 14,Step 40 of 40")
	b.do(t, chromedp.Focus(chromedp.CSS("#run-0-2 input")))
	for _, c := range []struct{ key, want string }{
		{kb.ArrowLeft, "Step 39 of 40"},
		{kb.Home, "Initial state"},
		{kb.ArrowLeft, "Initial state"},
		{kb.ArrowRight, "Step 1 of 40"},
		{kb.End, "Step 40 of 40"},
	} {
		b.do(t, chromedp.KeyEvent(c.key))
		b.wantText(t, "output", "Step 13 of 14,"+c.want)
	}
	b.want(t, `visible("#run-0-2 .current, #run-0-2 output").map((e) => e.getBoundingClientRect())
		.map((box) => box.top >= 0 && box.bottom <= innerHeight)`, "true,true")
}

func (b *browser) testRecords(t *testing.T) {
	b.open(t, reporttest.Sample(), desktop)
	b.want(t, `(([a, b]) => a.top == b.top && a.right <= b.left)(visible(".pair th").map((e) => e.getBoundingClientRect()))`,
		"true")
	for _, c := range []struct{ keys, left, right, marked string }{
		{kb.End, "call: unanswered", "call: unanswered,holds bid", "holds bid"},
		{kb.Home, "", "", ""},
		{kb.ArrowRight, "call: unanswered", "", "call: unanswered"},
		{kb.ArrowRight + kb.ArrowRight, "call: unanswered", "call: unanswered", ""},
	} {
		b.do(t, chromedp.Focus(chromedp.CSS(late)), chromedp.KeyEvent(c.keys))
		b.wantText(t, ".pair td:first-child:not(:empty)", c.left)
		b.wantText(t, ".pair td:last-child:not(:empty)", c.right)
		b.wantText(t, "mark", c.marked)
	}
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
	b.open(t, reporttest.Sample(), desktop)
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
	const measure = (s) => [...svg.querySelectorAll(s)].map((e) => Object.assign(e.getBBox(), { text: e.textContent }));
	const texts = measure("text"), frames = measure(".lane, .speech, .deed, .private, .outage");
	return texts.filter((a) => !inside(a, svg.viewBox.baseVal) || texts.some((b) => a != b && meet(a, b)) ||
		frames.some((b) => meet(a, b) && !inside(a, b))).map((a) => a.text);
})`

func (b *browser) testGeometry(t *testing.T) {
	r := reporttest.Sample()
	for _, text := range []string{charttest.Hostile, strings.Repeat("W", 90), strings.Repeat("入札", 40)} {
		r.Sections = append(r.Sections, reporttest.Everywhere(text).Sections[0])
	}
	b.open(t, r, desktop)
	b.want(t, clashes, "")
	for _, width := range []int64{desktop, 1000, phone} {
		b.do(t, chromedp.EmulateViewport(width, 900))
		b.eval(t, `dispatchEvent(new Event("resize"))`) // the browser's own may wait for the next frame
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

func (b *browser) testWindows(t *testing.T) {
	for _, width := range []int64{desktop, 1280, 800, phone} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			b.open(t, reporttest.Sample(), width)
			b.want(t, brokenWords, "")
			b.want(t, `visible("svg").map((svg) => svg.getBoundingClientRect().width / svg.getAttribute("width"))
				.filter((scale) => scale < 0.79 || scale > 1.01)`, "")

			const place = `visible("` + late + `button")[0].getBoundingClientRect().top`
			b.do(t, chromedp.Click(chromedp.CSS(late+`[data-move="-1"]`)))
			before := b.eval(t, place)
			b.eval(t, `Array.from({length: 13}, () => visible("`+late+`button")[0].click())`)
			b.wantText(t, late+"output", "Initial state")
			b.want(t, place, before)
		})
	}
}

// In a long run of many agents, the reader keeps sight of whose lifeline is whose, of the step and of what it changed.
func (b *browser) testLongRun(t *testing.T) {
	run := &report.Run{Chart: charttest.Crowded(1, 6, 40)}
	run.Chart.Rows[29] = chart.Row{Step: 30, Kind: chart.Act, From: "agent1", Text: "submit", Notes: []string{"fulfils bid"}}
	for step := range 41 {
		pairs := slices.Repeat(reporttest.State([]string{"a", "b"}, []string{"a", "b"}).Pairs, 9)
		if step >= 30 {
			pairs[8].Left.Lines = []string{"fulfilled"}
		}
		run.States = append(run.States, report.State{Pairs: pairs})
	}
	r := report.Report{Sections: []report.Section{{Results: []report.Result{{Name: "long", Verdict: report.Violated, Run: run}}}}}
	for _, width := range []int64{1900, 1000} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			b.open(t, r, width)
			b.do(t, chromedp.KeyEvent(strings.Repeat(kb.ArrowLeft, 10)))
			b.wantText(t, ".said", "agent1: submit\nfulfils bid")
			b.eval(t, `dispatchEvent(new Event("scroll"))`) // the browser's own may wait for the next frame
			b.want(t, `scrollY > 500`, "true")
			b.want(t, `visible(".header .lane, .current .band, .said, .fresh .new, button").filter((e) => {
				const box = e.getBoundingClientRect();
				return !(e.closest(".header") ?? e).contains(document.elementFromPoint(box.x + 8, box.y + 4));
			}).map((e) => e.outerHTML)`, "")
		})
	}
}

func (b *browser) testUsersText(t *testing.T) {
	b.open(t, reporttest.Everywhere(charttest.Hostile), desktop)
	b.want(t, "document.scripts.length", "1")
	b.want(t, "[...document.links].every((a) => a.protocol == 'file:')", "true")
	text := b.eval(t, "visible('body')[0].textContent")
	for field := range strings.FieldsSeq(`heading summary job variant about bounds warning stats error name detail
		record line ` + charttest.Places) {
		charttest.WantShown(t, text, field+charttest.Shown)
	}
}

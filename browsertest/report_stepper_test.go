package browsertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/internal/report/reporttest"
)

const (
	back = `.active [data-move="-1"]`
	next = `.active [data-move="1"]`
)

func (b *browser) testMouse(t *testing.T) {
	b.open(t, reporttest.Sample(), desktop)
	b.follow(t, lateLink)
	for _, c := range []struct{ click, want string }{
		{next, "Step 14 of 14"},
		{back, "Step 13 of 14"},
		{`.active .row[data-first="8"] .band`, "Step 10 of 14"}, // folded ticks
		{`.active input`, "Step 7 of 14"},                       // the middle of the slider
		{`.active .row[data-first="2"] .band`, "Step 2 of 14"},
		{next, "Step 3 of 14"},
	} {
		b.do(t, chromedp.Click(chromedp.CSS(c.click)))
		b.wantText(t, "output", c.want)
	}
	b.want(t, `visible(".active .row:not(.later)").map((row) => row.dataset.first)`, "1,2,3")
	b.want(t, `visible(".active .current").map((row) => row.dataset.first)`, "3")
}

func (b *browser) testKeyboard(t *testing.T) {
	b.open(t, reporttest.Sample(), desktop)
	b.eval(t, `visible(".run")[0].scrollIntoView()`)
	b.settle(t)
	b.do(t, chromedp.KeyEvent(kb.ArrowLeft)) // with no focus, it goes to the run in view
	b.wantText(t, "output", "Step 13 of 14")
	b.do(t, chromedp.Focus(chromedp.CSS(fmt.Sprintf("[id=%q]", crowdedLink[1:]))))
	for _, c := range []struct{ key, want string }{
		{kb.ArrowLeft, "Step 39 of 40"},
		{kb.Home, "Initial state"},
		{kb.ArrowLeft, "Initial state"},
		{kb.ArrowRight, "Step 1 of 40"},
		{kb.End, "Step 40 of 40"},
	} {
		b.do(t, chromedp.KeyEvent(c.key))
		b.wantText(t, "output", c.want)
	}
	b.want(t, `unseen(".active .current .band, output")`, "")
	b.want(t, `document.querySelector("output").textContent`, "Step 13 of 14")
}

// The mouse stays where it is, and each click must bring the next step into view.
func (b *browser) testButtons(t *testing.T, w window) {
	b.open(t, reporttest.Sample(), w)
	b.follow(t, lateLink)
	for button, steps := range [][]int{{13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}, {2, 3, 4, 5, 6, 7, 8, 9, 10, 11}} {
		var x, y float64
		place := b.eval(t, "((box) => `${box.x + 9} ${box.y + 9}`)(visible(`"+[]string{back, next}[button]+"`)[0].getBoundingClientRect())")
		if _, err := fmt.Sscan(place, &x, &y); err != nil {
			t.Fatal(err)
		}
		for _, step := range steps {
			b.do(t, chromedp.MouseClickXY(x, y))
			b.settle(t)
			b.want(t, `[visible("output")[0].textContent, ...unseen(".active .current .band")]`, fmt.Sprintf("Step %d of 14", step))
		}
	}
}

func (b *browser) testRecords(t *testing.T, w window) {
	b.open(t, reporttest.Sample(), w)
	b.want(t, `(([a, b]) => a.top == b.top && a.right <= b.left)(visible(".pair th").map((e) => e.getBoundingClientRect()))`,
		"true")
	b.wantText(t, ".parting", "≠ The records part for good at step 7.")
	b.want(t, `visible(".parted").map((row) => row.dataset.first)`, "7")
	b.want(t, `visible(".parting a")[0].hash`, lateLink+"&step=7")
	for _, c := range []struct{ step, left, right, marked, note string }{
		{"0", "", "", "", "Both are empty."},
		{"1", "call: unanswered", "", "", "A message between them is on its way."},
		{"3", "call: unanswered", "call: unanswered", "", "The two agree."},
		{"7", "call: unanswered", "call: unanswered,holds bid", "holds bid",
			"≠ marks what only one of them holds. They part for good at step 7."},
	} {
		b.follow(t, lateLink+"&step="+c.step)
		b.wantText(t, ".pair td:first-child:not(:empty)", c.left)
		b.wantText(t, ".pair td:last-child:not(:empty)", c.right)
		b.wantText(t, "mark", c.marked)
		b.wantText(t, ".pair p", c.note)
		b.want(t, `unseen(".pair :is(th, td, p)")`, "")
	}
}

func (b *browser) testVariables(t *testing.T, w window) {
	b.open(t, only(reporttest.StatefulRun()), w)
	for _, c := range []struct{ step, shown, changed string }{
		{"0", "server charges = 0 seen(1) = false", ""},
		{"2", "server charges = 1 (was 0) seen(1) = true (was false)", "1,true"},
		{"3", "server charges = 1 seen(1) = true", ""},
		{"5", "server is down charges = 1 seen(1) = false (was true)", "false"},
		{"11", "server charges = 2 (was 1) seen(1) = false", "2"},
	} {
		b.follow(t, "#job=j&property=p&step="+c.step)
		b.want(t, `visible(".agent").map((e) => e.innerText.replace(/\s+/g, " "))`, c.shown)
		b.wantText(t, ".fresh .new", c.changed)
		b.want(t, `unseen(".agent li")`, "")
	}
}

// A log's rows are numbered by its messages, and so are the stepper and its links.
func (b *browser) testLog(t *testing.T, w window) {
	b.open(t, only(&report.Run{Unit: "message", Chart: chart.Chart{Rows: []chart.Row{
		{Step: 40, Kind: chart.Instant, From: "a", To: "b", Text: "request"},
		{Kind: chart.Gap, Text: "300 messages left out"},
		{Step: 412, Kind: chart.Instant, From: "b", To: "a", Text: "failure", Notes: []string{"disk full"}, Fault: true},
	}}}), w)
	b.follow(t, "#job=j&property=p&step=412")
	b.wantText(t, "output", "Message 412")
	charttest.WantShown(t, b.eval(t, `visible(".said, .words").map((e) => e.textContent)`), "disk full")
	b.do(t, chromedp.KeyEvent(kb.ArrowLeft+kb.ArrowLeft))
	b.want(t, `[visible("output")[0].textContent, location.hash]`, "Message 40,#job=j&property=p&step=40")
}

// In a long run of many agents, the reader keeps sight of whose lifeline is whose, of the step and of what it changed.
func (b *browser) testLongRun(t *testing.T, w window) {
	run := &report.Run{Chart: charttest.Crowded(1, 6, 40)}
	run.Chart.Rows[29] = chart.Row{Step: 30, Kind: chart.Act, From: "agent1", Text: "submit", Notes: []string{"fulfils bid"}}
	for step := range 41 {
		pairs := slices.Repeat(reporttest.State([]string{"a", "b"}, []string{"a", "b"}).Pairs, 9)
		if step >= 30 {
			pairs[8].Left.Lines = []string{"fulfilled"}
		}
		run.States = append(run.States, report.State{Pairs: pairs})
	}
	b.open(t, only(run), w)
	b.do(t, chromedp.KeyEvent(strings.Repeat(kb.ArrowLeft, 10)))
	b.settle(t)
	b.wantText(t, ".said", "agent1: submit\nfulfils bid")
	b.want(t, `scrollY > 300`, "true")
	b.want(t, `unseen(".header .lane, .current .band, .said, .fresh .new, [data-move]")`, "")
	b.want(t, `visible(".stepper")[0].clientHeight >= 300`, "true")
}

// Below a wide chart, the agents stand side by side and leave the room to the chart.
func (b *browser) testManyAgents(t *testing.T) {
	run := &report.Run{Chart: charttest.Crowded(1, 8, 4)}
	agent := report.Agent{Name: "node", Variables: []chart.Field{{Name: "term", Value: "1"}}}
	run.States = slices.Repeat([]report.State{{Agents: slices.Repeat([]report.Agent{agent}, 8)}}, 5)
	b.open(t, only(run), window{900, 800})
	b.want(t, `visible(".below .stepper").map((e) => e.scrollHeight - e.clientHeight)`, "0")
}

// However long the job's name, the bar shows the whole of the step and of the property.
func (b *browser) testBar(t *testing.T, w window) {
	r := only(&report.Run{Chart: charttest.Crowded(1, 2, 120)})
	r.Sections[0].Job, r.Sections[0].Results[0].Name = strings.Repeat("long job ", 20), "same_commitments"
	b.open(t, r, w)
	b.do(t, chromedp.KeyEvent(kb.ArrowLeft))
	b.settle(t)
	b.want(t, `visible(".controls :is(output, span:last-child)").filter((e) => {
		const box = e.getBoundingClientRect();
		return box.height > 24 || box.right > innerWidth || e.scrollWidth > e.clientWidth;
	}).map((e) => e.textContent)`, "")
	b.wantText(t, "output", "Step 119 of 120")
}

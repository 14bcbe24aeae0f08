package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/internal/report/reporttest"
)

// Links to two runs of the sample.
const (
	lateLink    = "#job=contract-net&property=same_commitments"
	crowdedLink = "#job=contract-net&property=one_contractor"
)

func TestReport(t *testing.T) {
	b := startBrowser(t)
	t.Run("verdicts", b.testVerdicts)
	t.Run("first screen", func(t *testing.T) { inEachWindow(t, b.testFirstScreen) })
	t.Run("one cause many times", b.testRepeatedCause)
	t.Run("claims", func(t *testing.T) { inEachWindow(t, b.testClaims) })
	t.Run("matrix", func(t *testing.T) { inEachWindow(t, b.testMatrix) })
	t.Run("a wide matrix", func(t *testing.T) { inEachWindow(t, b.testWideMatrix) })
	t.Run("steps in a cause", func(t *testing.T) { inEachWindow(t, b.testStepsInCause) })
	t.Run("links", func(t *testing.T) { inEachWindow(t, b.testLinks) })
	t.Run("downloads", func(t *testing.T) { inEachWindow(t, b.testDownloads) })
	t.Run("users' text", b.testUsersText)

	t.Run("mouse", b.testMouse)
	t.Run("keyboard", b.testKeyboard)
	t.Run("buttons", func(t *testing.T) { inEachWindow(t, b.testButtons) })
	t.Run("records", func(t *testing.T) { inEachWindow(t, b.testRecords) })
	t.Run("variables", func(t *testing.T) { inEachWindow(t, b.testVariables) })
	t.Run("many agents", b.testManyAgents)
	t.Run("the bar", func(t *testing.T) { inEachWindow(t, b.testBar) })
	t.Run("messages of a log", func(t *testing.T) { inEachWindow(t, b.testLog) })
	t.Run("a long run", func(t *testing.T) { inEachWindow(t, b.testLongRun) })

	t.Run("light and dark", b.testContrast)
	t.Run("nothing overlaps", b.testGeometry)
	t.Run("nothing is clipped", func(t *testing.T) { inEachWindow(t, b.testClipping) })

	t.Run("check", b.testCheck)
	t.Run("audit", b.testAudit)
	t.Run("observe", b.testObserve)
}

// only is a report with one violation.
func only(run *report.Run) report.Report {
	result := report.Result{Name: "p", Verdict: report.Violated, Run: run}
	return report.Report{Sections: []report.Section{{Job: "j", Results: []report.Result{result}}}}
}

func (b *browser) testVerdicts(t *testing.T) {
	b.open(t, reporttest.Sample(), desktop)
	b.wantText(t, "nav .sign", "✗,?,✗")
	b.wantText(t, ".verdicts .sign", "✗,✓,!,✓,?")
	b.want(t, `new Set(visible(".verdicts .sign").slice(0, 3).map((e) => getComputedStyle(e).color)).size`, "3")
	charttest.WantShown(t, b.eval(t, "document.body.innerText"), "FAIL: 1 verdict", "violated in 14 steps (expected to hold)",
		"bidder1 holds bid, manager does not.", "No steps", "out of time", "unknown key")
	b.want(t, `visible(".files a")[0].getAttribute("href")`, "a%20b/c%252E%23.svg")
	b.want(t, `visible('a[href^="#"]').every((a) => document.getElementById(a.hash.slice(1).replace(/&step=.*/, "")))`, "true")
}

func (b *browser) testFirstScreen(t *testing.T, w window) {
	r := reporttest.Sample()
	holding := report.Section{Job: "sound", Results: []report.Result{{Name: "p", Verdict: report.Holds, Expected: report.Holds}}}
	known := report.Section{Job: "charge", Variant: "retry", Results: []report.Result{
		{Name: "once", Verdict: report.Violated, Expected: report.Violated, Run: reporttest.StatefulRun()},
	}}
	r.Sections = slices.Concat(slices.Repeat([]report.Section{holding}, 30), []report.Section{known}, r.Sections[:1])
	b.open(t, r, w)
	b.wantText(t, ".figures li", "1 not as expected,2 violated, as expected,32 holding")
	b.wantText(t, ".overview :is(dt, li)", "contract-net,✗ same_commitments: bidder1 holds bid, manager does not.,"+
		"! one_contractor: violated in 40 steps (as expected),charge (retry),! once: server crashed and forgot seen.")
	b.wantText(t, ".overview code", "seen")
	b.want(t, `unseen(".figures li, .overview :is(dt, li)")`, "")
	b.want(t, "document.body.innerText.includes('`')", "false")
}

func (b *browser) testRepeatedCause(t *testing.T) {
	section := report.Section{Job: "j"}
	for i, cause := range strings.Fields("Lost. Late. Lost. Lost. Lost. Lost. Lost. Late.") {
		run := &report.Run{Chart: chart.Chart{Caption: cause}}
		section.Results = append(section.Results, report.Result{Name: fmt.Sprint("c", i), Verdict: report.Violated, Run: run})
	}
	b.open(t, report.Report{Sections: []report.Section{section}}, laptop)
	b.wantText(t, ".overview li", "✗ c0: Lost. And 5 more with this cause: c2, c3, c4, c5, c6.,✗ c1: Late.,✗ c7: Late.")
	b.want(t, `visible(".overview dd a")[1].hash`, "#job=j&property=c2")
}

func (b *browser) testClaims(t *testing.T, w window) {
	r := reporttest.Sample()
	r.Counts = []report.Count{{Number: 7, Of: "claims fail", Verdict: report.Violated}, {Number: 9, Of: "hold"}}
	r.Sections[0].Results[0].Claim, r.Sections[0].Results[0].Repair = "Both agree.", "Read `until` as inclusive."
	b.open(t, r, w)
	b.wantText(t, ".figures .bad", "7 claims fail")
	b.want(t, `unseen(".figures li")`, "")
	b.follow(t, lateLink)
	b.wantText(t, ".active :is(.claim, .repair)", "Claim: Both agree.,Repair: Read until as inclusive.")
	b.want(t, `unseen(".active :is(.claim, .repair)")`, "")
}

func (b *browser) testMatrix(t *testing.T, w window) {
	r := reporttest.Sample()
	r.Tabulate = true
	r.Sections[0], r.Sections[1] = r.Sections[1], r.Sections[0]
	r.Sections[2].Job, r.Sections[2].Variant = "contract-net", "broken"
	b.open(t, r, w)
	b.want(t, `visible(".matrix tr").map((row) => [...row.cells].map((cell) => cell.textContent).join("|")).join("\n")`,
		"|consent|same_commitments|one_contractor|starts\nbig|? unknown|||\n"+
			"as written|✓ holds|✗ violated in 14 steps|! violated in 40 steps|✓ holds, shown in 0 steps\n"+
			"broken|broken.yaml:1:1: unknown key")
	b.want(t, "document.documentElement.scrollWidth <= innerWidth", "true")
	b.do(t, chromedp.Click(chromedp.CSS(".matrix td.known a")))
	b.settle(t)
	b.wantText(t, ".active h3 a", "one_contractor")
	b.want(t, `unseen(".active h3")`, "")
}

func (b *browser) testWideMatrix(t *testing.T, w window) {
	section := report.Section{Job: "j", Variant: "a crash of coordinator that forgets log"}
	for i := range 9 {
		section.Results = append(section.Results, report.Result{Name: fmt.Sprint("same_commitments_", i), Verdict: report.Violated})
	}
	b.open(t, report.Report{Tabulate: true, Summary: strings.Repeat("It survives a loss.\n", 50), Sections: []report.Section{section}}, w)
	b.want(t, `visible(".matrix").map((e) => e.scrollWidth - e.clientWidth)`, "0")
	b.want(t, `[visible(".matrix td a").length, ...unseen(".matrix :is(th span, td a)")]`, "9")
}

func (b *browser) testStepsInCause(t *testing.T, w window) {
	run := &report.Run{Chart: charttest.Crowded(1, 3, 40)}
	run.Chart.Caption = "It crashed in step 38, 2 ticks after \"step 9\" and `step 8` (steps 3, 5 and 7)."
	b.open(t, only(run), w)
	b.wantText(t, ".cause a", "38,3,5,7")
	for range 2 { // the second click leaves the address as it is
		b.do(t, chromedp.Click(chromedp.CSS(".cause a")))
		b.settle(t)
		b.want(t, `[visible("output")[0].textContent, ...unseen(".current .band")]`, "Step 38 of 40")
	}
}

func (b *browser) testLinks(t *testing.T, w window) {
	r := reporttest.Sample()
	r.Sections = append(r.Sections, report.Section{Job: "a/b &c", Variant: "é=1", Results: r.Sections[0].Results[:1]})
	const link = "#job=a%2Fb+%26c&variant=%C3%A9%3D1&property=same_commitments&step="
	for _, order := range []string{"last", "first"} {
		t.Run(order, func(t *testing.T) {
			b.open(t, r, w)
			b.follow(t, link+"7")
			b.wantText(t, ".place", "Step 7 of 14\na/b &c (é=1) · same_commitments")
			b.wantText(t, ".active .job", "a/b &c (é=1)")
			b.want(t, `unseen(".active .current .band, .place")`, "")
			b.do(t, chromedp.Click(chromedp.CSS(next)))
			b.want(t, `[location.hash, visible(".place")[0].hash]`, link+"8,"+link+"8")
		})
		slices.Reverse(r.Sections)
	}
}

// The page is alone in its folder, as when it has been mailed.
func (b *browser) testDownloads(t *testing.T, w window) {
	folder, run := t.TempDir(), reporttest.StatefulRun()
	if _, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder,
	}); err != nil {
		t.Fatal(err)
	}
	b.open(t, only(run), w)
	for name, want := range map[string]string{"j p.svg": run.Chart.SVG(), "j p.dot": run.Chart.DOT()} {
		b.do(t, chromedp.Click(chromedp.CSS(fmt.Sprintf(".run [data-name=%q]", name))))
		for {
			if got, _ := os.ReadFile(filepath.Join(folder, name)); string(got) == want {
				break
			}
			b.do(t, chromedp.Sleep(20*time.Millisecond)) // this fails once the browser's time is up
		}
	}
}

func (b *browser) testUsersText(t *testing.T) {
	r := reporttest.Everywhere(charttest.Hostile)
	b.open(t, r, window{4000, 900})
	b.want(t, "document.scripts.length", "1")
	b.want(t, "[...document.links].every((a) => a.protocol == 'file:')", "true")
	b.follow(t, b.eval(t, `visible(".overview dd a").at(-1).hash`))
	b.eval(t, "visible('code').forEach((code) => code.replaceWith('`' + code.textContent + '`'))")
	text := b.eval(t, "visible('body')[0].textContent")
	for field := range strings.FieldsSeq(`heading summary count job variant about bounds warning stats error name detail
		claim repair Unit record line agent cell content ` + charttest.Places) {
		charttest.WantShown(t, text, field+charttest.Shown)
	}
}

package browsertest

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/cli"
)

// inReportOf opens the page that a command writes, and runs a test from its top in each window. In each, nothing may
// overlap or be cut off.
func (b *browser) inReportOf(t *testing.T, command, input string, test func(*testing.T)) {
	folder := t.TempDir()
	var errors strings.Builder
	cli.Main(t.Context(), append(strings.Fields(command), "--out", folder), strings.NewReader(input), io.Discard, &errors)
	if errors.Len() > 0 {
		t.Fatal(errors.String())
	}
	b.openFile(t, filepath.Join(folder, "index.html"), laptop)
	inEachWindow(t, func(t *testing.T, w window) {
		b.do(t, chromedp.EmulateViewport(w.width, w.height))
		b.eval(t, "scrollTo(0, 0)")
		b.settle(t)
		b.want(t, clashes, "")
		b.want(t, clippedCharts, "")
		b.want(t, "document.documentElement.scrollWidth <= innerWidth", "true")
		b.want(t, "document.body.innerText.includes('`')", "false")
		test(t)
	})
}

// click follows the first link that matches.
func (b *browser) click(t *testing.T, selector string) {
	t.Helper()
	b.eval(t, "visible(`"+selector+"`)[0].click()")
	b.settle(t)
}

func (b *browser) testCheck(t *testing.T) {
	b.inReportOf(t, "check saga fenced-lease meeting", "", func(t *testing.T) {
		b.wantText(t, ".overview dt", "saga,saga (fenced_without_log),fenced-lease,fenced-lease (reads_unfenced),meeting")
		b.want(t, `unseen(".figures li, .overview dd:first-of-type li")`, "")
		charttest.WantShown(t, b.eval(t, `visible(".overview li")[0].textContent`), "! all_or_nothing", "overtook")
		b.click(t, ".overview dd a")
		b.want(t, `unseen(".active :is(.job, h3)")`, "")
		b.click(t, ".active .cause a")
		b.want(t, `[visible(".active .current").length, ...unseen(".active .current .band")]`, "1")
	})
}

func (b *browser) testAudit(t *testing.T) {
	b.inReportOf(t, "audit self-acceptance twin-proposals which-copy match-conversations", "", func(t *testing.T) {
		charttest.WantShown(t, b.eval(t, `visible(".figures .bad").map((e) => e.textContent)`), "claims fail")
		b.want(t, `unseen(".figures li")`, "")
		b.want(t, `visible(".run:not(:has(.claim)), .run:has(h3 .known):not(:has(.repair))").map((run) => run.id)`, "")
		b.click(t, ".overview dd a")
		b.want(t, `[visible(".active .claim").length, ...unseen(".active .claim")]`, "1")
	})
}

// The violation is message 413, after 110 open conversations and in the middle of a long one.
func (b *browser) testObserve(t *testing.T) {
	var log strings.Builder
	say := func(performative, from, to, conversation, rest string) {
		fmt.Fprintf(&log, "(%s :sender %s :receiver %s :conversation-id %s %s)\n", performative, from, to, conversation, rest)
	}
	poll := func(first, last int) {
		for i := first; i <= last; i++ {
			say("query-ref", "boss", "worker", "backup", fmt.Sprint(":reply-with q", i))
			say("inform", "worker", "boss", "backup", fmt.Sprint(":in-reply-to q", i))
		}
	}
	for i := range 110 {
		say("request", "boss", "idler", fmt.Sprint("c", i), "")
	}
	say("request", "boss", "worker", "backup", ":reply-with start")
	say("agree", "worker", "boss", "backup", ":in-reply-to start")
	poll(1, 150)
	say("failure", "worker", "boss", "backup", `:in-reply-to start :content "disk full"`)
	poll(151, 300)

	b.inReportOf(t, "observe -", log.String(), func(t *testing.T) {
		charttest.WantShown(t, b.eval(t, `visible(".overview li")[0].textContent`), "✗ backup", "disk full")
		b.want(t, `unseen(".figures li, .overview li:first-child")`, "")
		b.click(t, ".overview dd a")
		b.click(t, ".active .cause a")
		b.wantText(t, "output, .active .current .number", "Message 413,413")
		b.want(t, `unseen(".active .current .band")`, "")
		charttest.WantShown(t, b.eval(t, `visible(".active :is(.said, .current .words)").map((e) => e.textContent)`), "disk full")
	})
}

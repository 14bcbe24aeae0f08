package browsertest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/internal/testenv"
)

// A browser is one tab of a headless Chromium.
type browser struct {
	ctx context.Context

	mutex  sync.Mutex
	events []string // each request, dialog and exception since the last page was opened
}

func startBrowser(t *testing.T) *browser {
	if testing.Short() {
		t.Skip("starting a browser is slow")
	}
	path := testenv.Need(t, "chromium", "chromium-browser", "google-chrome")
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &browser{ctx: ctx}
	if err := chromedp.Listen(ctx, b.note); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *browser) note(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.events = append(b.events, e.Request.URL)
	case *runtime.EventExceptionThrown:
		b.events = append(b.events, "exception: "+e.ExceptionDetails.Text)
	case *cdppage.EventJavascriptDialogOpening:
		b.events = append(b.events, "dialog: "+e.Message)
	}
}

// A window is the size of a browser's viewport, in pixels.
type window struct{ width, height int64 }

var (
	desktop = window{1500, 900}
	laptop  = window{1280, 800}
	zoomed  = window{640, 400} // the laptop at 200%
	phone   = window{400, 800}
)

// inEachWindow runs a test once for each of the sizes that a page must suit.
func inEachWindow(t *testing.T, test func(*testing.T, window)) {
	for _, w := range []window{laptop, zoomed, phone} {
		t.Run(fmt.Sprint(w.width, "x", w.height), func(t *testing.T) { test(t, w) })
	}
}

// open shows the report from a file.
func (b *browser) open(t *testing.T, r report.Report, w window) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "index.html")
	data, err := r.HTML()
	if err == nil {
		err = os.WriteFile(path, data, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	b.openFile(t, path, w)
}

// openFile shows a page. The test fails if the page then loads anything else, or throws.
func (b *browser) openFile(t *testing.T, path string, w window) {
	t.Helper()
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	b.do(t, chromedp.EmulateViewport(w.width, w.height), chromedp.Navigate(address))
	t.Cleanup(func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if len(b.events) != 1 || b.events[0] != address {
			t.Errorf("want only a request for the page, got %q", b.events)
		}
		b.events = nil
	})
}

func (b *browser) do(t *testing.T, actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		t.Fatal(err)
	}
}

// settle waits until the page has handled any scrolling or resizing.
func (b *browser) settle(t *testing.T) {
	t.Helper()
	const frames = `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`
	if _, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](frames, chromedp.EvalAwaitPromise)); err != nil {
		t.Fatal(err)
	}
}

// follow goes to a link within the page.
func (b *browser) follow(t *testing.T, link string) {
	t.Helper()
	b.eval(t, "location.hash = `"+link+"`")
	b.settle(t)
}

// helpers are what a script can use: visible(selector) lists the matching elements that are shown, and unseen(selector)
// the text of those among them that are off the screen or covered.
const helpers = `
	const visible = (s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility());
	const unseen = (s) => visible(s).filter((e) => {
		const box = e.getClientRects()[0], owner = e.closest(".header") ?? e;
		return [box.top + 4, box.bottom - 4].some((y) => !owner.contains(document.elementFromPoint(box.x + 6, y)));
	}).map((e) => e.textContent || e.outerHTML);`

// eval returns a script's value as text.
func (b *browser) eval(t *testing.T, script string) string {
	t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("{"+helpers+"String("+script+")}"))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func (b *browser) want(t *testing.T, script, want string) {
	t.Helper()
	if got := b.eval(t, script); got != want {
		t.Errorf("%s\n got %q\nwant %q", script, got, want)
	}
}

// wantText compares the text of the elements that match and are shown, joined by commas.
func (b *browser) wantText(t *testing.T, selector, want string) {
	t.Helper()
	b.want(t, "visible(`"+selector+"`).map((e) => e.textContent)", want)
}

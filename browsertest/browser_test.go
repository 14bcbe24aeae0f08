package browsertest

import (
	"context"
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

// open shows the report from a file. The test fails if the page then loads anything else, or throws.
func (b *browser) open(t *testing.T, r report.Report, windowWidth int64) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "index.html")
	data, err := r.HTML()
	if err == nil {
		err = os.WriteFile(path, data, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	b.do(t, chromedp.EmulateViewport(windowWidth, 900), chromedp.Navigate(address))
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

// eval returns a script's value as text. In the script, visible(selector) lists the matching elements that are shown.
func (b *browser) eval(t *testing.T, script string) string {
	t.Helper()
	const visible = `const visible = (s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility());`
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("{"+visible+"String("+script+")}"))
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

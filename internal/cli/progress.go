package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/sccheck/sccheck/internal/plaintext"
)

// progressEvery is also the wait before the first line, so that a quick job shows none.
const progressEvery = 250 * time.Millisecond

// progress is a line on a terminal that is rewritten as work goes on. Anywhere else it shows nothing.
type progress struct {
	to          io.Writer
	screen      screen
	subject     string
	start, last time.Time
}

func newProgress(to io.Writer, subject string) *progress {
	now := time.Now()
	return &progress{to: to, screen: screenOf(to), subject: subject, start: now, last: now}
}

// show may be called as often as is handy, from one goroutine at a time.
func (p *progress) show(status string) {
	if !p.screen.terminal || time.Since(p.last) < progressEvery {
		return
	}
	p.last = time.Now()
	line := fmt.Sprintf("%s %s: %s", p.last.Sub(p.start).Round(time.Second), p.subject, status)
	// A line that wrapped could not be erased.
	fmt.Fprint(p.to, "\r", plaintext.Wrap(line, p.screen.width-1)[0], "\x1b[K")
}

func (p *progress) erase() {
	if p.last != p.start {
		fmt.Fprint(p.to, "\r\x1b[K")
	}
}

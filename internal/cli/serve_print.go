package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/sccheck/sccheck/internal/area"
	"github.com/sccheck/sccheck/internal/plaintext"
)

// maxUnprinted is how many events may wait for standard output.
const maxUnprinted = 10_000

// An eventPrinter prints what an area reports. It has a goroutine of its own, so an unread pipe holds up no agent.
type eventPrinter struct {
	out     io.Writer
	json    bool
	events  chan area.Event
	skipped atomic.Int64
	done    chan struct{}
}

func newEventPrinter(out io.Writer, json bool) *eventPrinter {
	return &eventPrinter{out: out, json: json, events: make(chan area.Event, maxUnprinted), done: make(chan struct{})}
}

func (p *eventPrinter) queue(e area.Event) {
	select {
	case p.events <- e:
	default:
		p.skipped.Add(1)
	}
}

// start prints the addresses, and then the events as they come.
func (p *eventPrinter) start(listen, http string) {
	if p.json {
		fmt.Fprintf(p.out, "{\"listen\": %q, \"http\": %q}\n", listen, http)
	} else {
		fmt.Fprintf(p.out, "Agents connect to %s. The live page is http://%s/\n", listen, http)
	}
	go func() {
		defer close(p.done)
		for e := range p.events {
			p.print(e)
			if len(p.events) == 0 && p.skipped.Load() > 0 {
				p.print(area.Event{Kind: area.Forgot, Text: counted(int(p.skipped.Swap(0)), "report") + " left out: the output did not keep up"})
			}
		}
	}()
}

func (p *eventPrinter) print(e area.Event) {
	if p.json {
		_ = json.NewEncoder(p.out).Encode(e) // only the writing can fail, and out keeps that error
	} else {
		fmt.Fprintln(p.out, plaintext.Pad(string(e.Kind), len("left-open  "))+plaintext.Escape(e.Text))
	}
}

// finish prints what is left, unless nobody reads it. The area must have been closed.
func (p *eventPrinter) finish() {
	close(p.events)
	select {
	case <-p.done:
	case <-time.After(time.Second):
	}
}

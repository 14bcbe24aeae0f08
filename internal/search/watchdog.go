package search

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sccheck/sccheck/internal/sysmem"
)

// watchdog has the workers look at the context and at the memory every few milliseconds. It measures the whole process,
// so whatever the model remembers counts too.
type watchdog struct {
	ctx       context.Context
	maxMemory uint64
	timer     *time.Timer
	due       atomic.Bool // it is time to look, or the search has to stop
	sizeable  atomic.Bool // the search has done enough to be answerable for the memory

	lock   sync.Mutex
	reason stop
}

const watchInterval = 4 * time.Millisecond

// smallSearch is the steps that a search may take however much the rest of the process holds.
const smallSearch = 1024

func newWatchdog(ctx context.Context, maxMemory uint64) *watchdog {
	d := &watchdog{ctx: ctx, maxMemory: maxMemory}
	d.due.Store(true)
	d.timer = time.AfterFunc(watchInterval, func() { d.due.Store(true) })
	return d
}

// watchMemory makes the memory count from now on.
func (d *watchdog) watchMemory() {
	if !d.sizeable.Load() {
		d.sizeable.Store(true)
		d.due.Store(true)
	}
}

// barks reports whether the search has to stop. It is cheap enough to ask before each state.
func (d *watchdog) barks() bool { return d.due.Load() && d.look() != running }

// look holds the other workers back while it collects garbage, so that they add nothing meanwhile.
func (d *watchdog) look() stop {
	d.lock.Lock()
	defer d.lock.Unlock()
	switch err := d.ctx.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		d.reason = outOfTime
	case err != nil:
		d.reason = cancelled
	case d.reason != running || !d.due.Load():
	case d.maxMemory > 0 && d.sizeable.Load() && sysmem.Exceeds(d.maxMemory):
		d.reason = outOfMemory
	default:
		d.due.Store(false)
		d.timer.Reset(watchInterval)
	}
	return d.reason
}

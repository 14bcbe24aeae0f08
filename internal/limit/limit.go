// Package limit holds work to limits on time and memory, which it carries in contexts.
package limit

import (
	"context"
	"errors"
	"time"

	"github.com/sccheck/sccheck/internal/sysmem"
)

// ErrMemory is why a context of [Memory] has ended, if it was not cancelled.
var ErrMemory = errors.New("the limit on memory was reached")

const (
	pollEvery = 5 * time.Millisecond
	// leastMemory is about what the process needs for the smallest job. A lower limit would stop work at random.
	leastMemory = 48 << 20
)

// Memory gives a context that also ends when the process needs more than so many bytes.
func Memory(ctx context.Context, bytes uint64) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		polls := time.NewTicker(pollEvery)
		defer polls.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-polls.C:
				if sysmem.Exceeds(watched(bytes)) {
					cancel(ErrMemory)
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// watched is where [Memory] starts to collect garbage. The work goes on meanwhile, and needs room for that.
func watched(bytes uint64) uint64 { return max(bytes-bytes/8, leastMemory) }

// Ceiling is the limit to give the collector, so that garbage does not count against that of [Memory].
func Ceiling(bytes uint64) int64 { return int64(sysmem.RuntimeShare(watched(bytes))) }

// Grace gives a context that ends some time after ctx, and for the same reason. It is for winding up work that may
// have used all of its time.
func Grace(ctx context.Context, extra time.Duration) (context.Context, context.CancelFunc) {
	extended, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(extra, func() { cancel(context.Cause(ctx)) }) })
	return extended, func() {
		stop()
		cancel(nil)
	}
}

// Reached says why a context has ended: [ErrMemory], [context.DeadlineExceeded] or [context.Canceled]. It is nil until then.
func Reached(ctx context.Context) error {
	if cause := context.Cause(ctx); cause == ErrMemory || cause == context.DeadlineExceeded {
		return cause
	}
	return ctx.Err()
}

// Await gives the result of some work, or the error of [Reached] as soon as the context ends. The work then goes on
// unseen, so it must change nothing that the caller reads.
func Await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var (
		result, none T
		err          error
		done         = make(chan struct{})
	)
	if ctx.Err() != nil {
		return none, Reached(ctx)
	}
	go func() {
		defer close(done)
		result, err = work()
	}()
	select {
	case <-done:
		if err == nil || ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
	}
	return none, Reached(ctx)
}

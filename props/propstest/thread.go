package propstest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sccheck/sccheck/internal/conform"
)

var errGoexit = errors.New("the agent has ended its goroutine, as t.Fatal does; propstest.Fail would give a chart")

// thread is the goroutine on which the agent of one run lives, so that the test can go on if the agent blocks.
type thread struct {
	config  conformConfig
	calls   chan func(*thread)
	results chan error // one for each call, and one when the goroutine has ended
	lost    bool       // it is blocked, or has ended early

	id, within atomic.Pointer[string] // of the goroutine, and the user's function that it is in

	// Only the goroutine itself uses these.
	agent Agent
	epoch time.Time // of tick 0, in its bubble
}

func startThread(config conformConfig, now int) *thread {
	t := &thread{config: config, calls: make(chan func(*thread)), results: make(chan error, 2)}
	t.enter("the function that makes it")
	go func() {
		err := errGoexit
		defer func() { t.results <- err }()
		if config.bubble == nil {
			err = t.serve(now)
		} else {
			err = t.serveInBubble(now)
		}
	}()
	return t
}

// serve makes the calls until there are no more, and then closes the agent.
func (t *thread) serve(now int) error {
	header := make([]byte, 40)
	id, _, _ := strings.Cut(string(header[:runtime.Stack(header, false)]), "[")
	t.id.Store(&id)
	t.epoch = time.Now().Add(-time.Duration(now) * t.config.tick)
	for call := range t.calls {
		t.results <- t.guard(call)
	}
	return t.guard(func(t *thread) {
		if closer, ok := t.agent.(io.Closer); ok {
			t.enter("Close")
			if err := closer.Close(); err != nil {
				Fail("%v", err)
			}
		}
	})
}

func (t *thread) serveInBubble(now int) error {
	served := make(chan error, 1) // made outside the bubble, and so of no use for waiting in it
	deadlock := func() (value any) {
		defer func() { value = recover() }()
		synctest.Test(t.config.bubble, func(*testing.T) {
			done := make(chan struct{})
			go func() { // package testing would panic if its own goroutine were ended
				err := errGoexit
				defer close(done)
				defer func() { served <- err }()
				err = t.serve(now)
			}()
			<-done
		})
		return nil
	}()
	if len(served) == 0 {
		return &conform.Misconduct{Deed: "blocks", Cause: "is blocked for ever in " + *t.within.Load(), Detail: t.stack()}
	}
	if err := <-served; err != nil || deadlock == nil {
		return err
	}
	return &conform.Misconduct{Deed: "leaks", Cause: "leaves goroutines blocked at the end of its run; Close must end them"}
}

func (t *thread) enter(function string) { t.within.Store(&function) }

// settle brings a bubble's clock to a tick, and lets the agent's goroutines run until they block.
func (t *thread) settle(now int) {
	if t.config.bubble != nil {
		time.Sleep(time.Until(t.epoch.Add(time.Duration(now) * t.config.tick)))
		synctest.Wait()
	}
}

// guard runs the user's code, and makes a misconduct of a panic.
func (t *thread) guard(call func(*thread)) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case failure:
			err = &conform.Misconduct{Deed: "fails", Cause: fmt.Sprintf("fails in %s: %s", *t.within.Load(), value)}
		default:
			stack := make([]byte, 16<<10)
			stack = stack[:runtime.Stack(stack, false)]
			_, frames, _ := strings.Cut(string(stack), "\npanic(")
			err = &conform.Misconduct{Deed: "panics", Cause: fmt.Sprintf("panics in %s: %v", *t.within.Load(), value), Detail: usersFrames("\npanic(" + frames)}
		}
	}()
	call(t)
	return nil
}

func (t *thread) do(ctx context.Context, limit time.Duration, call func(*thread)) error {
	select {
	case t.calls <- call:
		return t.await(ctx, limit)
	case err := <-t.results:
		t.lost = true
		return err
	}
}

// end closes the agent. One that is blocked is closed if its call ever returns.
func (t *thread) end(ctx context.Context, limit time.Duration) error {
	close(t.calls)
	if t.lost {
		return nil
	}
	return t.await(ctx, limit)
}

func (t *thread) await(ctx context.Context, limit time.Duration) error {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case err := <-t.results:
		misconduct, isMisconduct := errors.AsType[*conform.Misconduct](err)
		t.lost = errors.Is(err, errGoexit) || isMisconduct && misconduct.Deed == "blocks"
		return err
	case <-timer.C:
		t.lost = true
		cause := fmt.Sprintf("is blocked in %s for more than %v", *t.within.Load(), limit.Round(time.Millisecond))
		return &conform.Misconduct{Deed: "blocks", Cause: cause, Detail: t.stack(), Hang: true}
	case <-ctx.Done():
		t.lost = true
		return ctx.Err()
	}
}

// stack gives where the goroutine is in the user's code.
func (t *thread) stack() string {
	id, all := t.id.Load(), make([]byte, 4<<20)
	for stack := range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
		if id != nil && strings.HasPrefix(stack, *id) {
			return usersFrames(stack)
		}
	}
	return ""
}

// usersFrames cuts a goroutine's stack down to the calls above this package's. Each has two lines, after a heading.
func usersFrames(stack string) string {
	var frames strings.Builder
	lines := strings.Split(stack, "\n")
	for i := 1; i+1 < len(lines) && !strings.Contains(lines[i], "/propstest."); i += 2 {
		function := lines[i][:max(0, strings.LastIndex(lines[i], "("))]
		place, _, _ := strings.Cut(strings.TrimSpace(lines[i+1]), " +0x")
		if function != "panic" && !strings.HasPrefix(function, "runtime.") {
			fmt.Fprintf(&frames, "%s\n    %s\n", function, place)
		}
	}
	return frames.String()
}

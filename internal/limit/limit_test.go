package limit_test

import (
	"context"
	"io"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sccheck/sccheck/internal/limit"
)

func TestMemoryEndsTheContext(t *testing.T) {
	ctx, cancel := limit.Memory(t.Context(), 64<<20)
	defer cancel()
	held := make([]byte, 80<<20)
	<-ctx.Done()
	runtime.KeepAlive(held)
	if err := limit.Reached(ctx); err != limit.ErrMemory {
		t.Errorf("got %v", err)
	}
}

func TestTheCeilingLeavesRoomForTheProgramAndForTheWatch(t *testing.T) {
	for mebibytes, want := range map[uint64]int64{1: 42, 128: 100, 1024: 884} {
		if got := limit.Ceiling(mebibytes << 20); got != want<<20 {
			t.Errorf("under %d MiB it is %d, want %d MiB", mebibytes, got, want)
		}
	}
}

func TestGraceEndsLaterForTheSameReason(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		late, cancelLate := limit.Grace(ctx, time.Second)
		defer cancelLate()
		<-late.Done()
		if after, err := time.Since(start), limit.Reached(late); after != 61*time.Second || err != context.DeadlineExceeded {
			t.Errorf("it ended after %v with %v", after, err)
		}
	})
}

func TestAwait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if n, err := limit.Await(ctx, func() (int, error) { return 7, io.EOF }); n != 7 || err != io.EOF {
		t.Errorf("work that ends gave %d, %v", n, err)
	}
	stuck := func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 7, nil
	}
	if n, err := limit.Await(ctx, stuck); n != 0 || err != context.Canceled {
		t.Errorf("work that does not end gave %d, %v", n, err)
	}
}

package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/internal/sysmem"
)

// limits is --timeout and --max-memory.
type limits struct {
	timeout   duration
	maxMemory byteSize
}

// addFlags words --timeout as "the most time for" a scope.
func (l *limits) addFlags(cmd *cobra.Command, scope string) {
	cmd.Flags().Var(&l.timeout, "timeout", "the most time for "+scope+", such as 30s or 10m")
	cmd.Flags().Var(&l.maxMemory, "max-memory", "stop at this much memory, such as 2GiB (default: most of what is free)")
}

// within gives a context that ends at either limit.
func (l limits) within(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stopClock := l.withinTime(ctx)
	ctx, stopWatch := l.withinMemory(ctx)
	return ctx, func() {
		stopWatch()
		stopClock()
	}
}

// withinTime is enough for a search or a simulation, which keep to a limit on memory themselves.
func (l limits) withinTime(ctx context.Context) (context.Context, context.CancelFunc) {
	if l.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(l.timeout))
}

// withinMemory also makes the collector keep garbage within the limit.
func (l limits) withinMemory(ctx context.Context) (context.Context, context.CancelFunc) {
	bytes := l.bytes()
	restore := collectWithin(limit.Ceiling(bytes))
	ctx, cancel := limit.Memory(ctx, bytes)
	return ctx, func() {
		cancel()
		restore()
	}
}

func (l limits) bytes() uint64 {
	if l.maxMemory == 0 {
		return sysmem.Budget()
	}
	return uint64(l.maxMemory)
}

// whyStopped words an error that comes from a limit or a signal. It is empty for any other.
func whyStopped(err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "the time ran out"
	case errors.Is(err, context.Canceled):
		return "it was interrupted"
	case errors.Is(err, limit.ErrMemory):
		return limit.ErrMemory.Error()
	}
	return ""
}

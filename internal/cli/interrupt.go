package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const lastChance = 10 * time.Second

// Interruptible gives a context that ends at Ctrl-C, SIGTERM or SIGHUP. A second signal kills the process,
// and so does the first if the command has not wound up in time, as when nobody reads its output.
func Interruptible() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		stop()
		time.AfterFunc(lastChance, func() { os.Exit(int(Undecided)) })
	})
	return ctx
}

package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// Interruptible gives a context that ends at Ctrl-C or SIGTERM. A second signal kills the process.
func Interruptible() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

// interruptibleReader lets Ctrl-C end a wait for standard input.
type interruptibleReader struct {
	ctx context.Context
	io.Reader
}

func (r interruptibleReader) Read(p []byte) (int, error) {
	var (
		n    int
		err  error
		own  = make([]byte, len(p)) // an abandoned read must not write to p
		done = make(chan struct{})
	)
	go func() {
		defer close(done)
		n, err = r.Reader.Read(own)
	}()
	select {
	case <-done:
		return copy(p, own[:n]), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}

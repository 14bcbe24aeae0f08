// Package ctxio lets Ctrl-C end a wait for input.
package ctxio

import (
	"context"
	"io"
)

// Reader reads from r, and gives the context's error as soon as that ends.
func Reader(ctx context.Context, r io.Reader) io.Reader { return reader{ctx, r} }

type reader struct {
	ctx context.Context
	io.Reader
}

func (r reader) Read(p []byte) (int, error) {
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

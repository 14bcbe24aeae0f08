// Package ctxio lets Ctrl-C end a wait for input.
package ctxio

import (
	"context"
	"io"

	"github.com/sccheck/sccheck/internal/limit"
)

// Reader reads from r, and gives the context's error as soon as that ends.
func Reader(ctx context.Context, r io.Reader) io.Reader { return reader{ctx, r} }

type reader struct {
	ctx context.Context
	io.Reader
}

func (r reader) Read(p []byte) (int, error) {
	own := make([]byte, len(p)) // an abandoned read must not write to p
	n, err := limit.Await(r.ctx, func() (int, error) { return r.Reader.Read(own) })
	return copy(p, own[:n]), err
}

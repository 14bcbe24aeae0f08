// Package clustertest is a cluster whose ranks are goroutines.
package clustertest

import (
	"errors"
	"slices"
	"sync"
)

// Rank is one goroutine's end of a cluster.
type Rank struct {
	Sent int // bytes, to other ranks

	rank  int
	wires [][]chan []byte // by sender and receiver
	in    [][]byte
}

// Run calls each for every rank of a new cluster, all at once, and waits for them.
func Run(size int, each func(*Rank)) {
	wires := make([][]chan []byte, size)
	for from := range wires {
		for range size {
			wires[from] = append(wires[from], make(chan []byte, 2)) // a rank can be one exchange ahead
		}
	}
	var wg sync.WaitGroup
	for rank := range size {
		wg.Go(func() {
			each(&Rank{rank: rank, wires: wires, in: make([][]byte, size)})
			for _, wire := range wires[rank] {
				close(wire)
			}
		})
	}
	wg.Wait()
}

func (r *Rank) Rank() int { return r.rank }
func (r *Rank) Size() int { return len(r.wires) }

// Exchange wipes what it gave the last time, as a real cluster may, and fails where a real one would hang.
func (r *Rank) Exchange(out [][]byte) ([][]byte, error) {
	for to, message := range out {
		r.wires[r.rank][to] <- slices.Clone(message)
		if to != r.rank {
			r.Sent += len(message)
		}
	}
	for from := range r.in {
		clear(r.in[from])
		var open bool
		if r.in[from], open = <-r.wires[from][r.rank]; !open {
			return nil, errors.New("a rank has left")
		}
	}
	return slices.Clone(r.in), nil
}

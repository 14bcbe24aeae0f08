//go:build linux

package mpi

import (
	"encoding/binary"
	"errors"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// buffer is memory of MPI's own. A network card remembers the pages behind an address until the C library says that
// they are gone, and Go gives pages back without telling it: a message in Go's memory could be sent stale.
type buffer []byte

func (b buffer) address() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// reserve makes room for size bytes, and loses the contents if it has to grow.
func (w *World) reserve(b *buffer, size int) error {
	if size <= len(*b) {
		return nil
	}
	if *b != nil {
		if err := w.lib.freeMem.call(b.address()); err != nil {
			return err
		}
	}
	var start *byte
	size += size / 2
	if err := w.lib.allocMem.call(uintptr(size), w.lib.noInfo, uintptr(unsafe.Pointer(&start))); err != nil {
		return err
	}
	*b = unsafe.Slice(start, size)
	return nil
}

// Exchange sends out[r] to each rank r, and gives what each rank sent to this one. All ranks call it together. What
// it gives is valid until the next call.
func (w *World) Exchange(out [][]byte) (in [][]byte, err error) {
	if w.failure == nil {
		in, w.failure = w.exchange(out)
	}
	return in, w.failure
}

func (w *World) exchange(out [][]byte) ([][]byte, error) {
	sizes, err := w.announce(out)
	if err != nil {
		return nil, err
	}
	going, coming := 0, 0
	for rank := range w.size {
		going, coming = going+len(out[rank]), coming+sizes[rank]
	}
	if err := errors.Join(w.reserve(&w.sent, going), w.reserve(&w.came, coming)); err != nil {
		return nil, err
	}
	in, sent, came := make([][]byte, w.size), w.sent, w.came
	in[w.rank], came = came[:copy(came, out[w.rank])], came[len(out[w.rank]):]
	for step := 1; step < w.size; step++ { // each rank starts with another, so that none is flooded
		from, to := (w.rank+w.size-step)%w.size, (w.rank+step)%w.size
		message := sent[:copy(sent, out[to])]
		in[from], came, sent = came[:sizes[from]], came[sizes[from]:], sent[len(message):]
		if err := errors.Join(w.post(w.lib.irecv, in[from], from), w.post(w.lib.isend, message, to)); err != nil {
			return nil, err
		}
	}
	return in, w.wait()
}

// announce tells each rank how many bytes it will get, and gives how many will come from each.
func (w *World) announce(out [][]byte) ([]int, error) {
	const width = 8
	if err := w.reserve(&w.sizes, 2*width*w.size); err != nil {
		return nil, err
	}
	ours, theirs := w.sizes, w.sizes[width*w.size:]
	for rank, message := range out {
		binary.LittleEndian.PutUint64(ours[width*rank:], uint64(len(message)))
	}
	lib := w.lib
	var request handle
	err := lib.ialltoall.call(ours.address(), width, lib.bytes, theirs.address(), width, lib.bytes, lib.world, uintptr(unsafe.Pointer(&request)))
	if err != nil {
		return nil, err
	}
	w.requests = append(w.requests, request)
	if err := w.wait(); err != nil {
		return nil, err
	}
	sizes := make([]int, w.size)
	for rank := range sizes {
		sizes[rank] = int(binary.LittleEndian.Uint64(theirs[width*rank:]))
	}
	return sizes, nil
}

// post starts to send or receive. MPI keeps the pieces between two ranks in order.
func (w *World) post(start function, b buffer, peer int) error {
	for ; len(b) > 0; b = b[min(len(b), w.piece):] {
		const tag = 0
		var request handle
		count := uintptr(min(len(b), w.piece))
		if err := start.call(b.address(), count, w.lib.bytes, uintptr(peer), tag, w.lib.world, uintptr(unsafe.Pointer(&request))); err != nil {
			return err
		}
		w.requests = append(w.requests, request)
	}
	return nil
}

// A wait naps after every so many polls, for an eighth of the time that it has lasted.
const (
	pollsPerNap = 64
	longestNap  = 2 * time.Millisecond
)

// wait completes the requests. MPI_Wait would spin, and so take a core from the very rank that it waits for whenever
// ranks outnumber cores.
func (w *World) wait() error {
	start := time.Now()
	var done int32
	for i, polls := 0, 0; i < len(w.requests); {
		if err := w.lib.test.call(uintptr(unsafe.Pointer(&w.requests[i])), uintptr(unsafe.Pointer(&done)), w.lib.noStatus); err != nil {
			return err
		}
		if done != 0 {
			i++
		} else if polls++; polls%pollsPerNap == 0 {
			nap := unix.NsecToTimespec(int64(min(time.Since(start)/8, longestNap)))
			_ = unix.Nanosleep(&nap, nil) // time.Sleep would round up to a millisecond
		}
	}
	w.requests = w.requests[:0]
	return nil
}

package cli

import (
	"os"
	"runtime/debug"

	"github.com/sccheck/sccheck/internal/sysmem"
)

// How much the heap may grow between collections, in per cent.
const (
	searchGC   = 20  // keeps peak memory close to live memory, and is cheap because states hold no pointers
	simulateGC = 300 // the literal model makes much garbage and keeps little
)

// collectAt sets that growth until the result is called. A GOGC of the user's own wins.
func collectAt(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}

// thrift collects at searchGC once the heap is large. A small search would do little else.
type thrift struct{ restore func() }

const largeHeap = 12 << 20

func (t *thrift) beginIfLarge() {
	if t.restore == nil && sysmem.Held() > largeHeap {
		t.restore = collectAt(searchGC)
	}
}

func (t *thrift) end() {
	if t.restore != nil {
		t.restore()
	}
}

// collectWithin keeps garbage from taking the runtime past so many bytes, until the result is called.
func collectWithin(bytes int64) (restore func()) {
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before, bytes))
	return func() { debug.SetMemoryLimit(before) }
}

package cli

import (
	"os"
	"runtime/debug"
)

// How much the heap may grow between collections, in per cent.
const (
	searchGC   = 25  // keeps peak memory close to live memory, and is cheap because states hold no pointers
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

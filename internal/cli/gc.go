package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	gcPercent = 25
	// gcBallast is counted as live heap, so that small jobs are not collected all the time. It is never touched, so
	// the system gives it no pages.
	gcBallast = 16 << 20
)

// collectOften keeps peak memory close to live memory until the result is called. That is cheap because the states of
// a search hold no pointers. A GOGC of the user's own wins.
func collectOften() (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	ballast := make([]byte, gcBallast)
	before := debug.SetGCPercent(gcPercent)
	return func() {
		debug.SetGCPercent(before)
		runtime.KeepAlive(ballast)
	}
}

package cli

import (
	"os"
	"runtime/debug"
)

// collectOften keeps peak memory close to live memory until the result is called. That is cheap because the states of
// a search hold no pointers. A GOGC of the user's own wins.
func collectOften() (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(25)
	return func() { debug.SetGCPercent(before) }
}

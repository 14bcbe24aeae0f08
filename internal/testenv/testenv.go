// Package testenv has what tests need from around them: outside programs, and a fixed seed.
package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Need returns the path of the first of the named programs that is on PATH. If none is, it skips the test, or fails
// it when the CI environment variable is set, so that CI cannot pass by testing less.
func Need(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	stop := t.Skipf
	if os.Getenv("CI") != "" {
		stop = t.Fatalf
	}
	stop("this test needs %s on PATH", strings.Join(names, " or "))
	return ""
}

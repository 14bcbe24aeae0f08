//go:build unix

package logfile_test

import (
	"context"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/sccheck/sccheck/internal/logfile"
)

func TestTheWaitForAPipesWriterEndsWithTheContext(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer stop()
	parse := func(logfile.File, func(string)) error {
		t.Error("a pipe with no writer was read")
		return nil
	}
	if err := logfile.Read(ctx, logfile.Logs{Names: []string{pipe}}, parse, func(*string) {}); err != nil {
		t.Error(err)
	}
}

//go:build linux || darwin

package outdir

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWriteFileWritesIntoAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o666))
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer pipe.Close()
	must(t, WriteFile(path, []byte("report")))
	if got, err := io.ReadAll(pipe); string(got) != "report" {
		t.Errorf("read %q, error %v", got, err)
	}
}

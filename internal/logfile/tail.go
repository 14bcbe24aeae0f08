package logfile

import (
	"bytes"
	"context"
	"io"
	"os"
	"time"
)

const (
	pollEvery  = 100 * time.Millisecond // how often a file that has stopped growing is looked at
	linger     = time.Minute            // how long a rotated file may be silent before it is let go
	sampleSize = 4 << 10
)

// A tail reads a file as it grows. It ends with its context, when the file has been emptied, or some time after
// another file has taken its name.
type tail struct {
	ctx            context.Context
	file           *os.File
	info           os.FileInfo
	caughtUp       func()
	startSuccessor func()

	offset      int64
	first, last []byte // samples of what has been read: its size alone does not show that a file was refilled
	emptied     bool
	succeeded   bool // the file that has taken its name is being read
}

func (t *tail) Read(p []byte) (int, error) {
	for since := time.Now(); t.ctx.Err() == nil; {
		// Looked at before the read, so that what a writer put here comes before what it put in the next file.
		replaced := !t.succeeded && t.replaced()
		n, err := t.file.ReadAt(p, t.offset)
		if err != nil && err != io.EOF {
			return 0, err
		}
		if !t.holds(t.first, 0) || !t.holds(t.last, t.offset-int64(len(t.last))) {
			t.emptied = true
			break
		}
		if n > 0 {
			t.advance(p[:n])
			return n, nil
		}
		t.caughtUp()
		if replaced {
			t.succeeded, since = true, time.Now()
			t.startSuccessor()
		}
		if t.succeeded && time.Since(since) > linger {
			break
		}
		select {
		case <-t.ctx.Done():
		case <-time.After(pollEvery):
		}
	}
	return 0, io.EOF
}

// replaced reports whether the name is another file's, and that has been written to.
func (t *tail) replaced() bool {
	now, err := os.Stat(t.file.Name())
	return err == nil && now.Size() > 0 && !os.SameFile(t.info, now)
}

func (t *tail) holds(sample []byte, at int64) bool {
	var now [sampleSize]byte
	n, _ := t.file.ReadAt(now[:len(sample)], at) // a short read is a difference
	return bytes.Equal(now[:n], sample)
}

func (t *tail) advance(read []byte) {
	t.offset += int64(len(read))
	t.first = append(t.first, read[:min(len(read), sampleSize-len(t.first))]...)
	t.last = append(t.last, read[max(0, len(read)-sampleSize):]...)
	t.last = t.last[max(0, len(t.last)-sampleSize):]
}

// rewind goes back to the start, if the file has been emptied.
func (t *tail) rewind() bool {
	emptied := t.emptied
	t.offset, t.first, t.last, t.emptied = 0, nil, nil, false
	return emptied
}

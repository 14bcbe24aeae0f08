package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/sccheck/sccheck/casa/acl"
)

// pollEvery is how often --follow looks at a file that has stopped growing.
const pollEvery = 100 * time.Millisecond

// checkLogs finds a wrong name before anything is printed.
func checkLogs(names []string) error {
	stdin := false
	for _, name := range names {
		if name == stdinArg {
			if stdin {
				return errors.New("standard input can be read only once")
			}
			stdin = true
		} else if info, err := os.Stat(name); err != nil {
			return err
		} else if info.IsDir() {
			return fmt.Errorf("%s: this is a folder; name the logs in it", name)
		}
	}
	return nil
}

// logFeed passes the messages of several logs to an observation, one at a time.
type logFeed struct {
	sync.Mutex
	stdin  io.Reader
	follow bool
	to     *observation
}

// readLogs reads the logs in order. With follow, each starts once the one before has been read as far as it goes, and
// all go on until ctx ends.
func readLogs(ctx context.Context, stdin io.Reader, names []string, follow bool, to *observation) error {
	feed := &logFeed{stdin: stdin, follow: follow, to: to}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	failures := make([]error, len(names))
	var readers sync.WaitGroup
	for i, name := range names {
		turn, next := context.WithCancel(ctx)
		readers.Go(func() {
			defer next()
			if err := feed.log(ctx, name, next); err != nil {
				if failures[i] = errors.New(errorText(err)); follow {
					stop() // or the failure would be told only at Ctrl-C
				}
			}
		})
		<-turn.Done()
	}
	readers.Wait()
	return errors.Join(failures...)
}

func (f *logFeed) log(ctx context.Context, name string, caughtUp func()) error {
	found := 0
	for again := true; again && ctx.Err() == nil; {
		log, err := f.open(ctx, name, caughtUp)
		if err != nil {
			return err
		}
		n, err := f.read(ctx, acl.NewReader(inputName(name), log))
		_ = log.Close() // it was only read
		if err != nil {
			return err
		}
		found += n
		_, again = log.(*tail)
	}
	if found == 0 && ctx.Err() == nil {
		return fmt.Errorf("%s: no message can be read in it; one looks like (request :sender a :receiver b)", inputName(name))
	}
	return nil
}

func (f *logFeed) open(ctx context.Context, name string, caughtUp func()) (io.ReadCloser, error) {
	log := io.NopCloser(f.stdin)
	if name != stdinArg {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && f.follow {
			return &tail{ctx: ctx, file: file, info: info, caughtUp: caughtUp}, nil
		}
		log = file
	}
	if f.follow {
		caughtUp() // a stream has no end to wait for
	}
	return untilDone(ctx, log), nil
}

// read passes on what a reader finds, and counts the messages.
func (f *logFeed) read(ctx context.Context, r *acl.Reader) (found int, _ error) {
	for {
		m, err := r.Read()
		unread, isUnread := errors.AsType[*acl.Error](err)
		switch {
		case err == io.EOF, isUnread && !f.follow && ctx.Err() != nil: // it was Ctrl-C that cut it off
			return found, nil
		case err != nil && !isUnread:
			return found, err
		}
		f.Lock()
		if isUnread {
			f.to.notUnderstood(unread)
		} else {
			f.to.message(m)
			found++
		}
		f.Unlock()
	}
}

// untilDone ends a stream when ctx does, even if a read is waiting on a pipe or a terminal.
func untilDone(ctx context.Context, stream io.ReadCloser) io.ReadCloser {
	r, w := io.Pipe()
	go func() {
		defer stream.Close()
		defer context.AfterFunc(ctx, func() { w.Close() })()
		_, err := io.Copy(w, stream)
		w.CloseWithError(err)
	}()
	return r
}

// A tail reads a file as it grows. It ends with its context, or when the file has been emptied or replaced.
type tail struct {
	ctx      context.Context
	file     *os.File
	info     os.FileInfo
	offset   int64
	caughtUp func()
}

func (t *tail) Read(p []byte) (int, error) {
	for replaced := false; t.ctx.Err() == nil; {
		n, err := t.file.Read(p)
		if t.offset += int64(n); err != io.EOF || replaced {
			return n, err
		}
		t.caughtUp()
		select {
		case <-t.ctx.Done():
		case <-time.After(pollEvery):
		}
		if now, err := os.Stat(t.file.Name()); err == nil {
			if replaced = !os.SameFile(t.info, now); !replaced && now.Size() < t.offset {
				break
			}
		}
	}
	return 0, io.EOF
}

func (t *tail) Close() error { return t.file.Close() }

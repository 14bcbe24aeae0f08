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

// A logItem is a message, or text that could not be read as one.
type logItem struct {
	message acl.Message
	unread  *acl.Error
}

// logFeed reads logs beside the goroutine that observes them.
type logFeed struct {
	stdin   io.Reader
	follow  bool
	batches chan []logItem
}

// readLogs passes the messages of the logs to an observation.
func readLogs(ctx context.Context, stdin io.Reader, names []string, follow bool, to *observation) (err error) {
	feed := &logFeed{stdin, follow, make(chan []logItem, 4)}
	go func() {
		defer close(feed.batches)
		err = feed.all(ctx, names)
	}()
	for batch := range feed.batches {
		for i := range batch {
			if item := &batch[i]; item.unread != nil {
				to.notUnderstood(item.unread)
			} else {
				to.message(item.message)
			}
		}
	}
	return err
}

// all reads the logs in order. With follow, each starts once the one before has been read as far as it goes, and all
// go on until ctx ends.
func (f *logFeed) all(ctx context.Context, names []string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	failures := make([]error, len(names))
	var readers sync.WaitGroup
	for i, name := range names {
		turn, next := context.WithCancel(ctx)
		readers.Go(func() {
			defer next()
			if err := f.log(ctx, name, next); err != nil {
				if failures[i] = errors.New(errorText(err)); f.follow {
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
		file := io.NopCloser(f.stdin)
		if name != stdinArg {
			var err error
			if file, err = os.Open(name); err != nil {
				return err
			}
		}
		var log io.Reader = interruptibleReader{ctx, file}
		if f.follow {
			if log, again = newTail(ctx, file, caughtUp); !again {
				caughtUp() // a stream has no end to wait for
			}
		}
		n, err := f.read(ctx, name, log)
		_ = file.Close() // it was only read
		if err != nil {
			return err
		}
		found, again = found+n, again && f.follow
	}
	if found == 0 && ctx.Err() == nil {
		return fmt.Errorf("%s: no message can be read in it; one looks like (request :sender a :receiver b)", inputName(name))
	}
	return nil
}

type readFunc func([]byte) (int, error)

func (read readFunc) Read(p []byte) (int, error) { return read(p) }

// read passes on what it finds in a log, and counts the messages. It holds nothing back while it waits for more.
func (f *logFeed) read(ctx context.Context, name string, log io.Reader) (found int, _ error) {
	var batch []logItem
	flush := func() {
		if len(batch) > 0 {
			f.batches <- batch
			batch = make([]logItem, 0, len(batch)+len(batch)/4)
		}
	}
	defer flush()
	r := acl.NewReader(inputName(name), readFunc(func(p []byte) (int, error) {
		flush()
		return log.Read(p)
	}))
	for {
		m, err := r.Read()
		unread, _ := err.(*acl.Error)
		switch {
		case err == nil:
			found++
		case unread != nil && (f.follow || ctx.Err() == nil): // otherwise it was Ctrl-C that cut it off
		case err == io.EOF || ctx.Err() != nil:
			return found, nil
		default:
			return found, err
		}
		batch = append(batch, logItem{m, unread})
	}
}

// A tail reads a file as it grows. It ends with its context, or when the file has been emptied or replaced.
type tail struct {
	ctx      context.Context
	file     *os.File
	info     os.FileInfo
	offset   int64
	caughtUp func()
}

// newTail follows a regular file. Anything else it reads as a stream, and says so.
func newTail(ctx context.Context, log io.Reader, caughtUp func()) (_ io.Reader, isTail bool) {
	if file, ok := log.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return &tail{ctx: ctx, file: file, info: info, caughtUp: caughtUp}, true
		}
	}
	return interruptibleReader{ctx, log}, false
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

// Package logfile reads logs, whatever their format: several files as one, decoded, and if asked as they grow, are
// refilled or are rotated.
package logfile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sccheck/sccheck/internal/ctxio"
	"github.com/sccheck/sccheck/internal/limit"
)

// Stdin is the name that stands for standard input.
const Stdin = "-"

// Logs says what to read.
type Logs struct {
	Names  []string
	Stdin  io.Reader
	Follow bool // wait for more at the end of each file, until the context ends
}

// Check finds a wrong name before anything is read.
func (l Logs) Check() error {
	stdin := false
	for _, name := range l.Names {
		if name == Stdin {
			if stdin {
				return errors.New("standard input can be read only once")
			}
			stdin = true
			continue
		}
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		if info.IsDir() {
			return fmt.Errorf("%s: this is a folder; name the logs in it", name)
		}
	}
	return nil
}

// Text is a log as UTF-8, or as the superset of ASCII that it was written in.
type Text struct{ io.Reader }

// Decode reads UTF-16 if there is a byte order mark, and drops the mark. It guesses nothing. Given a Text, it returns it.
func Decode(log io.Reader) Text {
	if text, decoded := log.(Text); decoded {
		return text
	}
	return Text{transform.NewReader(bufio.NewReaderSize(log, 64<<10), unicode.BOMOverride(transform.Nop))}
}

// A File is one log from its first line. A followed log gives another each time that it is emptied or replaced.
type File struct {
	Name     string // "stdin" for standard input
	Text     Text   // ends with io.EOF, or with the context's error
	Followed bool   // its end need not be the end of the log
}

// A Parser passes each item of a file to emit, and returns at the file's end. Several may run at once.
type Parser[T any] func(file File, emit func(T)) error

// Read parses the logs in the background, and calls each with their items, one at a time. No item is held back while a
// parser waits for text. With Follow, a log starts once the one before has been read as far as it goes.
func Read[T any](ctx context.Context, logs Logs, parse Parser[T], each func(*T)) error {
	r := &reading[T]{Logs: logs, parse: parse, batches: make(chan []T, 4)}
	r.ctx, r.stop = context.WithCancel(ctx)
	defer r.stop()
	go func() {
		defer close(r.batches)
		for _, name := range logs.Names {
			r.start(name)
		}
		r.files.Wait()
	}()
	for batch := range r.batches {
		for i := range batch {
			each(&batch[i])
		}
	}
	return r.failure
}

type reading[T any] struct {
	Logs
	ctx     context.Context
	stop    func()
	parse   Parser[T]
	batches chan []T
	files   sync.WaitGroup

	mutex   sync.Mutex
	failure error
}

// start reads a log, and returns when that has been read as far as it goes.
func (r *reading[T]) start(name string) {
	turn, caughtUp := context.WithCancel(r.ctx)
	r.files.Go(func() {
		defer caughtUp()
		if err := r.log(name, caughtUp); err != nil && r.ctx.Err() == nil {
			r.fail(err)
		}
	})
	<-turn.Done()
}

func (r *reading[T]) fail(err error) {
	if e, ok := err.(*fs.PathError); ok { // the name of the system call means nothing to the user
		err = fmt.Errorf("%s: %w", e.Path, e.Err)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.failure = errors.Join(r.failure, err)
	if r.Follow {
		r.stop() // or the failure would be told only at Ctrl-C
	}
}

func (r *reading[T]) log(name string, caughtUp func()) error {
	if name == Stdin {
		return r.stream("stdin", r.Stdin, caughtUp)
	}
	file, err := limit.Await(r.ctx, func() (*os.File, error) { return os.Open(name) }) // a named pipe waits for its writer
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !r.Follow || !info.Mode().IsRegular() {
		return r.stream(name, file, caughtUp)
	}
	t := &tail{ctx: r.ctx, file: file, info: info, caughtUp: caughtUp, startSuccessor: func() { r.start(name) }}
	for {
		if err := r.file(File{Name: name, Followed: true}, t); err != nil || !t.rewind() {
			return err
		}
	}
}

func (r *reading[T]) stream(name string, log io.Reader, caughtUp func()) error {
	if r.Follow {
		caughtUp() // a stream has no end to wait for
	}
	return r.file(File{Name: name}, ctxio.Reader(r.ctx, log))
}

type readFunc func([]byte) (int, error)

func (read readFunc) Read(p []byte) (int, error) { return read(p) }

func (r *reading[T]) file(file File, log io.Reader) error {
	var batch []T
	flush := func() {
		if len(batch) > 0 {
			r.batches <- batch
			batch = make([]T, 0, len(batch)+len(batch)/4)
		}
	}
	defer flush()
	file.Text = Decode(readFunc(func(p []byte) (int, error) {
		flush()
		return log.Read(p)
	}))
	return r.parse(file, func(item T) { batch = append(batch, item) })
}

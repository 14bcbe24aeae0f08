// Package child runs a command that answers each line with a line, and makes sure that it and all that it starts end
// with us.
package child

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

const (
	// MaxLine is the most bytes in an answer.
	MaxLine = 1 << 20

	// settle is how long the last words of a process may take to arrive, where nothing else says that there are none.
	settle = 100 * time.Millisecond
)

// Why a question gets no answer.
var (
	ErrSilent = errors.New("no answer in time")
	ErrFlood  = fmt.Errorf("more than %d MiB without a line end", MaxLine>>20)
)

// ExitError says that the process ended, or closed its standard output.
type ExitError struct {
	How string
	// Unheard says that it failed without reading the last line, as an interpreter does that cannot load its script.
	Unheard bool
	Late    bool // it took a wait to find out
}

func (e *ExitError) Error() string { return e.How }

// Process is a running command. One goroutine at a time may use it.
type Process struct {
	cmd       *exec.Cmd
	pipes     []*os.File    // our ends: its standard input, output and error
	input     *os.File      // its own end of its standard input, which keeps what it has not read
	written   chan struct{} // closed once the last line is in that pipe
	answers   chan []byte   // closed when its output ends, with flooded set before that
	flooded   bool
	exited    chan struct{}
	killed    chan struct{}
	stderr    tail
	offspring []*os.Process // noted while it lived, since they can leave its group
}

// Start runs a command in a process group of its own.
func Start(command []string) (_ *Process, err error) {
	p := &Process{
		cmd: exec.Command(command[0], command[1:]...), answers: make(chan []byte, 1),
		exited: make(chan struct{}), killed: make(chan struct{}), stderr: tail{ended: make(chan struct{})},
	}
	defer func() {
		if err != nil {
			p.closePipes()
		}
	}()
	// With pipes of our own, Wait does not wait for a grandchild that holds one.
	var theirs [3]*os.File
	for i := range theirs {
		r, w, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		if i == 0 {
			p.pipes, theirs[i], p.input = append(p.pipes, w), r, r
			continue
		}
		defer w.Close()
		p.pipes, theirs[i] = append(p.pipes, r), w
	}
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = theirs[0], theirs[1], theirs[2], ownGroup()
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState tells
		close(p.exited)
	}()
	go p.read()
	go p.stderr.keep(p.pipes[2])
	return p, nil
}

func (p *Process) read() {
	defer close(p.answers)
	lines := bufio.NewScanner(p.pipes[1])
	lines.Buffer(nil, MaxLine)
	for lines.Scan() {
		select {
		case p.answers <- bytes.Clone(lines.Bytes()):
		case <-p.killed:
			return
		}
	}
	p.flooded = errors.Is(lines.Err(), bufio.ErrTooLong)
}

// Ask writes a line, which includes its end, and waits for one. Its error is [ErrSilent], [ErrFlood], an [*ExitError]
// or that of the context.
func (p *Process) Ask(ctx context.Context, line []byte, limit time.Duration) ([]byte, error) {
	// The write can block. A process that does not read shows as one that does not answer.
	written := make(chan struct{})
	p.written = written
	go func() {
		defer close(written)
		_, _ = p.pipes[0].Write(line)
	}()
	select {
	case answer, open := <-p.answers:
		switch {
		case open:
			return answer, nil
		case p.flooded:
			return nil, ErrFlood
		}
		return nil, p.ending()
	case <-time.After(limit):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case <-p.exited: // and a process that it started holds its output open
		exit := p.ending()
		exit.Late = true
		return nil, exit
	default:
		return nil, ErrSilent
	}
}

func (p *Process) ending() *ExitError {
	select {
	case <-p.exited:
		if code := p.cmd.ProcessState.ExitCode(); code >= 0 {
			return &ExitError{How: fmt.Sprint("exits with status ", code), Unheard: code != 0 && p.leftInput()}
		}
		return &ExitError{How: fmt.Sprintf("exits (%s)", p.cmd.ProcessState)}
	case <-time.After(10 * settle):
		return &ExitError{How: "closes its standard output", Late: true}
	}
}

// leftInput reports whether a process that has exited left some of its input unread.
func (p *Process) leftInput() bool {
	select {
	case <-p.written:
	case <-time.After(10 * settle): // the pipe is full
	}
	_ = p.pipes[0].Close() // so that the read cannot block
	n, _ := p.input.Read(make([]byte, 1))
	return n > 0
}

// Surplus gives a line that the process has written unasked. If patient, it waits a moment for one.
func (p *Process) Surplus(patient bool) (line []byte, found bool) {
	if len(p.answers) == 0 && !patient {
		return nil, false
	}
	select {
	case line, found = <-p.answers:
	case <-time.After(settle):
	}
	return line, found
}

// HangUp closes the standard input, and gives the process a moment to exit by itself.
func (p *Process) HangUp() {
	p.noteOffspring()
	_ = p.pipes[0].Close() // Kill closes it again
	select {
	case <-p.exited:
	case <-time.After(5 * settle):
	}
}

func (p *Process) noteOffspring() {
	select {
	case <-p.exited: // its id may be another's by now
	default:
		p.offspring = append(p.offspring, descendants(p.cmd.Process)...)
	}
}

// Kill ends the process, its group and its offspring at once, and waits for the process. It is called once.
func (p *Process) Kill() {
	pauseGroup(p.cmd.Process) // or it could start another after they are listed
	p.noteOffspring()
	killGroup(p.cmd.Process)
	for _, descendant := range p.offspring {
		_ = descendant.Kill() // it fails if that has ended
		_ = descendant.Release()
	}
	<-p.exited
	close(p.killed)
	select {
	case <-p.stderr.ended:
	case <-time.After(settle):
	}
	p.closePipes()
}

func (p *Process) closePipes() {
	for _, pipe := range append(p.pipes, p.input) {
		_ = pipe.Close() // nothing that was written matters any more
	}
}

// Stderr gives the last lines of the standard error. It is whole once the process has been killed.
func (p *Process) Stderr() string { return p.stderr.String() }

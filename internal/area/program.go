package area

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/sccheck/sccheck/internal/wire"
)

// A Program is an agent that the coordinator may start. Nothing that an agent says becomes part of its command.
type Program struct {
	Name    string
	Command string // for the system's shell
}

// A process is a program that runs.
type process struct {
	stop    context.CancelFunc
	exited  chan struct{}
	waiting []func(performative, content string) // the answers that are due when its agent connects
}

func (p *process) answerAll(performative, content string) {
	for _, answer := range p.waiting {
		answer(performative, content)
	}
	p.waiting = nil
}

// start runs a listed program, unless its agent is there already, and answers when that agent has connected.
func (a *Area) start(name string, answer func(performative, content string)) {
	i := slices.IndexFunc(a.config.Programs, func(p Program) bool { return wire.Same(p.Name, name) })
	if i < 0 || a.closing {
		answer(refuse, fmt.Sprintf("the operator of this area has not listed an agent %q", shorten(name)))
		return
	}
	program := a.config.Programs[i]
	if agent := a.findLocal(name); agent.kind == localAgent {
		answer(inform, a.fullName(agent))
		return
	}
	p := a.running[wire.Fold(name)]
	if p == nil {
		var err error
		if p, err = a.run(program); err != nil {
			answer(failure, fmt.Sprintf("%s cannot be started: %v", program.Name, err))
			return
		}
	}
	if p.waiting == nil {
		time.AfterFunc(startTimeout, func() {
			a.exclusively(func() {
				p.answerAll(failure, fmt.Sprintf("%s runs, but has not connected within %v", program.Name, startTimeout))
			})
		})
	}
	p.waiting = append(p.waiting, answer)
}

// started answers those who wait for an agent that has just connected.
func (a *Area) started(name string) {
	if p := a.running[wire.Fold(name)]; p != nil {
		p.answerAll(inform, a.fullName(a.findLocal(name)))
	}
}

func (a *Area) run(program Program) (*process, error) {
	ctx, stop := context.WithCancel(context.Background())
	cmd := shellCommand(ctx, program.Command)
	cmd.Env = append(os.Environ(), wire.EnvAddress+"="+a.config.Address, wire.EnvAgent+"="+program.Name, wire.EnvSecret+"="+a.config.Secret)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = a.config.Output, a.config.Output, stopTimeout
	if err := cmd.Start(); err != nil {
		stop()
		return nil, err
	}
	p := &process{stop: stop, exited: make(chan struct{})}
	a.running[wire.Fold(program.Name)] = p
	a.report(Event{Kind: Started, Agent: program.Name, Text: fmt.Sprintf("started %s as process %d", program.Name, cmd.Process.Pid)})
	a.tasks.Go(func() {
		defer close(p.exited)
		defer stop()
		_ = cmd.Wait() // the state says more
		if ctx.Err() == nil {
			endGroup(cmd) // what it has left running
		}
		text := fmt.Sprintf("the program of %s has ended: %v", program.Name, cmd.ProcessState)
		a.exclusively(func() {
			delete(a.running, wire.Fold(program.Name))
			p.answerAll(failure, text)
			if !a.closing {
				a.report(Event{Kind: Exited, Agent: program.Name, Text: text})
			}
		})
	})
	return p, nil
}

func (a *Area) stopPrograms() {
	var running []*process
	a.exclusively(func() { running = slices.Collect(maps.Values(a.running)) })
	for _, p := range running {
		p.stop()
	}
	for _, p := range running {
		<-p.exited
	}
}

package conform

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"time"

	"github.com/sccheck/sccheck/internal/child"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// startupLimit is how long the first process may take to start, on top of the time for an answer. A later one has
// ten times as long as any has needed, if that is less.
const startupLimit = 7 * time.Second

// Command is the [Agent] that another program plays, with a line of JSON for each event and each answer. One process
// serves run after run, until a crash kills it.
type Command struct {
	words  []string
	self   model.AgentID
	agents map[string][]model.AgentID

	process *child.Process // nil until it is needed
	startup time.Duration  // the longest that one has taken over its first answer; 0 until one has answered
	dir     string         // of the run
	stderr  string         // of the last process
}

// NewCommand makes the agent, which starts its process at the first event. Call [Command.Stop] in the end.
func NewCommand(words []string, j *job.Job, role *job.Role) *Command {
	c := &Command{words: words, self: role.Agent(0), agents: map[string][]model.AgentID{}}
	for _, r := range j.Roles {
		for i := range r.Count {
			c.agents[r.Name] = append(c.agents[r.Name], r.Agent(i))
		}
	}
	return c
}

// Answer writes an event, and reads the answer.
func (c *Command) Answer(ctx context.Context, e Event, limit time.Duration) (Answer, error) {
	event, err := c.eventLine(e)
	if err != nil {
		return Answer{}, err
	}
	began, isNew := time.Now(), c.process == nil
	if isNew {
		if err := c.start(); err != nil {
			return Answer{}, err
		}
		limit += min(startupLimit, cmp.Or(10*c.startup, startupLimit)).Round(time.Millisecond)
	} else if err := c.checkSurplus(false); err != nil {
		return Answer{}, err
	}
	question, _ := json.Marshal(event) // it has only strings, numbers and bools
	line, err := c.process.Ask(ctx, append(question, '\n'), limit)
	if err != nil {
		return Answer{}, c.unanswered(event, limit, err)
	}
	if isNew {
		c.startup = max(c.startup, time.Since(began))
	}
	answer, err := parseAnswer(line)
	if err != nil {
		return Answer{}, c.broken("the agent's line after the event %s is no answer: %v\n  %s\n%s", event.name(), err, excerpt(line), oneLineEach)
	}
	return answer, nil
}

const oneLineEach = `It must write one line such as {} or {"send": [...]} for each event, and all else to its standard error.`

func (e eventLine) name() string {
	if e.Message == "" {
		return e.Event
	}
	return fmt.Sprintf("%s (%s)", e.Event, e.Message)
}

func excerpt(line []byte) string {
	const most = 200
	switch {
	case len(line) == 0:
		return "(an empty line)"
	case len(line) > most:
		return string(line[:most]) + "…"
	}
	return string(line)
}

func (c *Command) eventLine(e Event) (line eventLine, err error) {
	line = eventLine{Event: "restart", Now: e.Now, Self: c.self, Agents: c.agents}
	switch e.Kind {
	case Arrival:
		return arrivalLine(e.Now, e.Message), nil
	case Tick:
		return eventLine{Event: "tick", Now: e.Now}, nil
	case Start:
		c.removeDir()
		line.Event = "start"
		c.dir, err = os.MkdirTemp("", "sccheck-agent-")
	case Restart:
	}
	line.Dir = c.dir
	return line, err
}

func (c *Command) start() (err error) {
	c.process, err = child.Start(c.words)
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*exec.Error](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot start %s: %w", c.words[0], err)
}

func (c *Command) unanswered(e eventLine, limit time.Duration, err error) error {
	exit, exited := errors.AsType[*child.ExitError](err)
	switch {
	case errors.Is(err, child.ErrFlood):
		return c.broken("the agent has written %v after the event %s\n%s", err, e.name(), oneLineEach)
	case exited && exit.Unheard && c.startup == 0:
		return c.broken("cannot start %s: it %s before it reads its first event", c.words[0], exit.How)
	}
	c.kill()
	switch {
	case exited:
		return &Misconduct{Deed: "exits", Cause: fmt.Sprintf("%s, and does not answer the event %s", exit.How, e.name()), Detail: c.Stderr(), Hang: exit.Late}
	case errors.Is(err, child.ErrSilent):
		cause := fmt.Sprintf("hangs: it does not answer the event %s within %v", e.name(), limit)
		if c.startup == 0 {
			cause += ". It must end each answer with a newline, and flush it"
		}
		return &Misconduct{Deed: "hangs", Cause: cause, Detail: c.Stderr(), Hang: true}
	}
	return err
}

// broken kills a process that does not speak the protocol, and gives the error.
func (c *Command) broken(format string, args ...any) error {
	c.kill()
	if stderr := c.Stderr(); stderr != "" {
		return fmt.Errorf("%s\n%s", fmt.Sprintf(format, args...), stderr)
	}
	return fmt.Errorf(format, args...)
}

func (c *Command) checkSurplus(patient bool) error {
	if line, found := c.process.Surplus(patient); found {
		return c.broken("the agent has written more lines than it was sent events, such as\n  %s\n%s", excerpt(line), oneLineEach)
	}
	return nil
}

// Crash kills the process, which gets no chance to tidy up.
func (c *Command) Crash(context.Context, time.Duration) error {
	if err := c.checkSurplus(false); err != nil {
		return err
	}
	c.kill()
	return nil
}

// End does nothing: the next start tells the process.
func (c *Command) End(context.Context, time.Duration) error { return nil }

// Stop ends the process, and removes its folder. The next run gets a new one. Its error says that the process has
// written more lines than it should, so that its answers may have been matched with the wrong events.
func (c *Command) Stop() (err error) {
	defer c.removeDir()
	if c.process != nil {
		err = c.checkSurplus(true)
	}
	if c.process != nil {
		c.process.HangUp()
		c.kill()
	}
	return err
}

func (c *Command) kill() {
	if c.process != nil {
		c.process.Kill()
		c.process, c.stderr = nil, c.process.Stderr()
	}
}

func (c *Command) removeDir() {
	if c.dir != "" {
		_ = os.RemoveAll(c.dir) // what the agent has made unremovable is left among the temporary files
	}
}

// Stderr gives the end of what the last process to have ended wrote there, under a heading, or "".
func (c *Command) Stderr() string {
	if c.stderr == "" {
		return ""
	}
	return StderrHeading + c.stderr
}

// StderrHeading starts what [Command.Stderr] gives.
const StderrHeading = "The end of its standard error:\n"

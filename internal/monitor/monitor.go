// Package monitor judges the conversations in a log of a real system by its job.
package monitor

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/internal/logfile"
	"github.com/sccheck/sccheck/internal/logrecord"
	"github.com/sccheck/sccheck/job"
)

// DefaultMaxStates is the usual limit on the states that could explain one conversation of up to four agents.
const DefaultMaxStates = 100_000

// Options say how to monitor, and whom to tell.
type Options struct {
	MaxStates int // 0 for the default
	// Unread is told of each record that cannot be read.
	Unread func(error)
	// Alert, if not nil, is told of a fault as soon as its record has been read. An agent that appears later can change
	// the verdict.
	Alert func(Result)
}

// Totals count what has been read.
type Totals struct {
	Messages   int // of the job
	PassedOver int // records about other things
	Text       int // lines that hold no record
	Unread     int
}

// Monitor keeps the conversations of some logs.
type Monitor struct {
	Options
	Totals

	job          *job.Job
	file         *job.File // from which to make the job again, with other settings
	mapping      *mapping
	givenRoles   map[string]int // of the agents that the job names
	looserBounds []string
	instances    map[string]*instance

	conversations map[string]*conversation
	order         []*conversation // as they first appear
	alerted       map[*conversation]bool
	files         []string
	shapes        []shape
	shapeNumbers  map[string]int32
	ranges        [][2]int // that have opaque ids
	texts         map[string]string
	survey        survey

	scratch struct {
		key                  []byte
		values, counts, free []int
		others               []*name
	}
}

// New makes a monitor that has read nothing.
func New(j *job.Job, opts Options) (*Monitor, error) {
	text, err := j.MarshalJSON()
	if err != nil {
		return nil, err
	}
	m := &Monitor{
		Options: opts, job: j, mapping: newMapping(j), givenRoles: map[string]int{}, looserBounds: looserBounds(j),
		instances: map[string]*instance{}, conversations: map[string]*conversation{}, alerted: map[*conversation]bool{},
		shapeNumbers: map[string]int32{}, texts: map[string]string{}, survey: survey{slips: map[*job.Message]record{}},
	}
	for i, role := range j.Roles {
		for k := range role.Count {
			m.givenRoles[string(role.Agent(k))] = i
		}
	}
	if m.file, err = job.Parse("job", text); err != nil {
		return nil, err
	}
	return m, m.instance(m.counts(&conversation{}), "").err
}

// Read reads logs to their end, or until the context ends. It is an error if they have no message of the job.
func (m *Monitor) Read(ctx context.Context, logs logfile.Logs) error {
	parse := func(file logfile.File, emit func(record)) error {
		reader := logrecord.Reader{
			Paths: &m.mapping.paths, Live: logs.Follow,
			Wanted: func(r logrecord.Record) bool { return m.mapping.messageOf(r) != nil },
			Emit: func(r logrecord.Record) {
				if r.Flaw == "" || ctx.Err() == nil { // otherwise it is the interruption that has cut it off
					m.mapping.read(file.Name, r, emit)
				}
			},
		}
		return reader.Read(file.Text)
	}
	if err := logfile.Read(ctx, logs, parse, func(r *record) { m.take(ctx, r) }); err != nil {
		return err
	}
	if m.Messages == 0 && (logs.Follow || ctx.Err() == nil) {
		return m.noMessages(logs.Names)
	}
	return nil
}

func (m *Monitor) take(ctx context.Context, r *record) {
	m.survey.note(m, r)
	switch {
	case r.message != nil:
		m.Messages++
		m.takeMessage(ctx, r)
	case r.flaw != nil:
		m.unread(r, r.flaw)
	case r.json != "":
		m.PassedOver++
	default:
		m.Text++
	}
}

func (m *Monitor) takeMessage(ctx context.Context, r *record) {
	c := m.conversations[r.conversation]
	if c == nil {
		c = &conversation{id: strings.Clone(r.conversation)}
		m.conversations[c.id], m.order = c, append(m.order, c)
	}
	if !slices.Contains(m.files, r.file) {
		m.files = append(m.files, r.file)
	}
	at := place(r.line)<<fileBits | place(slices.Index(m.files, r.file))
	if err := m.add(c, r, at); err != nil {
		m.stop(c, r, at, err)
	}
	live := m.Alert != nil && !m.alerted[c]
	if m.catchUp(ctx, c, live) != nil || !live || c.stop == nil && c.at != nil && !c.at.ends() {
		return
	}
	m.alerted[c] = true
	if result, err := m.judge(ctx, c); err == nil && result.Verdict.Fault() {
		m.Alert(result)
	}
}

// stop notes the first record of a conversation that could not be added to it.
func (m *Monitor) stop(c *conversation, r *record, at place, err error) {
	s := stop{place: at, verdict: Unknown}
	if _, deviates := errors.AsType[deviation](err); deviates {
		s.verdict, s.cause = Deviates, fmt.Sprintf("No run explains this %s: %v.", r.message.Name, err)
	} else if _, pastLimit := errors.AsType[limitError](err); pastLimit {
		s.cause = capitalised(err.Error()) + "."
	} else {
		m.unread(r, err)
		s.cause = fmt.Sprintf("A record of it cannot be read: %v.", err)
	}
	if c.stop == nil {
		c.stop = new(s)
	}
}

func (m *Monitor) unread(r *record, err error) {
	m.Totals.Unread++
	m.Options.Unread(fmt.Errorf("%s:%d: %w%s", r.file, r.line, err, m.survey.advice(r, err)))
}

// Conversations is how many there are.
func (m *Monitor) Conversations() int { return len(m.order) }

// Results judges the conversations, in the order in which they first appear. Once the context has ended, those that
// would take work are unknown. If cutShort is not empty, it says why the logs were not read to their end, and only
// faults stand.
func (m *Monitor) Results(ctx context.Context, cutShort string) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		for _, c := range m.order {
			if !yield(m.judgeWithin(ctx, c, cutShort)) {
				return
			}
		}
	}
}

func (m *Monitor) judgeWithin(ctx context.Context, c *conversation, cutShort string) Result {
	undecided := Result{Conversation: c.id, Verdict: Unknown, Records: int(c.done), Cause: cutShort}
	if cutShort != "" && c.stop == nil && c.at != nil && !c.at.faulty() { // what is left of the limits is for the faults
		return undecided
	}
	r, err := m.judge(ctx, c)
	switch {
	case err == nil && (cutShort == "" || r.Verdict.Fault()):
		return r
	case cutShort != "":
	case limit.Reached(ctx) == limit.ErrMemory:
		undecided.Cause = "There was no memory left to judge it."
	default:
		undecided.Cause = "There was no time left to judge it."
	}
	return undecided
}

package monitor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/internal/report"
)

// Verdict is what a log shows of one conversation.
type Verdict uint8

// The verdicts.
const (
	Finished Verdict = iota // a run explains it, and can end with no further message
	Pending                 // a run explains it, but none can end there
	Deviates                // no run explains it
	Violates                // each run that explains it has violated the same property
	Unknown                 // it is past a limit, or one of its records could not be read
)

func (v Verdict) String() string {
	return [...]string{"finished", "pending", "deviates", "violates", "unknown"}[v]
}

// Fault reports whether the verdict is a deviation or a violation.
func (v Verdict) Fault() bool { return v == Deviates || v == Violates }

// Result is the verdict on a conversation.
type Result struct {
	Conversation string
	Verdict      Verdict
	Records      int // that were followed, one at fault included
	File         string
	Line         int             // of the record that the verdict rests on; 0 if there is none
	Property     string          // that it violates
	Cause        string          // sentences, one to a line, with the job's names for agents and ids
	Legend       string          // a sentence that gives the log's names for those, if there is a cause
	Next         []follow.Output // for a pending one, the messages of which one must come
	Bound        string          // for a deviation, a setting under which the job would allow it

	conversation *conversation
}

// Explanation is the cause with its legend.
func (r Result) Explanation() string { return strings.TrimSpace(r.Cause + "\n" + r.Legend) }

// finding is a verdict that does not depend on which conversation it is of.
type finding struct {
	verdict  Verdict
	cause    string
	property string
	next     []follow.Output

	fit  *follow.Fit // whose run to draw
	said follow.Output
}

// judge gives the verdict on a conversation as it stands. Its error is that of the context.
func (m *Monitor) judge(ctx context.Context, c *conversation) (Result, error) {
	if err := m.catchUp(ctx, c, true); err != nil {
		return Result{}, err
	}
	in := m.instance(m.counts(c), "")
	if in.err != nil {
		return m.judgeTooMany(ctx, c, in)
	}
	if err := m.tryOtherCastings(ctx, c); err != nil {
		return Result{}, err
	}
	m.makeRoom(c)
	f, at, err := m.find(ctx, c, in)
	if err != nil {
		return Result{}, err
	}
	r := m.result(c, f, at)
	if f.verdict == Deviates && len(c.at.fits) == 0 {
		r.Bound = m.bound(ctx, c)
	}
	if r.Bound != "" {
		r.Cause += fmt.Sprintf("\nThe job would allow it with `%s`.", r.Bound)
	}
	return r, nil
}

func (m *Monitor) result(c *conversation, f *finding, at place) Result {
	r := Result{Conversation: c.id, Verdict: f.verdict, Records: int(c.done), Property: f.property, Cause: f.cause, Next: f.next, conversation: c}
	if at != 0 {
		r.File, r.Line = m.files[at&(1<<fileBits-1)], int(at>>fileBits)
	}
	if f.cause != "" {
		r.Legend = m.legend(c)
	}
	return r
}

// tryOtherCastings looks for numbers of the agents under which a conversation that is at fault is not, or is later.
func (m *Monitor) tryOtherCastings(ctx context.Context, c *conversation) (err error) {
	const mostCastings = 1000
	if !c.at.faulty() {
		return nil
	}
	best, tried := slices.Clone(c.names), 0
	m.someCasting(c, func() bool {
		var at *node
		var done int
		_, at, done, err = m.walk(ctx, c.at.instance, c, c.entries)
		tried++
		if tried > mostCastings {
			at = c.at.node(nil, fmt.Errorf("its agents could be numbered in more than %s ways", english.Grouped(mostCastings)))
		}
		if err == nil && (!at.faulty() || done > int(c.done) || done == int(c.done) && len(at.fits) > 0) {
			c.at, c.done, best = at, int32(done), slices.Clone(c.names)
		}
		return err != nil || !c.at.faulty()
	})
	c.names = best
	return err
}

// judgeTooMany judges a conversation with more agents than its job can have, up to the record that brings one too many.
func (m *Monitor) judgeTooMany(ctx context.Context, c *conversation, in *instance) (Result, error) {
	shorter := *c
	for in.err != nil {
		last := len(shorter.names) - 1
		extra := shorter.names[last]
		shorter.names = shorter.names[:last:last]
		if extra.group < 0 {
			continue
		}
		i := slices.IndexFunc(shorter.entries, func(e entry) bool { return m.shapes[e.shape].mentions(last) })
		if i >= 0 {
			role := m.job.Roles[extra.group].Name
			shorter.stop = &stop{place: shorter.entries[i].place, verdict: Deviates, cause: fmt.Sprintf(
				"%s would be one more agent of role %s, and the job is written for no more: %v.", quoted(extra.text), role, in.err,
			)}
			if in.tooLarge() {
				shorter.stop.verdict = Unknown
			}
			shorter.entries = shorter.entries[:i]
		}
		in = m.instance(m.counts(&shorter), "")
	}
	shorter.names = slices.Clone(shorter.names)
	shorter.at, shorter.recast = nil, true
	return m.judge(ctx, &shorter)
}

// find follows a conversation in an instance, and gives the finding with the place of the record that it rests on.
func (m *Monitor) find(ctx context.Context, c *conversation, in *instance) (f *finding, at place, err error) {
	before, end, done := c.at, c.at, int(c.done)
	if end.ends() || end.instance != in {
		if before, end, done, err = m.walk(ctx, in, c, c.entries); err != nil {
			return nil, 0, err
		}
	}
	if done > 0 {
		at = c.entries[done-1].place
	}
	switch {
	case end.limit != nil:
		return unknown(end.limit), at, nil
	case len(end.fits) == 0:
		f, err = m.deviation(ctx, before, c, c.entries[done-1])
		return f, at, err
	case end.ends():
		f, err = end.remember("", func() (*finding, error) { return violation(ctx, end), nil })
		return f, at, err
	case c.stop != nil:
		return &finding{verdict: c.stop.verdict, cause: c.stop.cause, fit: end.fits[0]}, c.stop.place, nil
	case in.unjudged != nil:
		return &finding{verdict: Unknown, cause: fmt.Sprintf("A run explains it, but with so many agents one of the job's properties cannot be read: %v.", in.unjudged)}, 0, nil
	}
	f, err = end.remember("", func() (*finding, error) { return ending(ctx, end) })
	return f, 0, err
}

// Draw gives a run that explains the longest part of a conversation that can be explained, or nil if it has none.
func (m *Monitor) Draw(ctx context.Context, r Result) *report.Run {
	c := r.conversation
	if r.Verdict == Unknown || c.at == nil && m.catchUp(ctx, c, true) != nil {
		return nil
	}
	f, _, err := m.find(ctx, c, c.at.apart(m.limit(c.at.job)))
	if err != nil || f.fit == nil {
		return nil
	}
	if f.said.Name != "" {
		return f.fit.Draw(r.Explanation(), follow.Sequel{Agent: f.said.From, To: f.said.To, Text: f.said.Label()})
	}
	r.Cause = f.cause
	account := explain.Account{End: f.fit.State, Cause: r.Explanation()}
	if f.verdict == Violates && f.fit.State.Len() > 0 {
		account.Marked = []int{f.fit.State.Len()}
	}
	return account.Report()
}

// Package observe tells who owes what from logs of FIPA messages: as text, as JSON and as pictures.
package observe

import (
	"context"
	"fmt"
	"io"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/logfile"
	"github.com/sccheck/sccheck/internal/nearmiss"
)

// A sighting is a message, with its number and what it has done.
type sighting struct {
	number int
	acl.Message
	casa.Effect
}

// A View presents an observation as it goes.
type View interface {
	message(*sighting)
	unread(*acl.Error)
	warning(*acl.Error)
	// Finish presents what is left at the end of the logs.
	Finish()
}

// An Observation is the reading of some logs. It keeps nothing of a conversation that is over.
type Observation struct {
	policies *casa.Policies
	observer *casa.Observer
	strays   *strays
	view     View
	gallery  *Gallery // nil unless added
	latest   sighting

	record      []casa.Commitment      // at the end
	states      [casa.Violated + 1]int // how many commitments are in each
	unread      int
	warnings    int
	interrupted bool
}

// New returns an observation that has read nothing. Give it a view before [Observation.Read].
func New(policies *casa.Policies) *Observation {
	observer := casa.NewObserver(policies)
	return &Observation{policies: policies, observer: observer, strays: newStrays(observer)}
}

// An item is a message, text that could not be read as one, or a warning about the log.
type item struct {
	message         acl.Message
	unread, warning *acl.Error
}

func parser(ctx context.Context, follow bool) logfile.Parser[item] {
	return func(file logfile.File, emit func(item)) error {
		r, found, warned := acl.NewReader(file.Name, file.Text), false, false
		for {
			m, err := r.Read()
			if line := r.Skipped(); line > 0 && !warned {
				warned = true
				emit(item{warning: &acl.Error{File: file.Name, Line: line, Reason: "this may be a message in a form that is not read; any like it are passed over too"}})
			}
			unread, _ := err.(*acl.Error)
			switch {
			case err == nil:
				found = true
			case unread != nil && (follow || ctx.Err() == nil): // otherwise it was Ctrl-C that cut it off
			case err != io.EOF:
				return err
			case found || file.Followed:
				return nil
			default:
				return fmt.Errorf("%s: no message can be read in it; one looks like (request :sender a :receiver b)", file.Name)
			}
			emit(item{message: m, unread: unread})
		}
	}
}

// Read passes the logs through the policies to the view. After an error, the observation has what could be read.
func (o *Observation) Read(ctx context.Context, logs logfile.Logs) error {
	err := logfile.Read(ctx, logs, parser(ctx, logs.Follow), func(it *item) {
		switch {
		case it.unread != nil:
			o.notUnderstood(it.unread)
		case it.warning != nil:
			o.warn(it.warning)
		default:
			o.message(it.message)
		}
	})
	for _, warning := range o.strays.end() {
		o.warn(&warning)
	}
	o.record = o.observer.Record()
	for i := range o.record {
		o.states[o.record[i].State]++
	}
	o.interrupted = ctx.Err() != nil && !logs.Follow
	return err
}

// Messages is how many have been read.
func (o *Observation) Messages() int { return o.latest.number }

// Empty reports whether nothing has been found, not even a broken message.
func (o *Observation) Empty() bool { return o.latest.number+o.unread+o.warnings == 0 }

func (o *Observation) message(m acl.Message) {
	s := &o.latest
	*s = sighting{s.number + 1, m, o.observer.Observe(m)}
	for i := range s.Ended {
		o.states[s.Ended[i].State]++
	}
	if reason := o.flaw(&s.Message); reason != "" {
		o.notUnderstood(&acl.Error{File: m.File, Line: m.Line, Reason: reason})
	}
	o.view.message(s)
	if reason := o.strays.message(s); reason != "" {
		o.warn(&acl.Error{File: m.File, Line: m.Line, Reason: reason})
	}
	if o.gallery != nil && s.CopyOf == 0 {
		o.gallery.message(s)
	}
}

func (o *Observation) notUnderstood(e *acl.Error) {
	o.unread++
	o.view.unread(e)
}

// warn tells of something that a healthy log may have, and so leaves the verdict as it is.
func (o *Observation) warn(e *acl.Error) {
	o.warnings++
	o.view.warning(e)
	if o.gallery != nil && o.warnings <= maxWarnings {
		o.gallery.warnings = append(o.gallery.warnings, e.Error()+".")
	}
}

// flaw says why no policy can apply to a message, if none can.
func (o *Observation) flaw(m *acl.Message) string {
	switch known := o.policies.Performatives(); {
	case !known.Has(m.Performative):
		reason := "unknown performative " + excerpt(m.Performative)
		if casa.CASA().Performatives().Has(m.Performative) {
			return reason + "; `--policies casa` has it"
		}
		if near, ok := nearmiss.Find(m.Performative, known.Names()); ok {
			return fmt.Sprintf("%s; did you mean %q?", reason, near)
		}
		return reason
	case m.Sender == "":
		return "this " + m.Performative + " has no sender"
	case len(m.Receivers) == 0:
		return "this " + m.Performative + " has no receiver"
	}
	return ""
}

// Totals words how much was read, and what became of it.
func (o *Observation) Totals() string {
	total := 0
	var parts []string
	for state, n := range o.states {
		total += n
		if n > 0 {
			parts = append(parts, english.Grouped(n)+" "+casa.State(state).String())
		}
	}
	text := english.Counted(o.latest.number, "message") + " made " + english.Counted(total, "commitment")
	if total > 0 {
		text += ": " + english.And(parts)
	}
	return text + "."
}

// Verdict is what an observation comes to.
type Verdict uint8

// The verdicts.
const (
	Settled   Verdict = iota // nothing is open or violated
	Unsettled                // something is
	Unknown                  // nothing is, but some of the log was not read
)

// Verdict gives the verdict, and the findings behind it as a clause.
func (o *Observation) Verdict() (Verdict, string) {
	var found []string
	for _, state := range []casa.State{casa.Open, casa.Violated} {
		if n := o.states[state]; n > 0 {
			found = append(found, english.Counted(n, "commitment")+" "+state.String())
		}
	}
	verdict := Unsettled
	if found == nil {
		verdict, found = Settled, []string{"nothing is open or violated"}
	}
	text := english.And(found)
	if o.unread > 0 {
		text += "; " + english.Counted(o.unread, "message") + " not understood"
	}
	if o.warnings > 0 {
		text += "; " + english.Counted(o.warnings, "warning")
	}
	if o.interrupted {
		text += "; interrupted before the end of the log"
	}
	if verdict == Settled && (o.unread > 0 || o.interrupted) {
		verdict = Unknown
	}
	return verdict, text
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/nearmiss"
)

type observeFlags struct {
	policies            pathName
	table, follow, json bool
	files               files
}

func (a *app) observeCommand() *cobra.Command {
	f := observeFlags{policies: defaultPolicies}
	cmd := &cobra.Command{
		Use:   "observe LOG...",
		Short: "Tell who owes what from a log of FIPA messages",
		Long: `Tell who owes what from a log of FIPA messages, such as those that JADE prints.

A LOG is a file, or - for standard input. It holds ACL strings or JSON objects,
among any other output. Several are read in order, as one log.

Exit code: 0 if nothing is open or violated, 1 if something is, 2 for bad input,
3 if some text was not understood.`,
		Example: `  sccheck observe agents.log
  sccheck observe agents.log --table       # message by message
  sccheck observe agents.log --out out     # pictures, and out/index.html
  sccheck observe agents.log --follow      # until Ctrl-C`,
		RunE: func(cmd *cobra.Command, logs []string) error {
			switch {
			case len(logs) == 0:
				return usageError(cmd, "observe needs a log: name a file, or - for standard input")
			case f.policies == stdinArg && slices.Contains(logs, stdinArg):
				return usageError(cmd, "the policies and a log cannot both be standard input")
			case f.table && f.json:
				return usageError(cmd, "--table and --json cannot be used together")
			}
			return a.observe(cmd.Context(), logs, &f)
		},
	}
	flags := cmd.Flags()
	flags.Var(&f.policies, "policies", "the policies to judge by: `fipa|casa|FILE`")
	flags.BoolVar(&f.table, "table", false, "show what each message does, as the paper's tables do")
	flags.BoolVar(&f.follow, "follow", false, "watch the logs as they grow, until Ctrl-C")
	flags.BoolVar(&f.json, "json", false, "print one JSON object, and nothing else")
	f.files.addOutFlag(cmd)
	cmd.Flag("out").Usage = "write `DIR`/index.html, and each conversation as .dot and .svg"
	_ = cmd.RegisterFlagCompletionFunc("policies", completePolicies) // it fails only for an unknown flag
	return cmd
}

// A sighting is a message, with its number and what it has done.
type sighting struct {
	number int
	acl.Message
	casa.Effect
}

// A logView presents an observation as it goes.
type logView interface {
	message(*sighting)
	unread(*acl.Error)
	finish(*observation)
}

// An observation is the reading of some logs. It keeps nothing of a conversation that is over.
type observation struct {
	policies *casa.Policies
	observer *casa.Observer
	view     logView
	gallery  *gallery // nil without --out
	latest   sighting

	record      []casa.Commitment      // at the end
	states      [casa.Violated + 1]int // how many commitments are in each
	unread      int
	interrupted bool
	failed      bool   // a log could not be read, or the pictures written
	report      string // where that is, once it has been written
}

func (a *app) observe(ctx context.Context, names []string, f *observeFlags) error {
	policies, _, err := a.loadPolicies(string(f.policies))
	if err != nil {
		return err
	}
	if err := checkLogs(names); err != nil {
		return err
	}
	if err := f.files.open(); err != nil {
		return err
	}
	o := &observation{policies: policies, observer: casa.NewObserver(policies)}
	if o.view = a.newLogText(o, f); f.json {
		o.view = newLogJSON(a.out, f.follow)
	}
	if f.files.dir != nil {
		o.gallery = newGallery()
	}
	failure := readLogs(ctx, a.in, names, f.follow, o)
	o.record = o.observer.Record()
	for i := range o.record {
		o.states[o.record[i].State]++
	}
	o.interrupted, o.failed = ctx.Err() != nil && !f.follow, failure != nil
	if o.gallery != nil && o.latest.number > 0 {
		if err := o.gallery.save(&f.files, o); err != nil {
			failure, o.failed = errors.Join(failure, err), true
		} else {
			o.report = f.files.index()
		}
	}
	if o.latest.number+o.unread > 0 || !o.failed {
		o.view.finish(o)
	}
	status, _ := o.summary()
	a.report(status)
	return failure
}

func (o *observation) message(m acl.Message) {
	s := &o.latest
	*s = sighting{s.number + 1, m, o.observer.Observe(m)}
	for i := range s.Ended {
		o.states[s.Ended[i].State]++
	}
	if reason := o.flaw(&s.Message); reason != "" {
		o.notUnderstood(&acl.Error{File: m.File, Line: m.Line, Reason: reason})
	}
	o.view.message(s)
	if o.gallery != nil && s.CopyOf == 0 {
		o.gallery.message(s)
	}
}

func (o *observation) notUnderstood(e *acl.Error) {
	o.unread++
	o.view.unread(e)
}

// flaw says why no policy can apply to a message, if none can.
func (o *observation) flaw(m *acl.Message) string {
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

// summary gives the exit code, and the line that agrees with it.
func (o *observation) summary() (Status, string) {
	var found []string
	for _, state := range []casa.State{casa.Open, casa.Violated} {
		if n := o.states[state]; n > 0 {
			found = append(found, counted(n, "commitment")+" "+state.String())
		}
	}
	status, word := Unexpected, "FAIL"
	if found == nil {
		status, word, found = OK, "OK", []string{"nothing is open or violated"}
	}
	text := listed(found)
	if o.unread > 0 {
		text += "; " + counted(o.unread, "message") + " not understood"
	}
	if o.interrupted {
		text += "; interrupted before the end of the log"
	}
	switch {
	case o.failed:
		return BadInput, "ERROR: see the message that follows. In what was read, " + text + "."
	case status == OK && (o.unread > 0 || o.interrupted):
		status, word = Undecided, "UNKNOWN"
	}
	return status, word + ": " + text + "."
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/internal/logfile"
	"github.com/sccheck/sccheck/internal/monitor"
	"github.com/sccheck/sccheck/internal/plaintext"
)

const (
	monitorGC = 30 // most of what is live is conversations, which stay
	// mostUnread is how many records that cannot be read are told one by one.
	mostUnread = 20
)

type monitorFlags struct {
	selection
	follow, complete, json bool
	limits
	maxStates count
	files     files
}

func (a *app) monitorCommand() *cobra.Command {
	var f monitorFlags
	cmd := &cobra.Command{
		Use:   "monitor JOB LOG...",
		Short: "Judge the conversations in a real system's log by its job",
		Long: `Judge each conversation in a log by a job: it is finished, is pending, deviates
from the job, or violates one of its properties.

A LOG is a file, or - for standard input. Several are read in order, as one.
It holds JSON records among any other text, OTLP JSON, or FIPA messages:

  {"conversation": "c1", "message": "pay", "from": "a", "to": "b", "with": {}}

The job's log key says where a log of another shape keeps these.

Exit code: 1 if a conversation deviates or violates; otherwise 3 if one is
unknown or a record cannot be read; otherwise 0. It is 2 for bad input, and for
a log with no message of the job.`,
		Example: `  sccheck monitor job.yaml app.log
  sccheck monitor job.yaml app.log --set log.message=event.type
  sccheck monitor job.yaml app.log --complete --out out --junit report.xml
  sccheck monitor job.yaml app.log --follow      # until Ctrl-C`,
		ValidArgsFunction: completeJobs,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) < 2:
				return usageError(cmd, "monitor needs a job and a log: name a file, or - for standard input")
			case args[0] == stdinArg && slices.Contains(args[1:], stdinArg):
				return usageError(cmd, "the job and a log cannot both be standard input")
			}
			return a.monitor(cmd.Context(), args[0], args[1:], &f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.selection.addFlags(cmd, "this variant, in place of the job as written")
	flags.BoolVar(&f.follow, "follow", false, "watch the logs as they grow, until Ctrl-C")
	flags.BoolVar(&f.complete, "complete", false, "fail for a conversation that is pending too")
	flags.Var(&f.maxStates, "max-states", "the most states that may explain one conversation (default "+grouped(monitor.DefaultMaxStates)+", and fewer with many agents)")
	f.limits.addFlags(cmd, "it all")
	f.files.addOutFlag(cmd)
	cmd.Flag("out").Usage = "write `DIR`/index.html, and conversations as .dot and .svg"
	f.files.addJUnitFlag(cmd)
	flags.BoolVar(&f.json, "json", false, "print a line of JSON for each conversation, and nothing else")
	return cmd
}

func (a *app) monitor(ctx context.Context, jobName string, names []string, f *monitorFlags) error {
	ctx, cancel := f.within(ctx)
	defer cancel()
	late, cancelLate := limit.Grace(ctx, wrapUp)
	defer cancelLate()
	late, stopWatch := limit.Memory(late, f.bytes()/8*9) // a little more, to tell the faults of a log that took it all
	defer stopWatch()
	defer collectAt(monitorGC)()

	if err := f.files.open(append([]string{jobName}, names...)...); err != nil {
		return err
	}
	t, err := a.loadOne(ctx, jobName, f.selection)
	if err != nil {
		return err
	}
	if err := t.job.Log.Err; err != nil {
		return err
	}
	logs := logfile.Logs{Names: names, Stdin: a.in, Follow: f.follow}
	if err := logs.Check(); err != nil {
		return err
	}
	v := a.newMonitorView(t, f)
	opts := monitor.Options{MaxStates: int(f.maxStates), Unread: func(err error) {
		if v.monitor.Totals.Unread <= mostUnread || f.follow {
			a.warn(err.Error())
		}
	}}
	if f.follow {
		opts.Alert = func(r monitor.Result) { v.alert(late, r) }
	}
	if v.monitor, err = monitor.New(t.job, opts); err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}

	failure := v.monitor.Read(ctx, logs)
	if failure != nil && v.monitor.Messages == 0 {
		return failure
	}
	for _, warning := range v.monitor.Warnings() {
		a.warn("warning: " + warning)
	}
	switch {
	case failure != nil:
		v.cutShort = "A log could not be read to its end."
	case limit.Reached(ctx) == limit.ErrMemory:
		v.cutShort = "The limit on memory was reached before the end of the log."
	case f.follow:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		v.cutShort = "The time ran out before the end of the log."
	case ctx.Err() != nil:
		v.cutShort = "It was interrupted before the end of the log."
	}
	return errors.Join(failure, v.finish(late))
}

func (a *app) warn(text string) { fmt.Fprintln(a.err, strings.Join(plaintext.Lines(text), "\n")) }

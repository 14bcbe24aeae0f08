package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

func (a *app) replayCommand() *cobra.Command {
	var (
		edited pathName
		s      selection
		l      limits
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "replay TRACE",
		Short: "Run a saved run again, on its own job or on an edited one",
		Long: `Run a saved run again, step by step, on the literal model. With --job or --set it
runs on the edited job, and names the first step that is no longer possible.

Exit code: 0 if the run shows what it recorded, 1 if it does not (so 1 when an
edit has closed the hole), 2 for bad input, 3 if a limit or Ctrl-C came first.`,
		Example: `  sccheck check contract-net --out out
  sccheck replay out/contract-net/one_contractor.json
  sccheck replay out/contract-net/one_contractor.json --set network.delay=0
  sccheck replay run.json --job contract-net --variant punctual`,
		Args:              oneArgument("a saved run"),
		ValidArgsFunction: completeRuns,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case edited == "" && s.variant.text != "":
				return usageError(cmd, "--variant needs --job: the job in a saved run has no variants")
			case edited == stdinArg && args[0] == stdinArg:
				return usageError(cmd, "the run and the job cannot both come from standard input")
			}
			ctx, cancel := l.within(cmd.Context())
			defer cancel()
			saved, err := a.loadRun(ctx, args[0])
			if err != nil {
				return err
			}
			j, err := a.jobToReplay(ctx, saved, string(edited), s)
			if err != nil {
				return err
			}
			r, err := limit.Await(ctx, func() (replayed, error) { return replayOn(ctx, saved, j) })
			if err != nil {
				return err
			}
			if !r.reproduced() {
				a.report(Unexpected)
			}
			if asJSON {
				r.printJSON(ctx, a.out)
			} else {
				r.print(ctx, newConsole(a.out))
			}
			return nil
		},
	}
	cmd.Flags().Var(&edited, "job", "replay on this `JOB`, not on the one saved with the run")
	_ = cmd.RegisterFlagCompletionFunc("job", completeJobs) // it fails only for an unknown flag
	s.addFlags(cmd, "use this variant of --job")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON, and nothing else")
	l.addFlags(cmd, "it all")
	return cmd
}

func (a *app) jobToReplay(ctx context.Context, saved *trace.Saved, edited string, s selection) (*job.Job, error) {
	if edited != "" {
		t, err := a.loadOne(ctx, edited, s)
		return t.job, err
	}
	if len(s.settings) == 0 {
		return saved.Job, nil
	}
	text, err := json.MarshalIndent(saved.Job, "", "  ")
	if err != nil {
		return nil, err
	}
	file, err := job.Parse("saved job", text)
	if err != nil {
		return nil, err
	}
	return file.Job("", s.settings...)
}

// replayed is a saved run as far as it could be run again.
type replayed struct {
	*trace.Run
	blocked error // why it came no further, if it has more steps
	edited  bool  // its job is not the one that was saved
}

func replayOn(ctx context.Context, saved *trace.Saved, j *job.Job) (replayed, error) {
	run, blocked := saved.ReplayContext(ctx, j)
	if run == nil {
		return replayed{}, fmt.Errorf("cannot replay the run: %w", blocked)
	}
	return replayed{Run: run, blocked: blocked, edited: j != saved.Job}, nil
}

func (r replayed) reproduced() bool { return r.blocked == nil && r.Shows() }

// claim is what the run is meant to do.
func (r replayed) claim() string {
	if r.Property.Kind == job.Possible {
		return "witnesses " + r.Property.Name
	}
	return "violates " + r.Property.Name
}

// reason says why the run was not reproduced. Of a move that is not possible, it gives the values in the way.
func (r replayed) reason() string {
	if r.blocked == nil {
		return "every step is possible, but the run no longer " + r.claim()
	}
	if stopped, ok := errors.AsType[*world.StepError](r.blocked); ok {
		detailed := *stopped
		detailed.Reason = explain.Obstacle(stopped.Obstacle)
		return detailed.Error()
	}
	return r.blocked.Error()
}

func (r replayed) print(ctx context.Context, c *console) {
	if err := c.wholeRun(ctx, r.Run); err != nil {
		c.paragraph(unexplained(err))
	}
	c.blank()
	if r.reproduced() {
		c.summary(OK, fmt.Sprintf("REPRODUCED: the run of %s %s.", counted(r.Len(), "step"), r.claim()))
		return
	}
	if r.edited {
		c.paragraph(r.caveat())
	}
	c.summary(Unexpected, strings.Replace("NOT REPRODUCED: "+r.reason()+".", "?.", "?", 1))
}

func (r replayed) printJSON(ctx context.Context, out io.Writer) {
	line := replayLine{Property: r.Property.Name, Reproduced: r.reproduced(), Steps: r.Len(), Culprits: []culpritLine{}}
	if line.Reproduced {
		account, err := limit.Await(ctx, func() (explain.Account, error) { return explain.PropertyContext(ctx, r.Property, r.End), nil })
		if err != nil {
			account.Cause = unexplained(err)
		}
		line.Cause, line.Culprits = account.Cause, culpritLines(account)
	} else {
		line.Reason = r.reason()
	}
	if r.blocked != nil {
		line.Blocked = r.Len() + 1
	}
	printLine(out, line)
}

// caveat warns against taking a failed replay for a mended job.
func (r replayed) caveat() string {
	if early := slices.IndexFunc(r.End.History(), func(s *world.State) bool { return s.Shows(r.Property) }); early >= 0 {
		return fmt.Sprintf("On this job the run already %s after %s.", r.claim(), counted(early, "step"))
	}
	if missing, ok := errors.AsType[*trace.MissingError](r.blocked); ok {
		return fmt.Sprintf("If %s was only renamed, nothing has changed: `sccheck check` tries every run.", missing.Name)
	}
	return "This is one run only: `sccheck check` tries all the others."
}

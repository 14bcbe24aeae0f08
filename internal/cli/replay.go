package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

func (a *app) replayCommand() *cobra.Command {
	var (
		edited pathName
		s      selection
	)
	cmd := &cobra.Command{
		Use:   "replay TRACE",
		Short: "Run a saved run again, on its own job or on an edited one",
		Long: `Run a saved run again, step by step, on the literal model. With --job or --set it
runs on the edited job, and names the first step that is no longer possible.

Exit code: 0 if the run shows what it recorded, 1 if it does not (so 1 when an
edit has closed the hole), 2 for bad input.`,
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
			saved, err := a.loadRun(args[0])
			if err != nil {
				return err
			}
			j, err := a.jobToReplay(saved, string(edited), s)
			if err != nil {
				return err
			}
			return a.replay(saved, j)
		},
	}
	cmd.Flags().Var(&edited, "job", "replay on this `JOB`, not on the one saved with the run")
	_ = cmd.RegisterFlagCompletionFunc("job", completeJobs) // it fails only for an unknown flag
	s.addFlags(cmd, "use this variant of --job")
	return cmd
}

func (a *app) jobToReplay(saved *trace.Saved, edited string, s selection) (*job.Job, error) {
	if edited != "" {
		t, err := a.loadOne(edited, s)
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

func (a *app) replay(saved *trace.Saved, j *job.Job) error {
	run, blocked := saved.ReplayOn(j)
	if run == nil {
		return fmt.Errorf("cannot replay the run: %w", blocked)
	}
	c := newConsole(a.out)
	c.story(run)
	c.blank()
	shown := "violates " + saved.Property
	if run.Property.Kind == job.Possible {
		shown = "witnesses " + saved.Property
	}
	if blocked == nil && run.Shows() {
		c.summary(OK, fmt.Sprintf("REPRODUCED: the run of %s %s.", counted(run.Len(), "step"), shown))
		return nil
	}
	a.report(Unexpected)
	if j != saved.Job {
		c.paragraph(caveat(run, blocked, shown))
	}
	if blocked != nil {
		c.summary(Unexpected, strings.Replace(fmt.Sprintf("NOT REPRODUCED: %v.", blocked), "?.", "?", 1))
	} else {
		c.summary(Unexpected, fmt.Sprintf("NOT REPRODUCED: every step is possible, but the run no longer %s.", shown))
	}
	return nil
}

// caveat warns against taking a failed replay for a mended job.
func caveat(run *trace.Run, blocked error, shown string) string {
	if early := slices.IndexFunc(run.End.History(), func(s *world.State) bool { return s.Shows(run.Property) }); early >= 0 {
		return fmt.Sprintf("On this job the run already %s after %s.", shown, counted(early, "step"))
	}
	if missing, ok := errors.AsType[*trace.MissingError](blocked); ok {
		return fmt.Sprintf("If %s was only renamed, nothing has changed: `sccheck check` tries every run.", missing.Name)
	}
	return "This is one run only: `sccheck check` tries all the others."
}

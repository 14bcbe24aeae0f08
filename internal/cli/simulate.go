package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/job"
)

func (a *app) simulateCommand() *cobra.Command {
	var (
		b    batch
		runs count
		seed seedFlag
	)
	cmd := &cobra.Command{
		Use:   "simulate JOB...",
		Short: "Try random runs of a job that is too big to explore",
		Long: `Try random runs of each job, as written and then once for each variant, and
shrink any that violates a property or witnesses a possible. Random runs prove
nothing, so a property that none of them shows is unknown.

A JOB is a file, a folder of .yaml and .yml files, - for standard input, or the
name of an example. The same job, seed and runs give the same result anywhere.

Exit code: 0 if no verdict is against expectation, 1 if one is, 2 for bad input.`,
		Example: `  sccheck simulate contract-net --set roles.bidder=30
  sccheck simulate job.yaml --seed 7 --out out
  sccheck simulate jobs/ --runs 100000 --timeout 5m --junit report.xml`,
		ValidArgsFunction: completeJobs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "simulate needs a job, as in `sccheck simulate %s`", defaultExample)
			}
			seed.pickIfMissing()
			opts := simulate.Options{Seed: seed.value, Runs: int(runs), MaxMemory: uint64(b.maxMemory)}
			m := method{
				decide:  func(ctx context.Context, j *job.Job, p *progress) (finding, error) { return sample(ctx, j, opts, p) },
				sampled: true,
				advice:  "To repeat: " + repeatCommand(args, b.selection, opts),
			}
			return a.runBatch(cmd, &b, m, refuseAnyAgents(a.load(cmd.Context(), args, &b)))
		},
	}
	b.addFlags(cmd)
	cmd.Flags().Var(&runs, "runs", "make this many runs of each job (default: about half a second's worth for a small job)")
	seed.addFlag(cmd)
	return cmd
}

func sample(ctx context.Context, j *job.Job, opts simulate.Options, p *progress) (finding, error) {
	defer collectAt(simulateGC)()
	opts.Progress = func(runs int) { p.show(counted(runs, "run")) }
	r, err := simulate.Run(ctx, j, opts)
	if err != nil {
		return finding{}, err
	}
	effort := fmt.Sprintf("%s, %s, seed %d", counted(r.Runs, "random run"), counted(r.Transitions, "step"), opts.Seed)
	if r.Stopped != nil {
		effort += ", cut short"
	}
	if errors.Is(r.Stopped, limit.ErrMemory) {
		effort += " by the limit on memory"
	}
	return finding{Result: &r.Result, effort: effort, seed: &opts.Seed}, nil
}

func refuseAnyAgents(tasks []task) []task {
	for i, t := range tasks {
		if t.err != nil || t.job.AnyRole() == nil {
			continue
		}
		name, role := t.name, t.job.AnyRole().Name
		if t.variant != "" {
			name += ", variant " + t.variant
		}
		tasks[i].err = fmt.Errorf("%s: simulate needs a number of agents for role %s: add --set roles.%s=10, or use `sccheck check`",
			name, role, role)
	}
	return tasks
}

// repeatCommand has all that decides the runs, and none of the flags that only say where they go.
func repeatCommand(jobs []string, s selection, opts simulate.Options) string {
	words := []string{"sccheck", "simulate"}
	for _, name := range jobs {
		if name != stdinArg && strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		words = append(words, name)
	}
	words = append(words, s.words()...)
	if opts.Runs > 0 {
		words = append(words, "--runs", strconv.Itoa(opts.Runs))
	}
	return fmt.Sprintf("%s --seed %d", shellLine(words...), opts.Seed)
}

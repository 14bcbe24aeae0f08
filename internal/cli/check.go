package cli

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/sysmem"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// defaultExample is checked when no job is named.
const defaultExample = "contract-net"

func (a *app) checkCommand() *cobra.Command {
	var (
		b      batch
		search searchFlags
	)
	cmd := &cobra.Command{
		Use:   "check [JOB...]",
		Short: "Explore every run of a job, and decide its properties",
		Long: `Explore every run of each job, as written and then once for each variant.

A JOB is a file, a folder of .yaml and .yml files, - for standard input, or the
name of an example. With none, the contract net example is checked.

Exit code: 0 if every verdict is as expected, 1 if one is not, 2 for bad input,
3 if a limit or Ctrl-C left a verdict unknown.`,
		Example: `  sccheck check job.yaml
  sccheck check job.yaml --out out        # pictures, and out/index.html
  sccheck check contract-net --variant punctual --set roles.bidder=4
  sccheck check jobs/ --junit report.xml --timeout 10m`,
		ValidArgsFunction: completeJobs,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := search.options(b.limits)
			m := method{decide: func(ctx context.Context, j *job.Job, p *progress) (finding, error) { return a.search(ctx, j, opts, p) }}
			if len(args) > 0 {
				return a.runBatch(cmd, &b, m, a.load(cmd.Context(), args, &b))
			}
			m.advice = "Next: `sccheck examples " + defaultExample + " > job.yaml`, edit it, and check it."
			return a.runBatch(cmd, &b, m, b.tasks(exampleSource(defaultExample)))
		},
	}
	b.addFlags(cmd)
	search.addFlags(cmd)
	return cmd
}

func (a *app) search(ctx context.Context, j *job.Job, opts props.Options, p *progress) (finding, error) {
	var thrift thrift
	defer thrift.end()
	if opts.MaxMemory > 0 {
		defer collectWithin(int64(min(sysmem.RuntimeShare(opts.MaxMemory), math.MaxInt64)))()
	}
	opts.Progress = func(at props.Progress) {
		thrift.beginIfLarge()
		p.show(fmt.Sprintf("%s, runs of %s", counted(at.States, "state"), counted(at.Depth, "step")))
	}
	r, err := a.check(ctx, j, opts)
	if err != nil {
		return finding{}, err
	}
	extent := "enough for every verdict"
	switch {
	case r.Stopped != nil:
		extent = "cut short"
	case j.AnyRole() != nil:
		extent = "over each number of " + plural(j.AnyRole().Name) + " tried"
	case r.Exhaustive:
		extent = "all explored"
	}
	return finding{Result: r, effort: counted(r.States, "state") + ", " + extent}, nil
}

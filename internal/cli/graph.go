package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/internal/stategraph"
	"github.com/sccheck/sccheck/job"
)

func (a *app) graphCommand() *cobra.Command {
	var (
		s selection
		l limits
	)
	maxStates := count(500)
	cmd := &cobra.Command{
		Use:   "graph JOB",
		Short: "Print the whole state graph of a small job as Graphviz DOT",
		Long: `Print the whole state graph of a small job as Graphviz DOT, with the states that
violate a property and a shortest path to one marked.`,
		Example: `  sccheck graph ambiguity | dot -Tsvg > states.svg
  sccheck graph contract-net --variant punctual --set roles.bidder=1`,
		Args:              oneArgument("a job"),
		ValidArgsFunction: completeJobs,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, cancel := l.within(cmd.Context())
			defer cancel()
			t, err := a.loadOne(ctx, args[0], s)
			if err != nil {
				return err
			}
			if role := t.job.AnyRole(); role != nil {
				return fmt.Errorf("%s: a graph needs a number of agents, not any: add --set roles.%s=2", t.name, role.Name)
			}
			dot, err := limit.Await(ctx, func() (string, error) { return graphDOT(ctx, t.job, int(maxStates)) })
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			fmt.Fprint(a.out, dot)
			return nil
		},
	}
	s.addFlags(cmd, "draw this variant, not the job as written")
	cmd.Flags().Var(&maxStates, "max-states", "refuse a graph with more states than this")
	l.addFlags(cmd, "it all")
	return cmd
}

func graphDOT(ctx context.Context, j *job.Job, maxStates int) (string, error) {
	g, err := stategraph.Build(ctx, j, maxStates)
	if err != nil {
		return "", err
	}
	return g.DOT(), nil
}

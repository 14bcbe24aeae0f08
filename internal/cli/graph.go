package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/stategraph"
)

func (a *app) graphCommand() *cobra.Command {
	var s selection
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
			t, err := a.loadOne(args[0], s)
			if err != nil {
				return err
			}
			if role := t.job.AnyRole(); role != nil {
				return fmt.Errorf("%s: a graph needs a number of agents, not any: add --set roles.%s=2", t.name, role.Name)
			}
			g, err := stategraph.Build(cmd.Context(), t.job, int(maxStates))
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			fmt.Fprint(a.out, g.DOT())
			return nil
		},
	}
	s.addFlags(cmd, "draw this variant, not the job as written")
	cmd.Flags().Var(&maxStates, "max-states", "refuse a graph with more states than this")
	return cmd
}

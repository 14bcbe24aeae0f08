package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/job"
)

func (a *app) examplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "examples [NAME]",
		Short: "List the built-in jobs, or print one",
		Long:  "List the built-in jobs, or print one. A command that takes a job also takes the name of an example.",
		Example: `  sccheck examples
  sccheck examples escrow > my-job.yaml
  sccheck check escrow`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: examples.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listExamples()
			}
			return a.printExample(args[0])
		},
	}
}

func (a *app) listExamples() error {
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	for _, name := range examples.Names() {
		text, _ := examples.Source(name)
		f, err := job.Parse(name, text)
		if err != nil {
			return err
		}
		j, err := f.Job("")
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\n", name, j.Name)
	}
	return table.Flush()
}

func (a *app) printExample(name string) error {
	text, ok := examples.Source(name)
	if !ok {
		if meant, ok := nearmiss.Find(name, examples.Names()); ok {
			return fmt.Errorf("there is no example %q; did you mean %q?", name, meant)
		}
		return fmt.Errorf("there is no example %q; `sccheck examples` lists them", name)
	}
	_, err := a.out.Write(text)
	return err
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/job"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a job, for editors",
		Long: `Print the JSON Schema of a job. An editor with a YAML language server completes and checks
a job that starts with this line:

  # yaml-language-server: $schema=job.schema.json`,
		Example:           "  sccheck schema > job.schema.json",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.out.Write(job.Schema())
			return err
		},
	}
}

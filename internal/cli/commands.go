package cli

import "github.com/spf13/cobra"

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.checkCommand(),
		a.showCommand(),
		a.replayCommand(),
		a.graphCommand(),
		a.examplesCommand(),
		a.schemaCommand(),
		a.versionCommand(),
		// commands
	}
}

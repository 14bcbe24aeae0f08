package cli

import "github.com/spf13/cobra"

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.checkCommand(), a.simulateCommand(), a.showCommand(), a.replayCommand(), a.graphCommand(), a.auditCommand(),
		a.observeCommand(), a.policiesCommand(), a.examplesCommand(), a.schemaCommand(), a.versionCommand(),
	}
}

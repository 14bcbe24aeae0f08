package cli

import "github.com/spf13/cobra"

var registered []func(*app) *cobra.Command

func register(command func(*app) *cobra.Command) { registered = append(registered, command) }

func (a *app) commands() []*cobra.Command {
	commands := []*cobra.Command{a.checkCommand(), a.showCommand(), a.replayCommand(), a.graphCommand()}
	for _, command := range registered {
		commands = append(commands, command(a))
	}
	return append(commands, a.examplesCommand(), a.schemaCommand(), a.versionCommand())
}

package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

const defaultPolicies = "fipa"

func (a *app) policiesCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "policies [fipa|casa|FILE]",
		Short: "Print a policy set for observe, or check one",
		Long: `Print a policy set, which tells observe what each performative commits agents to.

fipa, the default, is what well-behaved JADE agents do. casa is the paper's.

With --check, agents that follow the policies hold every conversation that they
can. Exit code: 0 if they can always finish, and with nothing owed, 1 if not,
2 for bad input, 3 if a limit or Ctrl-C left that unknown.`,
		Example: `  sccheck policies fipa > mine.yaml
  sccheck policies mine.yaml --check
  sccheck observe agents.log --policies mine.yaml`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completePolicies,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := append(args, defaultPolicies)[0]
			policies, text, err := a.loadPolicies(name)
			if err != nil {
				return err
			}
			if check {
				return a.checkPolicies(cmd.Context(), policies)
			}
			_, err = a.out.Write(text)
			return err
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "explore the conversations of agents that follow the policies")
	return cmd
}

// loadPolicies reads an embedded set or a file. The embedded name wins, so that no stray file changes the default.
func (a *app) loadPolicies(name string) (*casa.Policies, []byte, error) {
	text := []byte(casa.Source(name))
	if len(text) == 0 {
		in := a.in
		if name != stdinArg {
			file, err := os.Open(name)
			if errors.Is(err, fs.ErrNotExist) {
				err = fmt.Errorf("%s: no such file; the built-in policy sets are fipa and casa", name)
			}
			if err != nil {
				return nil, nil, err
			}
			defer file.Close()
			in = file
		}
		var err error
		if text, err = yamldoc.ReadAll(in); err != nil {
			return nil, nil, err
		}
	}
	policies, err := casa.Parse(inputName(name), text)
	return policies, text, err
}

// completePolicies offers the embedded sets that fit what has been typed. Where none does, the shell offers files.
func completePolicies(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	names := slices.DeleteFunc([]string{"casa", "fipa"}, func(name string) bool { return !strings.HasPrefix(name, typed) })
	return names, cobra.ShellCompDirectiveDefault
}

package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sccheck/sccheck/internal/nearmiss"
)

// usageError points at the command's help.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%w\nSee `%s --help`", fmt.Errorf(format, args...), cmd.CommandPath())
}

func flagError(cmd *cobra.Command, err error) error {
	if slip := cmd.Flags().Args(); cmd.HasSubCommands() && len(slip) > 0 {
		return helpOrUnknown(cmd, slip) // the flag may be right for the command that was meant
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if near, ok := nearmiss.Find(unknown.GetSpecifiedName(), names); ok {
			return usageError(cmd, "%v; did you mean --%s?", err, near)
		}
	}
	return usageError(cmd, "%v", err)
}

// helpOrUnknown runs a command that only groups others. Left to itself, cobra would answer a slip with help and exit 0.
func helpOrUnknown(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return cmd.Help()
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	meant, ok := nearmiss.Find(args[0], names)
	if _, err := os.Stat(args[0]); !ok && err == nil && !cmd.HasParent() {
		meant, ok = "check "+args[0], true
	}
	if ok {
		return usageError(cmd, "unknown command %q; did you mean `%s %s`?", args[0], cmd.CommandPath(), meant)
	}
	return usageError(cmd, "unknown command %q", args[0])
}

// oneArgument accepts exactly one argument, and says what it is for.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usageError(cmd, "%s takes one argument, %s, but got %d", cmd.Name(), what, len(args))
		}
		return nil
	}
}

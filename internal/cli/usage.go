package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sccheck/sccheck/internal/nearmiss"
)

// usageError points at the command's help.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nSee `%s --help`.", fmt.Sprintf(format, args...), cmd.CommandPath()) //lint:ignore ST1005 the last line is a sentence
}

func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if near, ok := nearmiss.Find(unknown.GetSpecifiedName(), names); ok {
			return usageError(cmd, "%v; did you mean --%s?", err, near)
		}
	}
	return usageError(cmd, "%v", err)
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

// wrapHelp fits the descriptions of flags to the screen. Below some width pflag would not wrap at all.
func (a *app) wrapHelp(root *cobra.Command) {
	wrapped := fmt.Sprintf(".FlagUsagesWrapped %d", max(screenOf(a.out).width, 60))
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", wrapped))
}

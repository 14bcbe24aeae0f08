package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sccheck/sccheck/examples"
)

// addCompletionCommand adds cobra's own, with examples.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"})
	cmd.Short = "Print a completion script for bash, zsh, fish or PowerShell"
	cmd.Example = `  source <(sccheck completion bash)
  sccheck completion fish > ~/.config/fish/completions/sccheck.fish`
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 { // a shell would run the help as a script
			return usageError(cmd, "completion needs a shell: bash, zsh, fish or powershell")
		}
		return helpOrUnknown(cmd, args)
	}
}

// completeJobs offers the examples whose names fit what has been typed. Where none does, or a file does, it leaves the
// shell to offer files.
func completeJobs(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	names := slices.DeleteFunc(examples.Names(), func(name string) bool { return typed == "" || !strings.HasPrefix(name, typed) })
	if files, _ := filepath.Glob(typed + "*"); len(files) > 0 {
		names = nil
	}
	return names, cobra.ShellCompDirectiveDefault
}

// completeVariants offers the variants of the jobs that the command line names.
func (a *app) completeVariants(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if flag := cmd.Flag("job"); flag != nil {
		args = []string{flag.Value.String()}
	} else if len(args) == 0 {
		args = []string{defaultExample}
	}
	var names []string
	for _, arg := range slices.DeleteFunc(args, func(arg string) bool { return arg == stdinArg }) {
		sources, _ := a.sources(arg)
		for _, src := range sources {
			if src.err == nil {
				names = append(names, src.file.Variants()...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}

// completeFlags tells the shell what each of a command's flags takes.
func (a *app) completeFlags(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		var complete cobra.CompletionFunc
		switch value := f.Value.(type) {
		case *choice:
			complete = cobra.FixedCompletions(value.options, cobra.ShellCompDirectiveNoFileComp)
		case *count, *byteSize, *duration, pflag.SliceValue:
			complete = cobra.NoFileCompletions
		case *optionalText:
			complete = a.completeVariants
		default:
			return
		}
		_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // it fails if the command has a better one
	})
}

func completeRuns(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"json"}, cobra.ShellCompDirectiveFilterFileExt
}

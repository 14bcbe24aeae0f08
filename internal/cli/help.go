package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/plaintext"
)

const (
	helpWidth    = 80 // what the descriptions of commands are written for
	minFlagWidth = 60 // below this, pflag would not wrap at all
)

// addHelp fits the help to the screen, and makes `help` with a slip an error like any other.
func (a *app) addHelp(root *cobra.Command) {
	width := screenOf(a.out).width
	wrapped := fmt.Sprintf(".FlagUsagesWrapped %d", max(width, minFlagWidth))
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", wrapped))

	show := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Long = reflow(cmd.Long, min(width, helpWidth))
		show(cmd, args)
	})

	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  sccheck help check"
	help.RunE = func(_ *cobra.Command, args []string) error {
		cmd, rest, err := root.Find(args)
		if err != nil {
			return err
		}
		cmd.InitDefaultHelpFlag()
		return helpOrUnknown(cmd, rest)
	}
}

// reflow breaks each paragraph anew, but for those with indented lines, which are lists or tables.
func reflow(text string, width int) string {
	paragraphs := strings.Split(text, "\n\n")
	for i, p := range paragraphs {
		if !strings.Contains("\n"+p, "\n ") {
			paragraphs[i] = strings.Join(plaintext.Wrap(strings.ReplaceAll(p, "\n", " "), width), "\n")
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

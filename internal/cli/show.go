package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/trace"
)

func (a *app) showCommand() *cobra.Command {
	format := oneOf(trace.Text, trace.DOT, trace.SVG, trace.HTML, trace.Mermaid, trace.ITF)
	cmd := &cobra.Command{
		Use:   "show TRACE",
		Short: "Draw a saved run",
		Long: `Draw a saved run, with its cause, on standard output.

A TRACE is a .json file that --out wrote, or - for standard input.`,
		Example: `  sccheck check contract-net --out out
  sccheck show out/contract-net/one_contractor.json
  sccheck show out/contract-net/one_contractor.json --format html > run.html`,
		Args:              oneArgument("a saved run"),
		ValidArgsFunction: completeRuns,
		RunE: func(cmd *cobra.Command, args []string) error {
			saved, err := a.loadRun(args[0])
			if err != nil {
				return err
			}
			run, err := saved.ReplayContext(cmd.Context(), saved.Job)
			if err != nil {
				return fmt.Errorf("%s: %w", inputName(args[0]), err)
			}
			if f := trace.Format(format.value); f != trace.Text {
				return run.Write(interruptibleWriter{cmd.Context(), a.out}, f)
			}
			return newConsole(a.out).story(cmd.Context(), run)
		},
	}
	cmd.Flags().Var(format, "format", "the `FORMAT` to draw: "+strings.Join(format.options, ", "))
	return cmd
}

func (a *app) loadRun(arg string) (*trace.Saved, error) {
	if arg == stdinArg {
		return trace.Read(stdinName, a.in)
	}
	return trace.Load(arg)
}

// story prints a run by itself, under the bounds of its job.
func (c *console) story(ctx context.Context, run *trace.Run) error {
	j, account := run.End.Job(), explain.PropertyContext(ctx, run.Property, run.End)
	if err := ctx.Err(); err != nil {
		return err
	}
	c.styled(bold, j.Name)
	c.paragraph(strings.Join(bounds(j), "\n"))
	c.blank()
	c.run(run.Property.Name, account.Chart())
	return nil
}

// interruptibleWriter lets Ctrl-C end a long output.
type interruptibleWriter struct {
	ctx context.Context
	io.Writer
}

func (w interruptibleWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

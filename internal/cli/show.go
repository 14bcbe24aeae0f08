package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/conform"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/trace"
)

func (a *app) showCommand() *cobra.Command {
	var l limits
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
			ctx, cancel := l.within(cmd.Context())
			defer cancel()
			return a.show(ctx, args[0], trace.Format(format.value))
		},
	}
	cmd.Flags().Var(format, "format", "the `FORMAT` to draw: "+strings.Join(format.options, ", "))
	l.addFlags(cmd, "it all")
	return cmd
}

func (a *app) show(ctx context.Context, arg string, format trace.Format) error {
	saved, err := a.loadRun(ctx, arg)
	if err != nil {
		return err
	}
	run, err := limit.Await(ctx, func() (*trace.Run, error) { return saved.ReplayContext(ctx, saved.Job) })
	if err != nil {
		return fmt.Errorf("%s: %w", inputName(arg), err)
	}
	if format == trace.Text {
		return newConsole(a.out).wholeRun(ctx, run)
	}
	_, err = limit.Await(ctx, func() (struct{}, error) { return struct{}{}, run.Write(interruptibleWriter{ctx, a.out}, format) })
	return err
}

func (a *app) loadRun(ctx context.Context, arg string) (*trace.Saved, error) {
	return limit.Await(ctx, func() (*trace.Saved, error) {
		if arg == stdinArg {
			return trace.Read(stdinName, a.in)
		}
		saved, err := trace.Load(arg)
		if err != nil && conform.IsSaved(arg) {
			err = fmt.Errorf("%s: this is a failure of an agent, and has only the steps of the others: give it to `sccheck conform --replay`", arg)
		}
		return saved, err
	})
}

// wholeRun prints a run by itself, under the bounds of its job. If the context ends first, it prints nothing.
func (c *console) wholeRun(ctx context.Context, run *trace.Run) error {
	text, err := limit.Await(ctx, func() (string, error) {
		var text strings.Builder
		j, draft := run.End.Job(), console{&text, c.screen}
		draft.styled(bold, j.Name)
		draft.paragraph(strings.Join(bounds(j), "\n"))
		draft.blank()
		draft.run(run.Property.Name, explain.PropertyContext(ctx, run.Property, run.End).Chart())
		return text.String(), ctx.Err()
	})
	fmt.Fprint(c.to, text)
	return err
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

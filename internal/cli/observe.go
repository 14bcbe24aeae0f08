package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/logfile"
	"github.com/sccheck/sccheck/internal/observe"
)

type observeFlags struct {
	policies            pathName
	table, follow, json bool
	files               files
}

func (a *app) observeCommand() *cobra.Command {
	f := observeFlags{policies: defaultPolicies}
	cmd := &cobra.Command{
		Use:   "observe LOG...",
		Short: "Tell who owes what from a log of FIPA messages",
		Long: `Tell who owes what from a log of FIPA messages, such as those that JADE prints.

A LOG is a file, or - for standard input. It holds ACL strings, JSON objects or
what SPADE or GAMA print, among any other output. Several are read in order, as
one log.

Exit code: 0 if nothing is open or violated, 1 if something is, 2 for bad input,
3 if some text was not understood.`,
		Example: `  sccheck observe agents.log
  sccheck observe agents.log --table       # message by message
  sccheck observe agents.log --out out     # pictures, and out/index.html
  sccheck observe agents.log --follow      # until Ctrl-C`,
		RunE: func(cmd *cobra.Command, logs []string) error {
			switch {
			case len(logs) == 0:
				return usageError(cmd, "observe needs a log: name a file, or - for standard input")
			case f.policies == stdinArg && slices.Contains(logs, stdinArg):
				return usageError(cmd, "the policies and a log cannot both be standard input")
			case f.table && f.json:
				return usageError(cmd, "--table and --json cannot be used together")
			}
			return a.observe(cmd.Context(), logs, &f)
		},
	}
	flags := cmd.Flags()
	flags.Var(&f.policies, "policies", "the policies to judge by: `fipa|casa|FILE`")
	flags.BoolVar(&f.table, "table", false, "show what each message does, as the paper's tables do")
	flags.BoolVar(&f.follow, "follow", false, "watch the logs as they grow, until Ctrl-C")
	flags.BoolVar(&f.json, "json", false, "print one JSON object, and nothing else")
	f.files.addOutFlag(cmd)
	cmd.Flag("out").Usage = "write `DIR`/index.html, and each conversation as .dot and .svg"
	_ = cmd.RegisterFlagCompletionFunc("policies", completePolicies) // it fails only for an unknown flag
	return cmd
}

func (a *app) observe(ctx context.Context, names []string, f *observeFlags) error {
	if err := f.files.open(); err != nil {
		return err
	}
	policies, _, err := a.loadPolicies(string(f.policies))
	if err != nil {
		return err
	}
	logs := logfile.Logs{Names: names, Stdin: a.in, Follow: f.follow}
	if err := logs.Check(); err != nil {
		return err
	}
	o, c := observe.New(policies), newConsole(a.out)
	var view observe.View
	if f.json {
		view = o.PrintJSON(a.out, f.follow)
	} else {
		paint := func(e observe.Emphasis, text string) string { return c.paint(emphasisStyles[e], text) }
		view = o.PrintText(a.out, a.err, observe.Layout{Width: c.width, Paint: paint, Table: f.table, Follow: f.follow})
	}
	var gallery *observe.Gallery
	if f.files.dir != nil {
		gallery = o.Draw()
	}

	failure := o.Read(ctx, logs)
	if failure != nil && o.Empty() {
		return failure
	}
	saved := false
	if gallery != nil && o.Messages() > 0 {
		_, summary := observeSummary(o, failure)
		err := f.files.saveGallery(gallery, summary)
		saved, failure = err == nil, errors.Join(failure, err)
	}
	view.Finish()
	status, summary := observeSummary(o, failure)
	a.report(status)
	if !f.json {
		c.paragraph(o.Totals())
		if saved {
			c.unbroken("Report: " + f.files.index())
		}
		c.summary(status, summary)
	}
	return failure
}

var emphasisStyles = [...]style{observe.Plain: plain, observe.Heading: bold, observe.Good: green, observe.Pending: yellow, observe.Bad: red}

// observeSummary gives the exit code, and the line that agrees with it.
func observeSummary(o *observe.Observation, failure error) (Status, string) {
	verdict, findings := o.Verdict()
	if failure != nil {
		return BadInput, "ERROR: see the message that follows. In what was read, " + findings + "."
	}
	status := [...]Status{observe.Settled: OK, observe.Unsettled: Unexpected, observe.Unknown: Undecided}[verdict]
	return status, [...]string{OK: "OK", Unexpected: "FAIL", Undecided: "UNKNOWN"}[status] + ": " + findings + "."
}

func (f *files) saveGallery(g *observe.Gallery, summary string) (err error) {
	page, folder := g.Report(summary), f.dir.Folder("conversations", "")
	results := page.Sections[0].Results
	for i := range results {
		r := &results[i]
		if r.Files, err = f.saveRun(folder.Stem(r.Name), r.Run.Chart, nil); err != nil {
			return err
		}
	}
	return f.saveReport(page)
}

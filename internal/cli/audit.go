package cli

import (
	"context"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/audit"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/job"
)

func (a *app) auditCommand() *cobra.Command {
	var (
		out    files
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "audit [CLAIM...]",
		Short: "Check the claims of the two papers",
		Long: `Check what the two papers assert or need: every claim, or the named ones.

A claim holds or fails, and its verdict says if that rests on our own reading or
on conditions that its paper excludes. One that fails comes with a smallest
counterexample, and a repair that is checked too.

Exit code: 0 if every verdict is as recorded, 1 if one is not or a repair fails,
2 for bad usage, 3 if Ctrl-C left a verdict unknown.`,
		Example: `  sccheck audit
  sccheck audit self-acceptance which-copy
  sccheck audit --out out     # pictures, and out/index.html`,
		ValidArgsFunction: completeClaims,
		RunE: func(cmd *cobra.Command, names []string) error {
			claims := audit.Claims()
			known := claimNames(claims)
			for _, name := range names {
				if !slices.Contains(known, name) {
					return usageError(cmd, "there is no claim %q%s", name, nearmiss.Hint(name, known))
				}
			}
			if len(names) > 0 {
				claims = slices.DeleteFunc(claims, func(c audit.Claim) bool { return !slices.Contains(names, c.Name) })
			}
			return a.audit(cmd.Context(), claims, &out, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each claim, and nothing else")
	out.addOutFlag(cmd)
	cmd.Flag("out").Usage = "write `DIR`/index.html, and each counterexample as .dot, .svg and, if it can be replayed, .json"
	return cmd
}

func completeClaims(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return claimNames(audit.Claims()), cobra.ShellCompDirectiveNoFileComp
}

func claimNames(claims []audit.Claim) []string {
	var names []string
	for _, c := range claims {
		names = append(names, c.Name)
	}
	return names
}

// audit decides the claims, prints and saves the findings, and sets the exit code.
func (a *app) audit(ctx context.Context, claims []audit.Claim, out *files, asJSON bool) error {
	if err := out.open(); err != nil {
		return err
	}
	findings, err := audit.Run(ctx, claims)
	if err != nil {
		return err
	}
	t := tallyFindings(findings)
	_, summary := t.summary(false)
	saved, err := out.saveAudit(findings, summary)
	if err != nil {
		a.fail(err)
		t.unsaved = true
	}
	status, summary := t.summary(false)
	a.report(status)
	if asJSON {
		for _, f := range findings {
			a.printClaim(f, saved[f.Name], out)
		}
		return nil
	}
	c := newConsole(a.out)
	c.findings(findings)
	switch {
	case out.dir != nil && !t.unsaved:
		c.unbroken("Report: " + out.index())
	case out.dir == nil && t.runs > 0:
		c.paragraph("Pictures: add --out DIR.")
	}
	c.summary(status, summary)
	return nil
}

func tallyFindings(findings []audit.Finding) tally {
	t := tally{verdicts: len(findings)}
	for _, f := range findings {
		if f.Counterexample != nil {
			t.runs++
		}
		switch {
		case f.Unexpected():
			t.unexpected++
		case f.Undecided():
			t.unknown++
		}
	}
	return t
}

// claimLine is a line of `audit --json`. Scripts depend on its fields.
type claimLine struct {
	Paper    audit.Paper    `json:"paper"`
	Section  string         `json:"section"`
	Name     string         `json:"name"`
	Claim    string         `json:"claim"`
	Verdict  string         `json:"verdict"`
	Expected string         `json:"expected"`
	Standing audit.Standing `json:"standing"`
	Outside  bool           `json:"outside_assumptions,omitempty"`
	Fault    audit.Fault    `json:"fault,omitempty"`
	Reading  string         `json:"reading"`
	Bounds   string         `json:"bounds"`
	Steps    *int           `json:"steps"`
	Cause    string         `json:"cause,omitempty"`
	Repair   *repairLine    `json:"repair,omitempty"`
	Trace    string         `json:"trace,omitempty"`
	Picture  string         `json:"picture,omitempty"`
}

type repairLine struct {
	Change  string `json:"change"`
	Verdict string `json:"verdict"`
}

func (a *app) printClaim(f audit.Finding, saved []string, out *files) {
	line := claimLine{
		Paper: f.Paper, Section: f.Section, Name: f.Name, Claim: f.Text, Reading: f.Reading, Bounds: f.Bounds,
		Verdict: f.Verdict.String(), Expected: f.Expect.String(), Outside: f.Standing() == audit.FailsOutside,
		Standing: f.Standing(),
	}
	if f.Verdict == job.Violated {
		line.Fault = f.Fault
	}
	if c := f.Counterexample; c != nil {
		line.Steps, line.Cause = new(len(c.Chart.Rows)), c.Chart.Caption
	}
	if f.Verdict == job.Violated && f.Repair != nil {
		line.Repair = &repairLine{f.Repair.Text, f.Repaired.String()}
	}
	for _, name := range saved {
		switch path.Ext(name) {
		case ".json":
			line.Trace = out.dir.Path(name)
		case ".svg":
			line.Picture = out.dir.Path(name)
		}
	}
	printLine(a.out, line)
}

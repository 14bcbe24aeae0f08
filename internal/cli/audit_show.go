package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/audit"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/job"
)

// findings prints each finding in full, and then the names by standing, which is what stays on the screen.
func (c *console) findings(findings []audit.Finding) {
	for i, f := range findings {
		if i == 0 || f.Paper != findings[i-1].Paper {
			c.styled(bold, string(f.Paper))
			c.blank()
		}
		c.finding(f)
	}
	if len(findings) == 1 {
		return
	}
	for _, standing := range slices.Backward(audit.Standings) {
		own, names := audit.WithStanding(findings, standing), map[string][]string{}
		for _, f := range own {
			sort := ""
			if standing == audit.FailsAsPrinted && f.Fault != "" {
				sort = string(f.Fault) + ": "
			}
			names[sort] = append(names[sort], f.Name)
		}
		if len(own) > 0 {
			c.styled(bold, fmt.Sprintf("%s: %s", standing, counted(len(own), "claim")))
		}
		for _, sort := range slices.Sorted(maps.Keys(names)) {
			c.indented(sort + strings.Join(names[sort], ", "))
		}
	}
	c.blank()
}

func claimHeading(f audit.Finding) string {
	return fmt.Sprintf("§%s %s: %s", f.Section, f.Name, f.Judgement())
}

func (c *console) finding(f audit.Finding) {
	heading, st := claimHeading(f), bold
	if f.Unexpected() {
		heading, st = heading+" (not as expected)", red
	}
	c.styled(st, heading)
	c.indented(f.Text + "\n" + terms(f))
	if f.Counterexample != nil {
		steps := f.Counterexample.Chart
		c.indented(fmt.Sprintf("Counterexample, in %s: %s", counted(len(steps.Rows), "step"), steps.Caption))
		c.blank()
		fmt.Fprint(c.to, c.rows(steps))
	}
	if f.Verdict == job.Violated && f.Repair != nil {
		c.blank()
		c.indented(fmt.Sprintf("Repair (%s): %s", repairOutcomes[f.Repaired], f.Repair.Text))
	}
	c.blank()
}

var repairOutcomes = map[job.Verdict]string{job.Holds: "checked", job.Violated: "IT FAILS", job.Unknown: "not checked"}

// terms says what a verdict rests on.
func terms(f audit.Finding) string {
	text := "Reading: " + f.Reading + "\nBounds: " + f.Bounds
	if f.Verdict == job.Holds {
		text += " " + counted(f.Cases, "case") + " tried."
	}
	return text
}

// saveAudit writes the report, with a section for each standing of each paper, the weightiest first. It gives the
// files of each claim's counterexample.
func (f *files) saveAudit(findings []audit.Finding, summary string) (map[string][]string, error) {
	saved := map[string][]string{}
	if f.dir == nil {
		return saved, nil
	}
	page, folder := report.Report{Title: "sccheck audit", Summary: summary}, f.dir.Folder("audit", "")
	for _, standing := range audit.Standings {
		own := audit.WithStanding(findings, standing)
		if len(own) > 0 {
			page.Counts = append(page.Counts, claimCount(own))
		}
		for i, found := range own {
			r := claimResult(found)
			if c := found.Counterexample; c != nil {
				titled := c.Chart
				titled.Title = claimHeading(found)
				var err error
				if r.Files, err = f.saveRun(folder.Stem(found.Name), titled, c.Run); err != nil {
					return saved, err
				}
				saved[found.Name] = r.Files
			}
			if i == 0 || found.Paper != own[i-1].Paper {
				page.Sections = append(page.Sections, report.Section{Job: string(found.Paper), Variant: string(standing)})
			}
			section := &page.Sections[len(page.Sections)-1]
			section.Results = append(section.Results, r)
		}
	}
	return saved, f.saveReport(page)
}

// claimCount counts findings of one standing. Only a fault of a paper has the colour of a violation.
func claimCount(findings []audit.Finding) report.Count {
	standing := findings[0].Standing()
	count := report.Count{Number: len(findings), Of: "claim " + string(standing)}
	if len(findings) > 1 {
		count.Of = "claims " + strings.NewReplacer("fails", "fail", "holds", "hold").Replace(string(standing))
	}
	switch standing {
	case audit.FailsAsPrinted:
		count.Verdict = report.Violated
	case audit.Holds:
		count.Verdict = report.Holds
	case audit.NotDecided:
		count.Verdict = report.Unknown
	case audit.FailsOnReading, audit.FailsUnmodelled, audit.FailsOutside, audit.HoldsOnReading:
	}
	return count
}

func claimResult(f audit.Finding) report.Result {
	r := report.Result{
		Name: f.Name, Claim: fmt.Sprintf("%s (§%s)", f.Text, f.Section), Detail: terms(f), Wording: f.Judgement(),
		Verdict: report.Verdict(f.Verdict.String()), Expected: report.Verdict(f.Expect.String()),
	}
	if f.Unexpected() {
		r.Wording += " (not as expected)"
	}
	if c := f.Counterexample; c != nil {
		r.Run = &report.Run{Chart: c.Chart, States: c.States}
	}
	if f.Verdict == job.Violated && f.Repair != nil {
		r.Repair = fmt.Sprintf("%s (%s)", f.Repair.Text, repairOutcomes[f.Repaired])
	}
	return r
}

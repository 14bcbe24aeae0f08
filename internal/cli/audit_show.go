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
	for _, standing := range standings {
		names, count := map[audit.Fault][]string{}, 0
		for _, f := range findings {
			if f.Standing() == standing {
				names[fault(f)] = append(names[fault(f)], f.Name)
				count++
			}
		}
		if count > 0 {
			c.styled(bold, fmt.Sprintf("%s: %s", standing, counted(count, "claim")))
		}
		for _, sort := range slices.Sorted(maps.Keys(names)) {
			c.indented(strings.TrimPrefix(string(sort)+": ", ": ") + strings.Join(names[sort], ", "))
		}
	}
	c.blank()
}

var standings = []audit.Standing{audit.Holds, audit.FailsAsPrinted, audit.FailsOutside, audit.NotDecided}

// fault is empty unless the claim has failed as printed.
func fault(f audit.Finding) audit.Fault {
	if f.Standing() != audit.FailsAsPrinted {
		return ""
	}
	return f.Fault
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
	if text := repair(f); text != "" {
		c.blank()
		c.indented(text)
	}
	c.blank()
}

// terms says what a verdict rests on.
func terms(f audit.Finding) string {
	text := "Reading: " + f.Reading + "\nBounds: " + f.Bounds
	if f.Verdict == job.Holds {
		text += " " + counted(f.Cases, "case") + " tried."
	}
	return text
}

func repair(f audit.Finding) string {
	if f.Verdict != job.Violated || f.Repair == nil {
		return ""
	}
	outcome := map[job.Verdict]string{job.Holds: "checked", job.Violated: "IT FAILS", job.Unknown: "not checked"}
	return fmt.Sprintf("Repair (%s): %s", outcome[f.Repaired], f.Repair.Text)
}

// saveAudit writes the report, with a section for each standing of each paper. It gives the files of each claim's
// counterexample.
func (f *files) saveAudit(findings []audit.Finding, summary string) (map[string][]string, error) {
	saved := map[string][]string{}
	if f.dir == nil {
		return saved, nil
	}
	page, folder := report.Report{Title: "sccheck audit", Summary: summary}, f.dir.Folder("audit", "")
	for _, found := range findings {
		r := report.Result{
			Name:    fmt.Sprintf("§%s %s", found.Section, found.Name),
			Verdict: report.Verdict(found.Verdict.String()), Expected: report.Verdict(found.Expect.String()),
			Detail: strings.TrimSpace(found.Text + "\n" + terms(found) + "\n" + repair(found)),
		}
		if sort := fault(found); sort != "" {
			r.Name += " (" + string(sort) + ")"
		}
		if c := found.Counterexample; c != nil {
			titled := c.Chart
			titled.Title = claimHeading(found)
			var err error
			if r.Files, err = f.saveRun(folder.Stem(found.Name), titled, c.Run); err != nil {
				return saved, err
			}
			saved[found.Name], r.Run = r.Files, &report.Run{Chart: c.Chart, States: c.States}
		}
		section := report.Section{Job: string(found.Paper), Variant: string(found.Standing())}
		i := slices.IndexFunc(page.Sections, func(s report.Section) bool { return s.Name() == section.Name() })
		if i < 0 {
			i, page.Sections = len(page.Sections), append(page.Sections, section)
		}
		page.Sections[i].Results = append(page.Sections[i].Results, r)
	}
	return saved, f.saveReport(page)
}

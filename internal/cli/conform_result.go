package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/conform"
	"github.com/sccheck/sccheck/internal/report"
)

// conformResult is what conform has found.
type conformResult struct {
	*conformFlags
	task
	jobArg, agent string
	command       []string

	fault     *conform.Fault
	unknown   string // why there is no verdict, unless there is a fault
	runs      int
	neverMade []string
	neverMet  []conform.Boundary
	warnings  []string
	seconds   float64
}

// conformLine is the line of --json. Scripts depend on its fields.
type conformLine struct {
	Job       string   `json:"job"`
	Variant   string   `json:"variant"`
	Agent     string   `json:"agent"`
	Verdict   string   `json:"verdict"`
	Runs      int      `json:"runs"`
	Seed      *uint64  `json:"seed,omitempty"`
	Seconds   float64  `json:"seconds"`
	NeverMade []string `json:"never_made,omitzero"`
	NeverMet  []string `json:"never_met,omitzero"`
	Steps     *int     `json:"steps,omitempty"`
	Cause     string   `json:"cause,omitempty"`
	Stderr    string   `json:"stderr,omitempty"`
	Saved     string   `json:"saved,omitempty"`
	Warnings  []string `json:"warnings"`
}

func (a *app) tellConformance(r *conformResult) error {
	status, summary := r.summary()
	section := r.section()
	saved, err := r.save(&section, summary)
	a.report(status)
	if r.json {
		printLine(a.out, r.line(saved))
		return err
	}
	c := newConsole(a.out)
	c.styled(bold, fmt.Sprintf("%s: %s, played by %s", section.Name(), r.agent, shellLine(r.command...)))
	c.paragraph(strings.Join(section.Bounds, "\n"))
	c.blank()
	if r.fault != nil {
		c.paragraph(r.fault.Sentence())
		c.blank()
		fmt.Fprint(c.to, c.rows(section.Results[0].Run.Chart))
		c.blank()
	}
	if r.fault != nil && r.fault.Detail != "" {
		c.unbroken(r.fault.Detail)
		c.blank()
	}
	for _, warning := range section.Warnings {
		c.styled(yellow, "warning: "+warning)
	}
	c.paragraph(fmt.Sprintf("%s, in %.2f s.", section.Stats, r.seconds))
	if r.files.dir != nil && err == nil {
		c.unbroken("Report: " + r.files.index())
	}
	switch {
	case r.replay != "":
	case saved != "":
		c.unbroken("To replay: " + r.commandLine("--replay", saved))
	case r.fault != nil:
		c.paragraph("To save the failure as a regression test, and for pictures: add --out DIR.")
		fallthrough
	default:
		c.unbroken("To repeat: " + r.commandLine(r.budgetFlags()...))
	}
	c.summary(status, summary)
	return err
}

func (r *conformResult) summary() (Status, string) {
	switch {
	case r.fault != nil:
		return Unexpected, "FAIL: " + r.fault.Headline() + "."
	case r.unknown != "":
		return Undecided, fmt.Sprintf("UNKNOWN: no deviation of %s was found, but %s.", r.agent, r.unknown)
	}
	return OK, fmt.Sprintf("OK: %s conforms in %s.", r.agent, counted(r.runs, "run"))
}

func (r *conformResult) section() report.Section {
	s := report.Section{
		Job: r.name, Variant: r.task.variant, About: about(r.job), Bounds: bounds(r.job), Warnings: r.warnings, Seconds: r.seconds,
		Stats: fmt.Sprintf("%s, seed %d", counted(r.runs, "random run"), r.seed.value),
	}
	result := report.Result{Name: r.agent, Verdict: report.Holds, Expected: report.Holds, Wording: "conforms"}
	switch {
	case r.fault != nil:
		result.Verdict, result.Wording, result.Run = report.Violated, "deviates", r.fault.Run()
	case r.unknown != "":
		result.Verdict, result.Wording, result.Detail = report.Unknown, "unknown", r.unknown
	}
	s.Results = []report.Result{result}
	switch {
	case r.replay != "":
		s.Stats = "The run of " + string(r.replay)
	case r.fault == nil:
		s.Warnings = append(conform.CoverageWarnings(r.agent, r.neverMade, r.neverMet), s.Warnings...)
	}
	return s
}

// save writes the files, and gives the path of the saved failure if there is one.
func (r *conformResult) save(s *report.Section, summary string) (saved string, err error) {
	if r.fault != nil && r.files.dir != nil {
		result := &s.Results[0]
		stem, titled := r.files.dir.Folder(s.Job, s.Variant).Stem(r.agent), result.Run.Chart
		if err := r.files.dir.Write(stem+".json", r.fault.Save()); err != nil {
			return "", err
		}
		titled.Title = r.fault.Headline()
		pictures, err := r.files.saveRun(stem, titled, nil)
		if err != nil {
			return "", err
		}
		saved, result.Files = r.files.dir.Path(stem+".json"), append([]string{stem + ".json"}, pictures...)
	}
	return saved, r.files.saveReport(report.Report{Title: "sccheck conform", Summary: summary, Sections: []report.Section{*s}})
}

func (r *conformResult) line(saved string) conformLine {
	line := conformLine{
		Job: r.name, Variant: r.task.variant, Agent: r.agent, Verdict: "conforms", Runs: r.runs,
		Seconds: math.Round(r.seconds*1e6) / 1e6, Saved: saved, Warnings: append([]string{}, r.warnings...),
	}
	if r.replay == "" {
		line.Seed = &r.seed.value
	}
	if r.fault != nil {
		line.Verdict, line.Steps, line.Cause = "deviates", new(r.fault.Steps()), r.fault.Sentence()
		line.Stderr = strings.TrimPrefix(r.fault.Detail, conform.StderrHeading)
		return line
	}
	if r.unknown != "" {
		line.Verdict, line.Cause = "unknown", r.unknown
	}
	line.NeverMade, line.NeverMet = append([]string{}, r.neverMade...), []string{}
	for _, boundary := range r.neverMet {
		line.NeverMet = append(line.NeverMet, boundary.String())
	}
	return line
}

func (r *conformResult) budgetFlags() []string {
	flags := []string{"--seed", strconv.FormatUint(r.seed.value, 10)}
	if r.conformFlags.runs > 0 {
		flags = append(flags, "--runs", r.conformFlags.runs.String())
	}
	return flags
}

// commandLine has all that decides the job and the agent, and the given flags.
func (r *conformResult) commandLine(flags ...string) string {
	words := append([]string{"sccheck", "conform", r.jobArg, "--role", r.role}, r.selection.words()...)
	if r.stepTimeout > 0 {
		words = append(words, "--step-timeout", r.stepTimeout.String())
	}
	if r.maxStates > 0 {
		words = append(words, "--max-states", r.maxStates.String())
	}
	return shellLine(slices.Concat(words, flags, []string{"--"}, r.command)...)
}

package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// batch is the flags of a command that gives verdicts on a list of jobs.
type batch struct {
	selection
	files   files
	json    bool
	explain *choice
	limits
}

func (b *batch) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error { return b.files.open(args...) } // even reading takes time
	b.selection.addFlags(cmd, "only this variant; '' is the job as written")
	b.files.addOutFlag(cmd)
	b.files.addJUnitFlag(cmd)
	flags.BoolVar(&b.json, "json", false, "print a line of JSON for each job and variant, and nothing else")
	b.explain = oneOf(explainViolated, explainUnexpected, explainAll)
	flags.Var(b.explain, "explain", "`WHICH` runs to print: violated, unexpected, or all, which adds witnesses")
	b.limits.addFlags(cmd, "each job and variant")
}

// A method is a way to reach verdicts: a full search, or random runs.
type method struct {
	decide  func(context.Context, *job.Job, *progress) (finding, error)
	sampled bool   // the method proves nothing, so an unknown verdict is no failure
	advice  string // printed before the last line
}

// A finding is what a method learned of one job.
type finding struct {
	*props.Result
	effort string      // as in "11,340 states, all explored"
	seed   *uint64     // of random runs
	stress *stressLine // of a row of a survey
}

// runBatch decides each task, prints and saves what it finds, and sets the exit code. One bad job does not stop the rest.
func (a *app) runBatch(cmd *cobra.Command, b *batch, m method, tasks []task) error {
	r := &batchRun{app: a, batch: b, method: m, console: newConsole(a.out), told: map[string]bool{}, namesakes: namesakes(tasks)}
	for _, t := range tasks {
		if t.passedOver != "" {
			r.passedOver = append(r.passedOver, t.passedOver)
		}
		if whyStopped(t.err) != "" {
			return t.err
		}
		if t.err != nil {
			r.refuse(t, t.err)
		}
	}
	for _, t := range tasks {
		if t.err == nil {
			r.run(cmd.Context(), t)
		}
	}
	r.finish(cmd)
	return nil
}

// batchRun is a batch under way.
type batchRun struct {
	*app
	*batch
	method
	console    *console
	tally      tally
	sections   []report.Section // kept only if a file needs them
	told       map[string]bool  // a bad --set is the same error in every job
	namesakes  map[string]bool
	passedOver []string // a sentence for each folder
	toRepair   string   // a command for the first job with an unexpected violation
}

// keep adds a section to the reports. Jobs that share a name go by their paths there, since a CI system would show
// only one of them.
func (r *batchRun) keep(t task, s report.Section) {
	if r.namesakes[t.name] && t.path != "" {
		s.Job = filepath.ToSlash(t.path)
	}
	if r.files.wanted() {
		r.sections = append(r.sections, s)
	}
}

func (r *batchRun) refuse(t task, err error) {
	text := errorText(err)
	if !r.told[text] {
		r.told[text] = true
		r.fail(err)
	}
	r.tally.refused++
	r.keep(t, report.Section{Job: t.name, Variant: t.variant, Error: text})
}

func (r *batchRun) run(ctx context.Context, t task) {
	name := report.Section{Job: t.name, Variant: t.variant}.Name()
	started, start := ctx.Err() == nil, time.Now()
	ctx, cancel := r.withinTime(ctx)
	defer cancel()
	f, err := r.find(ctx, t.job, name, started)
	if err != nil {
		r.refuse(t, fmt.Errorf("%s: %w", name, err))
		return
	}
	section, told := r.sectionOf(ctx, t, f, time.Since(start).Seconds())
	for _, o := range f.Outcomes {
		r.tally.add(o)
	}
	if r.toRepair == "" && !r.sampled && slices.ContainsFunc(f.Outcomes, isUnexpectedViolation) {
		r.toRepair = repairCommandFor(t, r.settings)
	}
	if err := r.files.saveRuns(&section, f.Outcomes, told); err != nil {
		r.fail(err)
		r.tally.unsaved = true
	}
	r.keep(t, section)
	switch {
	case r.json:
		r.printJSON(section, f, told)
	case started:
		r.console.section(t.job.Name, section, explained(r.explain.value))
	default:
		r.tally.skipped++
	}
}

// sectionOf words a finding, and gives the story of each outcome too.
func (r *batchRun) sectionOf(ctx context.Context, t task, f finding, seconds float64) (report.Section, []story) {
	section := report.Section{
		Job: t.name, Variant: t.variant, About: about(t.job), Bounds: append(bounds(t.job), cutOffBounds(f.CutOff)...),
		Seconds: seconds, Stats: f.effort, Warnings: slices.Concat(f.Warnings, f.Hints),
	}
	told := r.stories(ctx, f.Outcomes)
	for i, o := range f.Outcomes {
		section.Results = append(section.Results, resultOf(t.job, o, told[i]))
	}
	return section, told
}

// find gives unknown verdicts without any work once the command has been interrupted.
func (r *batchRun) find(ctx context.Context, j *job.Job, name string, started bool) (finding, error) {
	if !started {
		f := finding{Result: &props.Result{Job: j, Stopped: ctx.Err()}, effort: "not started"}
		for _, p := range j.Properties {
			f.Outcomes = append(f.Outcomes, props.Outcome{Property: p, Reason: "interrupted before this job was started"})
		}
		return f, nil
	}
	p := newProgress(r.err, name)
	defer p.erase()
	return r.decide(ctx, j, p)
}

func (r *batchRun) finish(cmd *cobra.Command) {
	status, summary := r.tally.summary(r.sampled)
	passedOver := strings.Join(r.passedOver, "\n")
	interrupted := cmd.Context().Err() != nil // which must not look like a pass in a CI system
	page := report.Report{Title: cmd.CommandPath(), Summary: summary + "\n" + passedOver, Sections: r.sections, SkipUnknown: r.sampled && !interrupted}
	if err := r.files.saveReport(page); err != nil {
		r.fail(err)
		r.tally.unsaved = true
		status, summary = r.tally.summary(r.sampled)
	}
	r.report(status)
	if r.json || r.tally.verdicts == 0 {
		newConsole(r.err).unbroken(passedOver)
		return
	}
	r.console.paragraph(passedOver)
	if r.tally.known > 0 {
		r.console.styled(yellow, counted(r.tally.known, "known violation")+", marked "+report.Known.Sign()+" above.")
	}
	switch {
	case r.files.dir != nil && !r.tally.unsaved:
		r.console.unbroken("Report: " + r.files.index())
	case r.files.dir == nil && r.tally.runs > 0:
		r.console.paragraph("Pictures: add --out DIR.")
	}
	if r.toRepair != "" {
		r.console.unbroken("To look for a repair: " + r.toRepair)
	}
	r.console.unbroken(r.advice)
	r.console.summary(status, summary)
}

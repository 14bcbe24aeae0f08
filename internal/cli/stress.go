package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/internal/stress"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

func (a *app) stressCommand() *cobra.Command {
	var b batch
	search := searchFlags{maxStates: 1_000_000} // a survey has hundreds of rows, and must end
	cmd := &cobra.Command{
		Use:   "stress JOB",
		Short: "See which harsher assumptions each property survives",
		Long: `Check a job under each harsher assumption: reordering, longer delays, a loss, a
duplicate, a clock that is off, a crash, one more agent, one more use of a move.
Then try pairs of those that were survived alone.

Exit code: 0 unless the input is bad. A row that hits a limit is unknown.`,
		Example: `  sccheck stress job.yaml
  sccheck stress idempotent-payment --variant key_passed_on --out out`,
		Args:              oneArgument("a job"),
		ValidArgsFunction: completeJobs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := b.files.open(args...); err != nil {
				return err
			}
			ctx, cancel := b.within(cmd.Context())
			t, err := a.loadOne(ctx, args[0], b.selection)
			cancel()
			if err != nil {
				return err
			}
			file, err := reread(t)
			if err != nil {
				return err
			}
			m := method{decide: func(ctx context.Context, j *job.Job, p *progress) (finding, error) {
				return a.search(ctx, j, search.options(b.limits), p)
			}}
			r := &stressRun{batchRun: &batchRun{app: a, batch: &b, method: m, console: newConsole(a.out)}, ctx: cmd.Context(), task: t, file: file}
			return r.finish(cmd, stress.Run(t.job, r))
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	b.selection.addFlags(cmd, "stress this variant, not the job as written")
	b.files.addOutFlag(cmd)
	flags.BoolVar(&b.json, "json", false, "print a line of JSON for each row, and nothing else")
	b.limits.addFlags(cmd, "each row")
	search.addFlags(cmd)
	return cmd
}

// reread gives a file whose job as written is the task's, with its variant and settings applied.
func reread(t task) (*job.File, error) {
	document, err := t.job.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return job.Parse(t.name, document)
}

// stressRun is a survey under way.
type stressRun struct {
	*batchRun
	ctx  context.Context
	task task
	file *job.File

	last    finding
	seconds float64
	cut     bool // in some row, an overflow has cut runs short
}

// stressLine is what a line of `stress --json` has beyond one of `check`. Scripts depend on its fields.
type stressLine struct {
	Assumptions []string `json:"assumptions"`
	Set         []string `json:"set"`
}

func (r *stressRun) Read(set ...string) (*job.Job, error) { return r.file.Job("", set...) }

func (r *stressRun) Decide(row stress.Row) []job.Verdict {
	start := time.Now()
	ctx, cancel := r.withinTime(r.ctx)
	defer cancel()
	f, err := r.find(ctx, row.Job, r.task.name+", "+row.Words(), r.ctx.Err() == nil)
	if err != nil { // as when the row is too big for the packed form
		f = finding{Result: &props.Result{Job: row.Job, Stopped: err}, effort: "not explored"}
		for _, p := range row.Job.Properties {
			f.Outcomes = append(f.Outcomes, props.Outcome{Property: p, Reason: err.Error()})
		}
	}
	r.last, r.seconds = f, time.Since(start).Seconds()
	var verdicts []job.Verdict
	for _, o := range f.Outcomes {
		verdicts = append(verdicts, o.Verdict)
		r.cut = r.cut || o.Property.Kind == job.InRange && o.Verdict == job.Violated
	}
	return verdicts
}

func (r *stressRun) Decided(row stress.Row, telling bool) {
	saving := telling && r.files.wanted()
	if !r.json && !saving {
		return
	}
	t := task{name: r.task.name, variant: row.Words(), job: row.Job}
	ctx, cancel := r.withinTime(r.ctx)
	defer cancel()
	section, told := r.sectionOf(ctx, t, r.last, r.seconds)
	if saving {
		if err := r.files.saveRuns(&section, r.last.Outcomes, told); err != nil {
			r.fail(err)
		}
		page := section
		page.Results = slices.Clone(section.Results)
		for i := range page.Results {
			page.Results[i].Expected = "" // `expect` is about the job as it is
		}
		r.sections = append(r.sections, page)
	}
	if r.json {
		r.last.stress = &stressLine{Assumptions: []string{}, Set: append(append([]string{}, r.settings...), row.Set...)}
		for _, a := range row.Assumptions {
			r.last.stress.Assumptions = append(r.last.stress.Assumptions, a.Words)
		}
		section.Variant = r.task.variant
		r.printJSON(section, r.last, told)
	}
}

func (r *stressRun) finish(cmd *cobra.Command, s *stress.Survey) error {
	notes := s.Notes()
	if r.cut {
		notes = append(notes, "Where in_range is violated, the other verdicts leave out the runs that overflow.")
	}
	page := report.Report{
		Title: cmd.CommandPath(), Summary: strings.Join(slices.Concat(s.Sentences(), notes), "\n"), Sections: r.sections, Tabulate: true,
	}
	if err := r.files.saveReport(page); err != nil || r.json {
		return err
	}
	c := r.console
	c.styled(bold, report.Section{Job: r.task.name, Variant: r.task.variant}.Name())
	c.blank()
	c.stressTable(s)
	c.blank()
	c.paragraph(strings.Join(s.Sentences(), "\n"))
	c.blank()
	c.paragraph(strings.Join(notes, "\n"))
	if r.files.dir != nil {
		c.unbroken(fmt.Sprint("Report: ", r.files.index()))
	} else {
		c.paragraph("The runs: add --out DIR. The --set of each row: add --json.")
	}
	return nil
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/plaintext"
	"github.com/sccheck/sccheck/internal/repair"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

func (a *app) repairCommand() *cobra.Command {
	var (
		r      = repairRun{app: a}
		search searchFlags
		l      = limits{timeout: duration(time.Minute)}
	)
	cmd := &cobra.Command{
		Use:   "repair JOB",
		Short: "Find the smallest edits after which every property holds",
		Long: `Look for one or two edits after which every property holds, whatever the job
expects: one more condition in a guard, another constant, window or urgency,
once, another rule for replies, or one thing less forgotten in a crash. Edits of
the assumptions, such as no loss, are listed apart.

Exit code: 0 if a repair is found or none is needed, 1 if there is none, 2 for
bad input, 3 if a limit or Ctrl-C came before any was found.`,
		Example: `  sccheck repair job.yaml
  sccheck repair saga --json --timeout 10s`,
		Args:              oneArgument("a job"),
		ValidArgsFunction: completeJobs,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, cancel := l.withinTime(cmd.Context())
			defer cancel()
			return r.run(ctx, args[0], repair.Options{Check: a.check, Limits: search.options(l)})
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	r.selection.addFlags(cmd, "repair this variant, not the job as written")
	flags.BoolVar(&r.json, "json", false, "print a line of JSON for each repair, and nothing else")
	l.addFlags(cmd, "it all")
	search.addFlags(cmd)
	return cmd
}

type repairRun struct {
	*app
	selection
	json bool
	task task
}

// foundRepairLine is a line of `repair --json`. Scripts depend on its fields.
type foundRepairLine struct {
	Job      string      `json:"job"`
	Variant  string      `json:"variant"`
	Kind     repair.Kind `json:"kind"`
	Set      []string    `json:"set"`
	Edits    int         `json:"edits"`
	Why      string      `json:"why"`
	Kept     float64     `json:"kept"`
	Disabled []string    `json:"disabled"`
}

func (r *repairRun) run(ctx context.Context, arg string, opts repair.Options) error {
	t, err := r.loadOne(ctx, arg, r.selection)
	if err != nil {
		return err
	}
	if role := t.job.AnyRole(); role != nil {
		return fmt.Errorf("%s: a repair needs a number of agents, not any: add --set roles.%s=2, and then check it with any", t.name, role.Name)
	}
	file, err := reread(t)
	if err != nil {
		return err
	}
	r.task = t
	p := newProgress(r.err, t.name)
	opts.Read = func(set ...string) (*job.Job, error) { return file.Job("", set...) }
	opts.Progress = func(tried int) { p.show(counted(tried, "candidate") + " tried") }
	found, err := repair.Find(ctx, t.job, opts)
	p.erase()
	if err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	status, summary := repairSummary(found)
	r.report(status)
	if !r.json {
		r.print(found, status, summary)
		return nil
	}
	for _, fix := range found.Repairs {
		line := foundRepairLine{
			Job: t.name, Variant: t.variant, Kind: fix.Kind, Set: slices.Clone(r.settings), Edits: fix.Edits, Why: fix.Why,
			Kept: float64(int(fix.Kept*1000)) / 1000, Disabled: append([]string{}, fix.Disabled...),
		}
		for _, setting := range fix.Settings {
			line.Set = append(line.Set, setting.String())
		}
		printLine(r.out, line)
	}
	return nil
}

func repairSummary(found *repair.Result) (Status, string) {
	var limit string
	if found.Stopped != nil {
		limit = cmp.Or(whyStopped(found.Stopped), found.Stopped.Error())
	}
	switch n := len(found.Repairs); {
	case n > 0 && limit != "":
		return OK, fmt.Sprintf("%s, each checked in full. There may be others, since %s.", counted(n, "repair"), limit)
	case n > 0:
		return OK, counted(n, "repair") + ", each checked in full."
	case limit != "":
		return Undecided, "No repair was found before the search stopped: " + limit + "."
	case len(found.Violated) > 0:
		return Unexpected, fmt.Sprintf("No repair was found among %s, alone or in pairs. The job may need another move, message or variable.",
			counted(found.Edits, "edit"))
	}
	return OK, "Every property holds: there is nothing to repair."
}

var repairHeadings = map[repair.Kind]string{
	repair.Protocol:   "Change the protocol. Paste one of these under `variants:`.",
	repair.Assumption: "Assume more. These move the burden to whoever runs the network and the machines.",
}

func (r *repairRun) print(found *repair.Result, status Status, summary string) {
	c := newConsole(r.out)
	heading := report.Section{Job: r.task.name, Variant: r.task.variant}.Name()
	if len(found.Violated) > 0 {
		heading += " violates " + english.And(found.Violated) + "."
	}
	c.styled(bold, heading)
	c.blank()
	for i, fix := range found.Repairs {
		if i == 0 || fix.Kind != found.Repairs[i-1].Kind {
			c.paragraph(repairHeadings[fix.Kind])
			c.blank()
		}
		c.unbroken(r.variantText(fmt.Sprint("repair_", i+1), fix, c.width))
		c.blank()
	}
	c.summary(status, summary)
}

// variantText is a repair as YAML, ready to paste.
func (r *repairRun) variantText(name string, fix repair.Repair, width int) string {
	comment := fix.Why
	if fix.Kind == repair.Protocol {
		comment += fmt.Sprintf(" It keeps %d%% of the sampled runs that had no fault.", int(fix.Kept*100))
	}
	if len(fix.Disabled) > 0 {
		comment += " No run makes " + english.Or(fix.Disabled) + " any more."
	}
	lines := []string{indent + name + ":"}
	add := func(line string) { lines = append(lines, indent+indent+line) }
	for _, line := range plaintext.Wrap(comment, width-2*len(indent)-2) {
		add("# " + line)
	}
	if r.task.variant != "" {
		add("from: " + r.task.variant)
	}
	var settings []repair.Setting
	for _, text := range r.settings {
		key, value, _ := strings.Cut(text, "=")
		settings = append(settings, repair.Setting{Key: strings.TrimSpace(key), Value: value})
	}
	settings = append(slices.Concat(settings, fix.Settings), repair.Setting{Key: "expect", Value: "{}"})
	for i, setting := range settings {
		if !slices.ContainsFunc(settings[i+1:], func(later repair.Setting) bool { return later.Key == setting.Key }) {
			add(setting.Key + ": " + setting.Value)
		}
	}
	return strings.Join(lines, "\n")
}

func isUnexpectedViolation(o props.Outcome) bool { return o.Unexpected() && o.Verdict == job.Violated }

// repairCommandFor is the command that repairs a task, ready for a shell; or empty if there is none.
func repairCommandFor(t task, settings []string) string {
	if t.job.AnyRole() != nil || t.path == "" && t.name == stdinName {
		return ""
	}
	chosen := selection{settings, optionalText{t.variant, t.variant != ""}}
	return shellLine(append([]string{"sccheck", "repair", cmp.Or(t.path, t.name)}, chosen.words()...)...)
}

package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sccheck/sccheck/internal/monitor"
	"github.com/sccheck/sccheck/internal/plaintext"
	"github.com/sccheck/sccheck/internal/report"
)

// The most of a log that is shown. A group is the conversations that have one verdict and one cause.
const (
	mostGroups, mostPrinted  = 10, 3    // groups of each verdict on the terminal, and charts there
	mostListed, mostPictures = 1000, 50 // conversations of each verdict in a report, and charts there
	mostAlike                = 3        // charts of one group in a report
)

// worstFirst is the order in which verdicts are told.
var worstFirst = []monitor.Verdict{monitor.Deviates, monitor.Violates, monitor.Unknown, monitor.Pending, monitor.Finished}

// monitorView tells the verdicts on conversations. It keeps few of them, since there can be millions.
type monitorView struct {
	*app
	*monitorFlags
	task     task
	monitor  *monitor.Monitor
	console  *console
	began    time.Time
	cutShort string // why the logs were not read to their end

	alerted  map[string]monitor.Result // what has been told while following
	headed   bool
	printed  int // charts
	verdicts [monitor.Unknown + 1]verdictSample
}

// verdictSample is the first few conversations with one verdict.
type verdictSample struct {
	count  int
	listed []monitor.Result
	groups []*group
}

type group struct {
	first  monitor.Result
	others []string // the ids of the next few
	count  int
}

func (a *app) newMonitorView(t task, f *monitorFlags) *monitorView {
	return &monitorView{app: a, monitorFlags: f, task: t, console: newConsole(a.out), began: time.Now(), alerted: map[string]monitor.Result{}}
}

// alert tells of a fault at once.
func (v *monitorView) alert(ctx context.Context, r monitor.Result) {
	v.alerted[r.Conversation] = r
	if v.json {
		printLine(v.out, lineOf(r))
	} else {
		v.print(ctx, &group{first: r, count: 1})
	}
}

func (v *monitorView) finish(ctx context.Context) error {
	lines := bufio.NewWriter(v.out)
	for r := range v.monitor.Results(ctx, v.cutShort) {
		earlier, alerted := v.alerted[r.Conversation]
		told := alerted && earlier.Verdict == r.Verdict && earlier.Line == r.Line
		v.verdicts[r.Verdict].add(r, told)
		if v.json && !told {
			printLine(lines, lineOf(r))
		}
	}
	_ = lines.Flush() // out keeps the error
	status, summary := v.summary()
	v.report(status)
	if !v.json {
		v.printGroups(ctx)
	}
	err := v.save(ctx, summary)
	if v.json {
		return err
	}
	v.console.paragraph(fmt.Sprintf("%s, in %.2f s.", v.totals(), time.Since(v.began).Seconds()))
	if v.files.dir != nil && err == nil {
		v.console.unbroken("Report: " + v.files.index())
	}
	v.console.summary(status, summary)
	return err
}

func (s *verdictSample) add(r monitor.Result, told bool) {
	s.count++
	if len(s.listed) < mostListed {
		s.listed = append(s.listed, r)
	}
	if told || r.Cause == "" {
		return
	}
	i := slices.IndexFunc(s.groups, func(g *group) bool { return g.first.Cause == r.Cause })
	switch {
	case i >= 0:
		g := s.groups[i]
		g.count++
		if len(g.others) < 3 {
			g.others = append(g.others, conversationName(r))
		}
	case len(s.groups) <= mostGroups: // one more than are shown, to know that there are more
		s.groups = append(s.groups, &group{first: r, count: 1})
	}
}

func conversationName(r monitor.Result) string { return cmp.Or(r.Conversation, "the conversation") }

func (v *monitorView) section() report.Section {
	return report.Section{Job: v.task.name, Variant: v.task.variant, About: about(v.task.job), Bounds: bounds(v.task.job)}
}

func (v *monitorView) printHeading() {
	if s := v.section(); !v.headed {
		v.headed = true
		v.console.styled(bold, plaintext.Escape(s.Name()))
		v.console.paragraph(strings.Join(s.Bounds, "\n"))
		v.console.blank()
	}
}

func (v *monitorView) printGroups(ctx context.Context) {
	v.printHeading()
	for _, verdict := range worstFirst {
		groups := v.verdicts[verdict].groups
		for _, g := range groups[:min(len(groups), mostGroups)] {
			v.print(ctx, g)
		}
		if len(groups) > mostGroups {
			v.console.paragraph(fmt.Sprintf("More conversations have the verdict %s, with other causes: --json lists them all.", verdict))
			v.console.blank()
		}
	}
}

func (v *monitorView) print(ctx context.Context, g *group) {
	v.printHeading()
	r, c := g.first, v.console
	result := v.result(r)
	standing := result.Standing()
	if r.Verdict == monitor.Pending && !v.complete {
		standing = report.Known
	}
	c.styled(standingStyles[standing], plaintext.Escape(fmt.Sprintf("%s %s: %s", standing.Sign(), result.Name, result.Wording)))
	var run *report.Run
	if r.Verdict.Fault() && (v.printed < mostPrinted || v.follow && ctx.Err() == nil && v.printed < mostPictures) {
		run = v.monitor.Draw(ctx, r)
	}
	if run == nil || len(run.Chart.Rows) == 0 {
		c.indented(r.Explanation())
	} else {
		v.printed++
		c.indented(run.Chart.Caption)
		c.blank()
		fmt.Fprint(c.to, c.rows(run.Chart))
	}
	if g.count > 1 {
		others := g.others
		if rest := g.count - 1 - len(others); rest > 0 {
			others = append(others, counted(rest, "other"))
		}
		c.indented(plaintext.Escape("Likewise " + listed(others) + "."))
	}
	c.blank()
}

func (v *monitorView) result(r monitor.Result) report.Result {
	result := report.Result{Name: conversationName(r), Verdict: report.Holds, Expected: report.Holds, Wording: r.Verdict.String(), Detail: r.Explanation()}
	switch {
	case r.Verdict.Fault(), r.Verdict == monitor.Pending && v.complete:
		result.Verdict = report.Violated
	case r.Verdict == monitor.Unknown:
		result.Verdict = report.Unknown
	}
	if r.Property != "" {
		result.Wording += " " + r.Property
	}
	if r.Line > 0 {
		result.Wording += fmt.Sprintf(" at %s:%d", r.File, r.Line)
	}
	return result
}

func (v *monitorView) totals() string {
	m := v.monitor
	text := fmt.Sprintf("%s in %s", counted(m.Messages, "message"), counted(m.Conversations(), "conversation"))
	var others []string
	if m.PassedOver > 0 {
		others = append(others, counted(m.PassedOver, "other record"))
	}
	if m.Text > 0 {
		others = append(others, counted(m.Text, "other line"))
	}
	if len(others) > 0 {
		text += "; " + listed(others) + " passed over"
	}
	return text
}

// summary gives the exit code, and the line that agrees with it.
func (v *monitorView) summary() (Status, string) {
	var parts []string
	for _, verdict := range worstFirst {
		n, word := v.verdicts[verdict].count, verdict.String()
		if n > 1 && verdict.Fault() {
			word = strings.TrimSuffix(word, "s")
		}
		if n > 0 {
			parts = append(parts, grouped(n)+" "+word)
		}
	}
	text, unread := cmp.Or(listed(parts), "no conversation was read"), v.monitor.Totals.Unread
	if unread > 0 {
		text += "; " + counted(unread, "record") + " could not be read"
	}
	text = strings.TrimSpace(text + ". " + v.cutShort)
	has := func(verdict monitor.Verdict) bool { return v.verdicts[verdict].count > 0 }
	switch {
	case has(monitor.Deviates), has(monitor.Violates), has(monitor.Pending) && v.complete:
		return Unexpected, "FAIL: " + text
	case has(monitor.Unknown), unread > 0, v.cutShort != "":
		return Undecided, "UNKNOWN: " + text
	}
	return OK, "OK: " + text
}

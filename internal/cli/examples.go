package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/job"
)

func (a *app) examplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "examples [NAME]",
		Short: "List the built-in jobs, or print one",
		Long:  "List the built-in jobs by what they teach, or print one. A command that takes a job also takes the name of an example.",
		Example: `  sccheck examples
  sccheck examples escrow > my-job.yaml
  sccheck check escrow`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: examples.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listExamples()
			}
			return a.printExample(args[0])
		},
	}
}

// lessons groups the examples by what they teach.
var lessons = []struct {
	topic string
	names []string
}{
	{"Proposals, replies and deadlines", []string{
		"contract-net", "haggling", "silent-negotiator", "marketplace", "escrow", "netbill", "two-phase-commit",
	}},
	{"Messages that cross or overtake", []string{"task-cancel", "call-cancel", "a2a-task", "meeting"}},
	{"Retries and crashes", []string{
		"duplicate-delivery", "idempotent-payment", "saga", "blocking-commit", "fenced-lease", "htlc",
	}},
	{"Conditional and one-sided commitments", []string{"conditional-netbill", "alignment", "delegation", "auction"}},
	{"The semantics of replies, after the first paper", []string{
		"life-cycle", "ambiguity", "remedies", "which-copy", "dialogue-race", "self-acceptance", "sound-reply-too-strict",
	}},
}

func (a *app) listExamples() error {
	width := 0
	for _, name := range examples.Names() {
		width = max(width, len(name))
	}
	var groups []string
	for _, lesson := range lessons {
		group := lesson.topic + ":\n"
		for _, name := range lesson.names {
			title, err := exampleTitle(name)
			if err != nil {
				return err
			}
			group += fmt.Sprintf("  %-*s  %s\n", width, name, title)
		}
		groups = append(groups, group)
	}
	_, err := io.WriteString(a.out, strings.Join(groups, "\n"))
	return err
}

func exampleTitle(name string) (string, error) {
	text, _ := examples.Source(name)
	f, err := job.Parse(name, text)
	if err != nil {
		return "", err
	}
	j, err := f.Job("")
	if err != nil {
		return "", err
	}
	return j.Name, nil
}

func (a *app) printExample(name string) error {
	text, ok := examples.Source(name)
	if !ok {
		if meant, ok := nearmiss.Find(name, examples.Names()); ok {
			return fmt.Errorf("there is no example %q; did you mean %q?", name, meant)
		}
		return fmt.Errorf("there is no example %q; `sccheck examples` lists them", name)
	}
	_, err := a.out.Write(text)
	return err
}

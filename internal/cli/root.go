// Package cli is the sccheck command line: flags, printing and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/ctxio"
	"github.com/sccheck/sccheck/internal/plaintext"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// Status is an exit code.
type Status int

// The exit codes.
const (
	OK         Status = 0
	Unexpected Status = 1 // a verdict is not as expected
	BadInput   Status = 2
	Undecided  Status = 3 // a limit or an interruption left something unknown
)

// A CheckFunc decides the properties of a job, as [props.Check] does.
type CheckFunc func(context.Context, *job.Job, props.Options) (*props.Result, error)

// app is what the commands share. A command that returns an error ends with BadInput.
type app struct {
	in       io.Reader
	out, err io.Writer // a failure to write to out is reported when the command ends
	check    CheckFunc
	status   Status
}

// report records an outcome. BadInput wins over Unexpected, which wins over Undecided.
func (a *app) report(s Status) {
	rank := [...]int{OK: 0, Undecided: 1, Unexpected: 2, BadInput: 3}
	if rank[s] > rank[a.status] {
		a.status = s
	}
}

// fail prints an error and records BadInput.
func (a *app) fail(err error) {
	fmt.Fprintln(a.err, strings.Join(plaintext.Lines(errorText(err)), "\n"))
	a.report(BadInput)
}

// errorText leaves out the name of a system call, which means nothing to the user.
func errorText(err error) string {
	if e, ok := err.(*fs.PathError); ok {
		return e.Path + ": " + e.Err.Error()
	}
	return err.Error()
}

// Main runs the command line, whose arguments exclude the program's name. Cancelling ctx interrupts it.
func Main(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) Status {
	return MainWith(ctx, props.Check, args, in, out, errOut)
}

// MainWith is [Main] with another engine for `check`. That is called for one job at a time, from the calling goroutine.
func MainWith(ctx context.Context, check CheckFunc, args []string, in io.Reader, out, errOut io.Writer) Status {
	stdout := &checkedWriter{Writer: out}
	a := &app{in: ctxio.Reader(ctx, in), out: stdout, err: errOut, check: check}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra reads os.Args
	switch err := root.ExecuteContext(ctx); {
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(errOut, "interrupted")
		a.report(Undecided)
	case whyStopped(err) != "":
		fmt.Fprintln(errOut, "stopped: "+whyStopped(err))
		a.report(Undecided)
	case err != nil && !errors.Is(err, stdout.failure):
		a.fail(err)
	}
	if stdout.failure != nil && !errors.Is(stdout.failure, syscall.EPIPE) {
		a.fail(fmt.Errorf("cannot write the output: %s", errorText(stdout.failure)))
	}
	return a.status
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sccheck",
		Short: "A model checker for protocols in which agents make and discharge commitments",
		Long: `sccheck checks protocols in which agents make and discharge commitments.

Describe yours in a short YAML job. Either both sides always agree on who owes
what, or you see the shortest conversation in which they do not.`,
		Example: `  sccheck check                            # try it on the contract net
  sccheck examples task-cancel > job.yaml  # start from an example
  sccheck check job.yaml --out out         # check it; open out/index.html`,
		Args:          cobra.ArbitraryArgs,
		RunE:          helpOrUnknown,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.in)
	root.SetOut(a.out)
	root.SetErr(a.err)
	root.SetVersionTemplate("sccheck {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	for _, cmd := range a.commands() {
		a.completeFlags(cmd)
		root.AddCommand(cmd)
	}
	addCompletionCommand(root)
	a.addHelp(root)
	return root
}

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.checkCommand(), a.simulateCommand(), a.stressCommand(), a.repairCommand(), a.showCommand(), a.replayCommand(), a.graphCommand(), a.auditCommand(),
		a.conformCommand(), a.monitorCommand(),
		a.observeCommand(), a.serveCommand(), a.policiesCommand(), a.examplesCommand(), a.schemaCommand(), a.versionCommand(),
	}
}

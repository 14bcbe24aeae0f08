// Package cli is the sccheck command line: flags, printing and exit codes.
package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"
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

// app is what the commands share. A command that returns an error ends with BadInput.
type app struct {
	in       io.Reader
	out, err io.Writer
	status   Status
}

// report records an outcome. BadInput wins over Unexpected, which wins over Undecided.
func (a *app) report(s Status) {
	rank := [...]int{OK: 0, Undecided: 1, Unexpected: 2, BadInput: 3}
	if rank[s] > rank[a.status] {
		a.status = s
	}
}

// Main runs the command line, whose arguments exclude the program's name. Cancelling ctx interrupts it.
func Main(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) Status {
	a := &app{in: in, out: out, err: errOut}
	root := &cobra.Command{
		Use:           "sccheck",
		Short:         "A model checker for protocols in which agents make and discharge commitments",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(a.commands()...)
	root.SetArgs(args)
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errOut)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(errOut, err)
		a.report(BadInput)
	}
	return a.status
}

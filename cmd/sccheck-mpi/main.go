//go:build linux

// Command sccheck-mpi is `sccheck check` with the search divided among the ranks of an MPI job.
package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/sccheck/sccheck/internal/cli"
	"github.com/sccheck/sccheck/internal/mpi"
)

const usage = `sccheck-mpi is ` + "`sccheck check`" + ` with the search divided among the ranks of an MPI job.

Usage:
  mpiexec -n 8 sccheck-mpi check JOB...
  srun sccheck-mpi check JOB...

It needs MPICH or Open MPI. Give Open MPI's mpiexec --bind-to none.
Its flags are those of ` + "`sccheck-mpi check --help`" + `. --workers, --max-memory and --max-states
apply to each rank. By default, the ranks of a machine share its cores and memory.
`

// MPI wants its calls from the main thread.
func init() { runtime.LockOSThread() }

func main() { os.Exit(int(run(os.Args[1:]))) }

func run(args []string) cli.Status {
	ctx := cli.Interruptible()
	if !mpi.Launched() { // help needs no MPI
		if len(args) == 0 || len(args) == 1 && (args[0] == "help" || isHelpFlag(args[0])) {
			fmt.Print(usage)
			return cli.OK
		}
		if !slices.Contains(args, "check") || slices.ContainsFunc(args, isHelpFlag) {
			return cli.Main(ctx, args, os.Stdin, os.Stdout, os.Stderr)
		}
	}
	world, err := mpi.Open()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return cli.BadInput
	}
	defer world.Close(int(cli.BadInput))
	cores, memory, err := mpi.Share(world)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return cli.BadInput
	}
	var out io.Writer = os.Stdout
	if mpi.Launched() { // Open MPI gives each rank a terminal, even when the output ends up in a file
		out = struct{ io.Writer }{out}
	}
	status := cli.Rank{Cluster: world, Workers: cores, Memory: memory}.Main(ctx, args, os.Stdin, out, os.Stderr)
	if status != cli.OK && ctx.Err() != nil && mpi.HidesStatus() { // or an interrupted check would pass
		world.Abort(int(status))
	}
	return status
}

func isHelpFlag(arg string) bool { return arg == "-h" || arg == "--help" }

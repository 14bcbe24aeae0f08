//go:build linux

// Package onehost starts MPI jobs that stay on this machine, for tests and benchmarks.
package onehost

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// MPI is an implementation, as Debian installs it beside the other.
type MPI struct {
	Name, Launcher string
	flags          func(ranks int) []string
}

// The two MPIs, kept to shared memory and the loopback interface even inside a scheduler's allocation.
var (
	MPICH = MPI{"MPICH", "mpiexec.mpich", func(int) []string {
		return []string{"-rmk", "user", "-launcher", "fork", "-iface", "lo"}
	}}
	OpenMPI = MPI{"Open MPI", "mpiexec.openmpi", func(ranks int) []string {
		return []string{
			"--host", fmt.Sprint("localhost:", ranks), "--bind-to", "none", "--mca", "oob_tcp_if_include", "lo",
			"--mca", "pml", "ob1", "--mca", "btl", "self,vader",
			"--mca", "odls_base_sigkill_timeout", "0", // or it lingers for seconds after any exit code but 0
		}
	}}
	Both = []MPI{MPICH, OpenMPI}
)

const nobody = 65534

// TempDir makes a folder for the programs and files of a job. The caller removes it.
func TempDir() (string, error) {
	dir, err := os.MkdirTemp("", "sccheck-mpi")
	if err == nil && os.Getuid() == 0 {
		err = os.Chown(dir, nobody, nobody)
	}
	return dir, err
}

// Alone prepares to run a program in a folder from [TempDir], with no launcher. Open MPI must not be run by root,
// so root runs it as nobody.
func Alone(ctx context.Context, dir string, command ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir, "UCX_TLS=self,sm"}
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // lets a launcher end its ranks
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// Command is [Alone] on some ranks.
func (m MPI) Command(ctx context.Context, dir string, ranks int, command ...string) *exec.Cmd {
	return Alone(ctx, dir, slices.Concat([]string{m.Launcher}, m.flags(ranks), []string{"-n", strconv.Itoa(ranks)}, command)...)
}

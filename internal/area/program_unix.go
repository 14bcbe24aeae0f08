//go:build unix

package area

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// shellCommand runs a command in a process group of its own, so that all that it starts can be ended with it.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error {
		endGroup(cmd)
		return nil
	}
	return cmd
}

// endGroup asks the processes of a command to end, and kills those that are still there after stopTimeout.
func endGroup(cmd *exec.Cmd) {
	group := -cmd.Process.Pid
	deadline := time.Now().Add(stopTimeout)
	for err := syscall.Kill(group, syscall.SIGTERM); err == nil; err = syscall.Kill(group, 0) {
		if time.Now().After(deadline) {
			syscall.Kill(group, syscall.SIGKILL)
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

//go:build !unix

package area

import (
	"context"
	"os/exec"
	"strconv"
)

// shellCommand runs a command under Windows's shell. To cancel it ends all that it has started.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd", "/C", command)
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	return cmd
}

// endGroup does nothing: once a process has ended, Windows does not know its children.
func endGroup(*exec.Cmd) {}

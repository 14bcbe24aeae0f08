//go:build !unix

package child

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return nil }

func pauseGroup(*os.Process) {}

// killGroup has no groups to use on Windows, where taskkill ends a tree of processes.
func killGroup(leader *os.Process) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run() // it fails if all have ended
	_ = leader.Kill()
}

//go:build unix

package child

import (
	"os"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(attributes)
	return attributes
}

func pauseGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGSTOP) // it fails if all have ended
}

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // it fails if all have ended
	_ = leader.Kill()                              // in case it has left the group
}

package child

import "syscall"

// dieWithParent covers the signals that we cannot catch.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

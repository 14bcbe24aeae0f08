//go:build !linux

package child

import "os"

func descendants(*os.Process) []*os.Process { return nil }

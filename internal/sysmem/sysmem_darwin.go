package sysmem

import "golang.org/x/sys/unix"

// macOS keeps little memory free, and compresses or swaps to make room, so a share of the whole is the better guide.
func available() (uint64, bool) {
	total, err := unix.SysctlUint64("hw.memsize")
	share := total / 4 * 3
	return share - min(Held(), share), err == nil
}

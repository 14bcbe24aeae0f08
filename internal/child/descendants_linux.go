package child

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// descendants lists the living processes that stem from one, whichever groups they are in.
func descendants(root *os.Process) (all []*os.Process) {
	children := map[int][]int{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is well formed
	for _, path := range paths {
		stat, _ := os.ReadFile(path) // it may have ended since
		var id, parent int
		var state string
		_, idErr := fmt.Sscan(string(stat), &id)
		_, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent) // its name is in brackets
		if idErr == nil && err == nil {
			children[parent] = append(children[parent], id)
		}
	}
	for queue := slices.Clone(children[root.Pid]); len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if p, err := os.FindProcess(queue[0]); err == nil {
			all = append(all, p)
		}
	}
	return all
}

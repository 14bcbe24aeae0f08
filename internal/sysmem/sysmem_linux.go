package sysmem

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

func available() (uint64, bool) { return availableIn(os.DirFS("/")) }

// availableIn is the least room under any limit that applies to this process.
func availableIn(root fs.FS) (uint64, bool) {
	var rooms []uint64
	if kib, ok := number(root, "proc/meminfo", "MemAvailable:"); ok {
		rooms = append(rooms, kib<<10)
	}
	for limit, usage := range map[string]string{"Max address space": "VmSize:", "Max data size": "VmData:"} {
		if bytes, ok := number(root, "proc/self/limits", limit); ok {
			kib, _ := number(root, "proc/self/status", usage)
			rooms = append(rooms, bytes-min(kib<<10, bytes))
		}
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		switch fields := strings.SplitN(strings.TrimSpace(line), ":", 3); {
		case len(fields) < 3:
		case fields[1] == "":
			for _, limit := range []string{"memory.max", "memory.high"} { // past the second, the process is throttled
				v2 := hierarchy{"sys/fs/cgroup", limit, "memory.current", "inactive_file "}
				rooms = append(rooms, v2.rooms(root, fields[2])...)
			}
		case slices.Contains(strings.Split(fields[1], ","), "memory"):
			v1 := hierarchy{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "}
			rooms = append(rooms, v1.rooms(root, fields[2])...)
		}
	}
	if len(rooms) == 0 {
		return 0, false
	}
	return slices.Min(rooms), true
}

// hierarchy says where one version of cgroups keeps its figures.
type hierarchy struct {
	mount, limit, usage string
	cache               string // the line of memory.stat that counts what the kernel would reclaim first
}

// rooms lists what is left under the limit of a group and of each of its ancestors. A container may see only its own
// group, mounted at the top, so folders that are missing are passed over.
func (h hierarchy) rooms(root fs.FS, group string) []uint64 {
	var rooms []uint64
	for group = path.Clean("/" + group); ; group = path.Dir(group) {
		if limit, ok := number(root, path.Join(h.mount, group, h.limit), ""); ok {
			used, _ := number(root, path.Join(h.mount, group, h.usage), "")
			cache, _ := number(root, path.Join(h.mount, group, "memory.stat"), h.cache)
			rooms = append(rooms, limit-min(used-min(cache, used), limit))
		}
		if group == "/" {
			return rooms
		}
	}
}

// number reads the figure that follows a prefix at the start of a line. "max" and "unlimited" are no figures.
func number(root fs.FS, file, prefix string) (uint64, bool) {
	text, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, prefix); found {
			word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			n, err := strconv.ParseUint(word, 10, 64)
			return n, err == nil
		}
	}
	return 0, false
}

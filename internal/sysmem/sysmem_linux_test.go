package sysmem

import (
	"syscall"
	"testing"
	"testing/fstest"
)

func TestAvailable(t *testing.T) {
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  uint64
	}{
		"no cgroup": {nil, 8000 << 10},
		"v2 without a limit": {files{
			"proc/self/cgroup":           "0::/a\n",
			"sys/fs/cgroup/a/memory.max": "max\n",
		}, 8000 << 10},
		"v2, limited by an ancestor, with cache to reclaim": {files{
			"proc/self/cgroup":               "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max":   "5000\n",
			"sys/fs/cgroup/a/memory.max":     "1000\n",
			"sys/fs/cgroup/a/memory.current": "400\n",
			"sys/fs/cgroup/a/memory.stat":    "active_file 50\ninactive_file 100\n",
		}, 700},
		"v2, throttled below its hard limit": {files{
			"proc/self/cgroup":               "0::/a\n",
			"sys/fs/cgroup/a/memory.max":     "5000\n",
			"sys/fs/cgroup/a/memory.high":    "3000\n",
			"sys/fs/cgroup/a/memory.current": "400\n",
		}, 2600},
		"v1 in a container that sees its group at the top": {files{
			"proc/self/cgroup":                           "5:cpu:/x\n4:memory:/docker/abc\n0::/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "2000\n",
			"sys/fs/cgroup/memory/memory.usage_in_bytes": "900\n",
			"sys/fs/cgroup/memory/memory.stat":           "inactive_file 1\ntotal_inactive_file 400\n",
		}, 1500},
		"v1 without a limit": {files{
			"proc/self/cgroup":                           "4:memory:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, 8000 << 10},
		"over the limit already": {files{
			"proc/self/cgroup":             "0::/\n",
			"sys/fs/cgroup/memory.max":     "1000\n",
			"sys/fs/cgroup/memory.current": "1200\n",
		}, 0},
		"ulimit -v": {files{
			"proc/self/limits": "Max data size  unlimited  unlimited  bytes\nMax address space  4096  8192  bytes\n",
			"proc/self/status": "VmSize:\t   3 kB\n",
		}, 1024},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemTotal:   9000 kB\nMemAvailable:   8000 kB\n")}}
		for file, text := range c.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		if got, known := availableIn(root); !known || got != c.want {
			t.Errorf("%s: got %d (known: %t), want %d", name, got, known, c.want)
		}
	}
	if _, known := availableIn(fstest.MapFS{}); known {
		t.Error("without /proc, nothing should be known")
	}
}

func TestBudgetIsWithinThisMachine(t *testing.T) {
	var info syscall.Sysinfo_t
	if err := syscall.Sysinfo(&info); err != nil {
		t.Fatal(err)
	}
	if got, total := Budget(), uint64(info.Totalram)*uint64(info.Unit); got == 0 || got >= total {
		t.Errorf("budget %d, of %d in all", got, total)
	}
}

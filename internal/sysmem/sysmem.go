// Package sysmem says how much memory this process can use before the system steps in.
package sysmem

import (
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// assumed is the memory taken to be available where the system does not say.
const assumed = 2 << 30

// Budget is the number of bytes that the whole process can safely use: most of what it holds already and of what the
// machine, or its cgroup, still has available.
func Budget() uint64 {
	latest.Lock()
	defer latest.Unlock()
	if time.Since(latest.at) > time.Second {
		latest.budget, latest.at = measureBudget(), time.Now()
	}
	return latest.budget
}

// latest is kept for a while, since asking the system takes as long as a small check.
var latest struct {
	sync.Mutex
	budget uint64
	at     time.Time
}

func measureBudget() uint64 {
	free, known := available()
	if !known {
		free = assumed
	}
	return min((free+Held())/5*4, math.MaxInt)
}

// RuntimeShare is how much of a limit on the whole process is left for [Held]. The program's own code takes the rest,
// though no more than an eighth is set aside for that.
func RuntimeShare(bytes uint64) uint64 {
	const code = 12 << 20
	return bytes - min(code, bytes/8)
}

// Exceeds reports whether the process holds more than so many bytes, and cannot get well below that by giving back its
// garbage. Any closer, and it would do little but collect.
func Exceeds(bytes uint64) bool {
	bytes = RuntimeShare(bytes)
	if Held() <= bytes {
		return false
	}
	debug.FreeOSMemory()
	return Held() > bytes-bytes/8
}

// Held is the memory that the Go runtime has taken from the system and not given back.
func Held() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}

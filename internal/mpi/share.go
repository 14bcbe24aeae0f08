//go:build linux

package mpi

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/internal/sysmem"
)

// seat is where a rank runs, and what.
type seat struct {
	Host  string
	CPUs  unix.CPUSet // those that it may use
	Build uint32
}

// Share gives this rank's part of the cores and memory of its machine. All ranks call it together. It fails on all
// unless they run the same program, since two builds may pack a state differently.
func Share(c search.Cluster) (cores int, memory uint64, err error) {
	var own seat
	own.Host, _ = os.Hostname() // ranks that cannot tell count as neighbours, which errs on the safe side
	_ = unix.SchedGetaffinity(0, &own.CPUs)
	own.Build = build()
	all, err := search.Gather(c, own)
	if err != nil {
		return 0, 0, err
	}
	for rank, s := range all {
		if s.Build != all[0].Build {
			return 0, 0, fmt.Errorf("rank %d on %s runs another build of this program than rank 0 on %s", rank, s.Host, all[0].Host)
		}
	}
	cores, memory = divide(all, c.Rank(), runtime.GOMAXPROCS(0), sysmem.Budget())
	return cores, memory, nil
}

// build is a checksum of this program, or 0 if it may be run but not read.
func build() uint32 {
	f, err := os.Open("/proc/self/exe")
	if err != nil {
		return 0
	}
	defer f.Close()
	sum := crc32.NewIEEE()
	_, _ = io.Copy(sum, f)
	return sum.Sum32()
}

// divide splits memory among the ranks of a host, and cores among those of them that are not pinned apart.
func divide(all []seat, rank, cores int, memory uint64) (int, uint64) {
	own, neighbours, rivals := all[rank], uint64(1), 1
	for i, other := range all {
		if i == rank || other.Host != own.Host {
			continue
		}
		if neighbours++; overlap(own.CPUs, other.CPUs) {
			rivals++
		}
	}
	return max(cores/rivals, 1), memory / neighbours
}

func overlap(a, b unix.CPUSet) bool {
	for i := range a {
		if a[i]&b[i] != 0 {
			return true
		}
	}
	return a == b // neither is known
}

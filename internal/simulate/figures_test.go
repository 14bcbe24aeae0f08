//go:build unix

package simulate_test

import (
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/sccheck/sccheck/internal/simulate"
)

// cpu is the processor time that the process has used, which a busy machine does not inflate.
func cpu(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measure simulates each job with the default settings, and reports the figures of the manual.
func measure(b *testing.B, jobs []solved, seed uint64) {
	defer debug.SetGCPercent(debug.SetGCPercent(300)) // as the command does
	var s score
	var seconds []float64
	for _, k := range jobs {
		before := cpu(b)
		r := run(b, k.job, simulate.Options{Seed: seed})
		seconds = append(seconds, (cpu(b) - before).Seconds())
		s.add(b, k, r)
	}
	for prefix, c := range map[string]tally{"": s.all, "deep-": s.deep} {
		b.ReportMetric(float64(c.exist), prefix+"runs")
		b.ReportMetric(c.foundShare(), prefix+"found-%")
		b.ReportMetric(c.nearShare(), prefix+"near-%")
	}
	slices.Sort(seconds)
	b.ReportMetric(seconds[len(seconds)/2], "median-cpu-s")
	b.ReportMetric(seconds[len(seconds)-1], "max-cpu-s")
	b.ReportMetric(0, "ns/op")
}

func overSeeds(b *testing.B, jobs []solved) {
	for seed := uint64(1); seed <= 3; seed++ {
		b.Run(fmt.Sprint("seed=", seed), func(b *testing.B) { measure(b, jobs, seed) })
	}
}

var firstJob = flag.Int("first-job", 1_000_000, "the seed of the first drawn or altered job")

func BenchmarkKnownJobs(b *testing.B)   { overSeeds(b, knownJobs(b)) }
func BenchmarkDrawnJobs(b *testing.B)   { overSeeds(b, drawnJobs(b, 100, *firstJob)) }
func BenchmarkAlteredJobs(b *testing.B) { overSeeds(b, alteredJobs(b, 100, *firstJob)) }

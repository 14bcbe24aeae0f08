package props_test

import (
	"testing"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// BenchmarkCheck is for profiling. The figures that count are those of internal/bench, beside SPIN.
func BenchmarkCheck(b *testing.B) {
	for _, name := range []string{"contract-net", "haggling", "marketplace"} {
		j := known.Load(b, "../testdata/bench/"+name+".yaml", "")
		b.Run(name+"/unreduced", func(b *testing.B) { repeat(b, j, props.Options{Workers: 1, NoReduction: true}) })
		b.Run(name+"/symmetric", func(b *testing.B) { repeat(b, j, props.Options{Workers: 1}) })
	}
}

func repeat(b *testing.B, j *job.Job, opts props.Options) {
	b.ReportAllocs()
	transitions := 0
	for b.Loop() {
		transitions += check(b, j, opts).Transitions
	}
	b.ReportMetric(float64(b.Elapsed())/float64(transitions), "ns/transition")
}

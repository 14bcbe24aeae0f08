package props_test

import (
	"testing"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// BenchmarkCheck is for profiling. The figures that count are those of internal/bench, beside SPIN and rumur.
func BenchmarkCheck(b *testing.B) {
	for _, c := range []struct {
		name   string
		larger []string
	}{
		{"contract-net", []string{"roles.bidder=5"}},
		{"haggling", nil},
		{"marketplace", nil},
		{"commit", []string{"roles.participant=6"}},
		{"ledger", []string{"define.keys=9"}},
		{"peers", []string{"roles.person=5"}},
	} {
		path := "../testdata/bench/" + c.name + ".yaml"
		b.Run(c.name+"/unreduced", func(b *testing.B) { repeat(b, known.Load(b, path, ""), props.Options{Workers: 1, NoReduction: true}) })
		b.Run(c.name+"/reduced", func(b *testing.B) { repeat(b, known.Load(b, path, "", c.larger...), props.Options{Workers: 1}) })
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

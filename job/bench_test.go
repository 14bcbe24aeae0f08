package job_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
)

// BenchmarkRead shows that reading is linear: each shape has about the same MB/s at both sizes.
func BenchmarkRead(b *testing.B) {
	shapes := map[string]func(n int) string{
		"moves":    func(n int) string { return head + "moves:\n" + numbered(n, "  m%d: {by: a, to: b, when: sent(m0)}\n") },
		"variants": func(n int) string { return base + "variants:\n" + numbered(n, "  v%d: {roles.b: 3}\n") },
		"guard":    func(n int) string { return base + "  g: {by: a, to: b, when: " + strings.Repeat("1+", 40*n) + "1}" },
		"guards": func(n int) string {
			return head + "moves:\n" + numbered(n, "  m%d: {by: a, to: b, when: "+strings.Repeat("1+", 400)+"%[1]d}\n")
		},
	}
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for _, n := range []int{100, 1000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				text := []byte(shapes[name](n))
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					f, err := job.Parse("job.yaml", text)
					if err == nil {
						_, err = f.Jobs()
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkRefuse shows the time and memory that it takes to refuse a job that is far past a limit, or is
// as large as can be and has a fault in its last variant.
func BenchmarkRefuse(b *testing.B) {
	excesses := maps.Clone(excesses)
	excesses["last variant"] = func() string {
		return base + numbered(990, "  m%d: {by: a, to: b, when: "+strings.Repeat("1+", 480)+"%[1]d}\n") +
			"variants: {u: {roles.b: 3}, v: {clocks.b: 1}, w: {moves.m0.when: 0}, x: {network.dealy: 1}}"
	}
	for _, name := range slices.Sorted(maps.Keys(excesses)) {
		b.Run(name, func(b *testing.B) {
			text := excesses[name]()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := readAll(text); err == nil {
					b.Fatal("accepted")
				}
			}
		})
	}
}

//go:build linux

// Bench compares two ranks of sccheck-mpi with one sccheck, and prints the tables of docs/mpi.md. Run it from the root
// of the repository; it needs Debian's mpich and openmpi-bin.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/sccheck/sccheck/internal/mpi/onehost"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/internal/search/clustertest"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// workload is a job of testdata/bench, with some keys replaced.
type workload struct {
	name, file string
	settings   []string
	unreduced  bool
}

var (
	workloads = []workload{
		{name: "haggling", file: "haggling.yaml"},
		{name: "larger haggling", file: "haggling.yaml", settings: []string{"moves.ask.times=4", "moves.insist.times=3"}},
		{name: "contract net", file: "contract-net.yaml", unreduced: true},
	}
	// idle has so few states that it shows what a process costs before it stores any.
	idle = workload{name: "idle", file: "haggling.yaml", settings: []string{"moves.ask.times=1", "moves.bid.times=1", "moves.insist.times=1"}}
)

func (w workload) job() (*job.Job, error) {
	file, err := job.Load("testdata/bench/" + w.file)
	if err != nil {
		return nil, err
	}
	return file.Job("", w.settings...)
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 3, "how often to run each search; the least time and the most memory count")
	flag.Parse()
	dir, err := onehost.TempDir()
	if err != nil {
		log.Fatal(err)
	}
	err = bench{dir, max(*rounds, 1)}.all()
	os.RemoveAll(dir)
	if err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	dir    string
	rounds int
}

func (b bench) all() error {
	build := exec.Command("go", "build", "-o", b.dir, "./cmd/sccheck", "./cmd/sccheck-mpi")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	fixed, err := b.measureAll(idle)
	if err != nil {
		return err
	}
	fmt.Println("| job | run by | search, s | whole run, s | CPU, s | MB each | without MPI's part | growth |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|")
	for i, m := range fixed {
		fmt.Printf("| %s | %s | | %.2f | %.2f | %.0f | | |\n", first(i, "tiny haggling"), m.runner, m.wall, m.cpu, m.bytes/1e6)
	}
	var alone []measure
	for _, w := range workloads {
		all, err := b.measureAll(w)
		if err != nil {
			return err
		}
		for i, m := range all {
			fmt.Printf("| %s | %s | %.2f | %.2f | %.2f | %.0f | %.0f%% | %.0f%% |\n", first(i, w.name), m.runner,
				m.Seconds, m.wall, m.cpu, m.bytes/1e6,
				100*(m.bytes-fixed[i].bytes+fixed[0].bytes)/all[0].bytes, 100*(m.bytes-fixed[i].bytes)/(all[0].bytes-fixed[0].bytes))
		}
		alone = append(alone, all[0])
	}
	// These searches come last because a child's peak memory starts at its parent's.
	fmt.Println("\n| job | states | steps from each | bytes stored for each | bytes sent for each, 2 ranks | 8 ranks | states for each CPU second |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for i, w := range workloads {
		m, cells := alone[i], []string{}
		states := float64(m.States)
		for _, ranks := range []int{2, 8} {
			sent, err := traffic(w, ranks)
			if err != nil {
				return err
			}
			cells = append(cells, fmt.Sprintf("%.0f", float64(sent)/states))
		}
		fmt.Printf("| %s | %d | %.1f | %.0f | %s | %.0f |\n", w.name, m.States, float64(m.Transitions)/states,
			(m.bytes-fixed[0].bytes)/states, strings.Join(cells, " | "), states/m.cpu)
	}
	return nil
}

func first(row int, label string) string {
	if row > 0 {
		return ""
	}
	return label
}

// traffic counts the bytes that ranks send each other. It does not depend on the transport, so goroutines stand in.
func traffic(w workload, ranks int) (total int, err error) {
	j, err := w.job()
	if err != nil {
		return 0, err
	}
	sent := make([]int, ranks)
	clustertest.Run(ranks, func(r *clustertest.Rank) {
		_, failure := props.Check(search.WithCluster(context.Background(), r), j, props.Options{Workers: 1, NoReduction: w.unreduced})
		if sent[r.Rank()] = r.Sent; r.Rank() == 0 {
			err = failure
		}
	})
	for _, n := range sent {
		total += n
	}
	return total, err
}

//go:build unix

// Bench times sccheck beside SPIN on the jobs of testdata/bench, checks that their verdicts agree, and prints the
// tables of docs/performance.md. Run it from the root of the repository; it needs spin and gcc.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 5, "how often to run each search; the fastest counts")
	bidders := flag.Int("bidders", 0, "also time the contract net with up to this many bidders")
	flag.Parse()
	scratch, err := os.MkdirTemp("", "sccheck-bench")
	if err != nil {
		log.Fatal(err)
	}
	err = bench{scratch, max(*rounds, 1)}.all(*bidders)
	os.RemoveAll(scratch)
	if err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	scratch string
	rounds  int
}

func (b bench) all(bidders int) error {
	models, _ := filepath.Glob("testdata/bench/*.pml")
	if len(models) == 0 {
		return fmt.Errorf("no models in testdata/bench: run this from the root of the repository")
	}
	if _, err := run(".", "go", "build", "-o", b.scratch, "./cmd/sccheck"); err != nil {
		return err
	}
	fmt.Println("| job | checker | states | seconds | MB | speed ÷ SPIN's | memory ÷ SPIN's |\n|---|---|--:|--:|--:|--:|--:|")
	for _, model := range models {
		if err := b.compare(strings.TrimSuffix(model, ".pml")); err != nil {
			return err
		}
	}
	if bidders > 0 {
		fmt.Println("\n| bidders | states | seconds | MB |\n|--:|--:|--:|--:|")
	}
	for n := 3; n <= bidders; n++ {
		r, err := b.sccheck("testdata/bench/contract-net.yaml", fmt.Sprint("--set=roles.bidder=", n))
		if err != nil {
			return err
		}
		fmt.Printf("| %d | %s |\n", n, r)
	}
	return nil
}

// compare takes the checkers in turn in each round, so that a slow spell of the machine hits all alike.
func (b bench) compare(stem string) error {
	if err := b.compileSpin(stem); err != nil {
		return err
	}
	modes := []string{"--reduce none --workers 1", "--reduce none", "--workers 1", ""}
	var spin measure
	ours := make([]measure, len(modes))
	for range b.rounds {
		m, err := b.spin()
		if err != nil {
			return fmt.Errorf("%s: %w", stem, err)
		}
		spin.keepFaster(m)
		for i, flags := range modes {
			if m, err = b.sccheck(stem+".yaml", strings.Fields(flags)...); err != nil {
				return err
			}
			if m.shown != spin.shown {
				return fmt.Errorf("%s %s: sccheck has runs for [%s], and SPIN for [%s]", stem, flags, m.shown, spin.shown)
			}
			ours[i].keepFaster(m)
		}
	}
	fmt.Printf("| %s | SPIN | %s | | |\n", filepath.Base(stem), spin)
	for i, m := range ours {
		fmt.Printf("| | `%s` | %s | %.1f | %.2f |\n",
			strings.TrimSpace("check "+modes[i]), m, spin.seconds/m.seconds, m.megabytes/spin.megabytes)
	}
	return nil
}

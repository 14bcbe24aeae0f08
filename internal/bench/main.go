//go:build unix

// Bench times sccheck beside SPIN and rumur on the jobs of testdata/bench, checks that their verdicts agree, and prints
// the tables of docs/performance.md. Run it from the root of the repository; it needs spin, rumur and gcc.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const jobFolder = "testdata/bench/"

// race is one job beside one peer.
type race struct {
	job, set string
	peer     peer
	modes    []string // flags of `check`
}

// The modes. The first is like for like with SPIN, and the second with rumur.
const (
	unreduced = "--reduce none --workers 1"
	byDefault = ""
)

var races = []race{
	{"contract-net", "", translatedSpin{}, []string{unreduced, byDefault}},
	{"haggling", "", translatedSpin{}, []string{unreduced, byDefault}},
	{"marketplace", "", translatedSpin{}, []string{unreduced, byDefault}},
	{"commit", "roles.participant=4", tunedSpin{size: 4, tableBits: 22}, []string{unreduced}},
	{"commit", "roles.participant=6", rumur{size: 6}, []string{byDefault}},
	{"ledger", "define.keys=5", tunedSpin{size: 5, tableBits: 22}, []string{unreduced}},
	{"ledger", "define.keys=9", rumur{size: 9}, []string{byDefault}},
	{"peers", "roles.person=4", tunedSpin{size: 4, tableBits: 23}, []string{unreduced}},
	{"peers", "roles.person=5", rumur{size: 5}, []string{byDefault}},
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 5, "how often to run each search; the fastest counts")
	bidders := flag.Int("bidders", 0, "also time the contract net with up to this many bidders")
	only := flag.String("only", "", "race only these jobs, with commas between")
	other := flag.String("other", "", "also race this sccheck binary, on the contract net with six bidders")
	flag.Parse()
	if *other != "" {
		const job, set = "contract-net", "roles.bidder=6"
		races = append(races, race{job, set, release{*other, job, set}, []string{byDefault}})
	}
	if *only != "" {
		races = slices.DeleteFunc(races, func(r race) bool { return !slices.Contains(strings.Split(*only, ","), r.job) })
	}
	scratch, err := os.MkdirTemp("", "sccheck-bench")
	if err != nil {
		log.Fatal(err)
	}
	err = bench{scratch, filepath.Join(scratch, "sccheck"), max(*rounds, 1)}.all(*bidders)
	os.RemoveAll(scratch)
	if err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	scratch, sccheck string
	rounds           int
}

func (b bench) all(bidders int) error {
	if _, err := os.Stat(jobFolder); err != nil {
		return fmt.Errorf("run this from the root of the repository: %w", err)
	}
	if _, err := run(".", "go", "build", "-o", b.sccheck, "./cmd/sccheck"); err != nil {
		return err
	}
	fmt.Println("| job | checker | states | seconds | MB | speed ÷ peer's | memory ÷ peer's |\n|---|---|--:|--:|--:|--:|--:|")
	for _, r := range races {
		if err := b.race(r); err != nil {
			return fmt.Errorf("%s beside %s: %w", r.job, r.peer, err)
		}
	}
	if bidders > 0 {
		fmt.Println("\n| bidders | states | seconds | MB |\n|--:|--:|--:|--:|")
	}
	for n := 3; n <= bidders; n++ {
		m, err := check(b.sccheck, "contract-net", fmt.Sprint("--set=roles.bidder=", n))
		if err != nil {
			return err
		}
		fmt.Printf("| %d | %s |\n", n, m)
	}
	return nil
}

// race takes the checkers in turn in each round, so that a slow spell of the machine hits all alike.
func (b bench) race(r race) error {
	if err := r.peer.build(b.scratch, r.job); err != nil {
		return err
	}
	title, set := r.job, []string(nil)
	if r.set != "" {
		title, set = r.job+", `"+r.set+"`", []string{"--set", r.set}
	}
	var theirs measure
	ours := make([]measure, len(r.modes))
	for range b.rounds {
		m, err := r.peer.search(b.scratch)
		if err != nil {
			return err
		}
		theirs.keepFaster(m)
		for i, flags := range r.modes {
			m, err := check(b.sccheck, r.job, append(strings.Fields(flags), set...)...)
			if err != nil {
				return err
			}
			if !r.peer.agrees(theirs, m) {
				return fmt.Errorf("the verdicts differ:\n%s\n%s", m.output, theirs.output)
			}
			ours[i].keepFaster(m)
		}
	}
	fmt.Printf("| %s | %s | %s | | |\n", title, r.peer, theirs)
	for i, m := range ours {
		fmt.Printf("| | `%s` | %s | %.1f | %.2f |\n",
			strings.TrimSpace("check "+r.modes[i]), m, theirs.seconds/m.seconds, m.megabytes/theirs.megabytes)
	}
	return nil
}

//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// peer is another checker with a model of a job. Only its search is timed, not the building of its verifier.
type peer interface {
	fmt.Stringer
	build(dir, job string) error
	search(dir string) (measure, error)
	agrees(theirs, ours measure) bool
}

// translatedSpin runs a model that was generated from the job, and names each property that a run shows.
type translatedSpin struct{}

func (translatedSpin) String() string { return "SPIN" }

func (translatedSpin) build(dir, job string) error {
	return buildSpin(dir, job+".pml", "-DNOFAIR -DNOCOMP -DVECTORSZ=4096")
}

var spinFound = regexp.MustCompile(`(?m)^FOUND (\w+)`)

func (translatedSpin) search(dir string) (measure, error) {
	m, err := verify(dir, "-n", "-w24", "-m20000")
	var shown []string
	for _, match := range spinFound.FindAllStringSubmatch(m.output, -1) {
		shown = append(shown, match[1])
	}
	m.shown = sorted(shown)
	return m, err
}

func (translatedSpin) agrees(theirs, ours measure) bool {
	return theirs.holds && theirs.shown == ours.shown
}

// tunedSpin runs a model that was written for speed, in which each property is an assertion.
type tunedSpin struct {
	size      int
	tableBits int // enough for twice its states
}

func (tunedSpin) String() string { return "SPIN, tuned" }

func (s tunedSpin) build(dir, job string) error {
	return buildSpin(dir, "peers/"+job+".pml", "-DMEMLIM=8000", fmt.Sprint("-DSIZE=", s.size), "-DSLOTS=5")
}

func (s tunedSpin) search(dir string) (measure, error) {
	return verify(dir, "-n", fmt.Sprint("-w", s.tableBits))
}

func (tunedSpin) agrees(theirs, ours measure) bool { return theirs.holds == ours.holds }

func buildSpin(dir, model, compilerFlags string, defines ...string) error {
	path, err := filepath.Abs(jobFolder + model)
	if err != nil {
		return err
	}
	if _, err := run(dir, append(append([]string{"spin"}, defines...), "-a", path)...); err != nil {
		return err
	}
	return runLines(dir, "gcc -w -O2 -DSAFETY -DNOBOUNDCHECK -DNOREDUCE "+compilerFlags+" -o verifier pan.c")
}

// rumur runs a model that was written for speed, on two threads and with symmetry.
type rumur struct{ size int }

func (rumur) String() string { return "rumur, tuned" }

var rumurSize = regexp.MustCompile(`SIZE: \d+`)

func (r rumur) build(dir, job string) error {
	model, err := os.ReadFile(jobFolder + "peers/" + job + ".m")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "model.m"), rumurSize.ReplaceAll(model, fmt.Append(nil, "SIZE: ", r.size)), 0o644); err != nil {
		return err
	}
	// Inlining its accessors of bit fields makes the search up to twice as fast.
	const inline = "--param=max-inline-insns-auto=1000 --param=max-inline-insns-single=1000 " +
		"--param=inline-unit-growth=1000 --param=large-function-growth=1000"
	return runLines(dir,
		"rumur --quiet --threads 2 --symmetry-reduction heuristic --scalarset-schedules off "+
			"--counterexample-trace off --deadlock-detection off --output verifier.c model.m",
		"gcc -w -std=c11 -O3 -march=native -fwhole-program "+inline+" -o verifier verifier.c -lpthread -latomic")
}

func (rumur) search(dir string) (measure, error) { return verify(dir) }

func (rumur) agrees(theirs, ours measure) bool { return theirs.holds == ours.holds }

// release is the binary of another version of sccheck, with default options.
type release struct{ binary, job, set string }

func (release) String() string { return "the other sccheck" }

func (release) build(string, string) error { return nil }

func (r release) search(string) (measure, error) { return check(r.binary, r.job, "--set", r.set) }

func (release) agrees(theirs, ours measure) bool { return theirs.shown == ours.shown }

func runLines(dir string, lines ...string) error {
	for _, line := range lines {
		if _, err := run(dir, strings.Fields(line)...); err != nil {
			return err
		}
	}
	return nil
}

var (
	stateCount = regexp.MustCompile(`(\S+) states, (stored|\d+ rules fired)`)
	incomplete = regexp.MustCompile(`GAVE_UP|Search not completed|depth too small|out of memory|MEMLIM bound`)
	noError    = regexp.MustCompile(`errors: 0\b|No error found`)
)

// verify runs a verifier of SPIN's or of rumur's.
func verify(dir string, flags ...string) (measure, error) {
	m, err := run(dir, append([]string{"./verifier"}, flags...)...)
	if err != nil {
		return m, err
	}
	count := stateCount.FindStringSubmatch(m.output)
	if count == nil || incomplete.MatchString(m.output) {
		return m, fmt.Errorf("the search did not finish:\n%s", m.output)
	}
	states, err := strconv.ParseFloat(count[1], 64)
	m.states, m.holds = int(states), noError.MatchString(m.output)
	return m, err
}

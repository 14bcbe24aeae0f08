//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// measure is one run of a program.
type measure struct {
	output             string
	seconds, megabytes float64
	states             int
	shown              string // the properties that some run shows, sorted
}

func (m measure) String() string {
	return fmt.Sprintf("%d | %.3f | %.0f", m.states, m.seconds, m.megabytes)
}

func run(dir string, command ...string) (measure, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	start := time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil {
		return measure{}, fmt.Errorf("%s: %w\n%s", command[0], err, output)
	}
	m := measure{output: string(output), seconds: time.Since(start).Seconds()}
	if m.megabytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6; runtime.GOOS != "darwin" {
		m.megabytes *= 1024
	}
	return m, nil
}

func (b bench) fastest(dir string, command ...string) (best measure, err error) {
	for round := range b.rounds {
		m, err := run(dir, command...)
		if err != nil {
			return m, err
		}
		if round == 0 || m.seconds < best.seconds {
			best = m
		}
	}
	return best, nil
}

// sccheck times the whole process.
func (b bench) sccheck(job string, flags ...string) (measure, error) {
	m, err := b.fastest(".", append([]string{filepath.Join(b.scratch, "sccheck"), "check", "--json", job}, flags...)...)
	if err != nil {
		return m, err
	}
	var line struct {
		States     int
		Properties []struct {
			Name  string
			Steps *int
		}
	}
	if err := json.Unmarshal([]byte(m.output), &line); err != nil {
		return m, err
	}
	var shown []string
	for _, p := range line.Properties {
		if p.Steps != nil {
			shown = append(shown, p.Name)
		}
	}
	m.states, m.shown = line.States, sorted(shown)
	return m, nil
}

var (
	spinFound      = regexp.MustCompile(`(?m)^FOUND (\w+)`)
	spinComplete   = regexp.MustCompile(`errors: 0\s+(\S+) states, stored`)
	spinIncomplete = regexp.MustCompile(`GAVE_UP|Search not completed|depth too small|out of memory`)
)

// spin times the search alone, without generating and compiling it.
func (b bench) spin(stem string) (measure, error) {
	model, err := filepath.Abs(stem + ".pml")
	if err != nil {
		return measure{}, err
	}
	const compile = "gcc -w -O2 -DSAFETY -DNOFAIR -DNOBOUNDCHECK -DNOREDUCE -DNOCOMP -DVECTORSZ=4096 -o pan pan.c"
	for _, command := range [][]string{{"spin", "-a", model}, strings.Fields(compile)} {
		if _, err := run(b.scratch, command...); err != nil {
			return measure{}, err
		}
	}
	m, err := b.fastest(b.scratch, "./pan", "-n", "-w24", "-m20000")
	if err != nil {
		return m, err
	}
	stored := spinComplete.FindStringSubmatch(m.output)
	if stored == nil || spinIncomplete.MatchString(m.output) {
		return m, fmt.Errorf("SPIN did not finish %s:\n%s", model, m.output)
	}
	states, err := strconv.ParseFloat(stored[1], 64)
	var shown []string
	for _, match := range spinFound.FindAllStringSubmatch(m.output, -1) {
		shown = append(shown, match[1])
	}
	m.states, m.shown = int(states), sorted(shown)
	return m, err
}

func sorted(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), " ") }

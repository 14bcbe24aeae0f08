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

func (m *measure) keepFaster(other measure) {
	if m.seconds == 0 || other.seconds < m.seconds {
		*m = other
	}
}

// sccheck times the whole process.
func (b bench) sccheck(job string, flags ...string) (measure, error) {
	m, err := run(".", append([]string{filepath.Join(b.scratch, "sccheck"), "check", "--json", job}, flags...)...)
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

func (b bench) compileSpin(stem string) error {
	model, err := filepath.Abs(stem + ".pml")
	if err != nil {
		return err
	}
	const compile = "gcc -w -O2 -DSAFETY -DNOFAIR -DNOBOUNDCHECK -DNOREDUCE -DNOCOMP -DVECTORSZ=4096 -o pan pan.c"
	for _, command := range [][]string{{"spin", "-a", model}, strings.Fields(compile)} {
		if _, err := run(b.scratch, command...); err != nil {
			return err
		}
	}
	return nil
}

// spin times the search alone, of the model that was compiled last.
func (b bench) spin() (measure, error) {
	m, err := run(b.scratch, "./pan", "-n", "-w24", "-m20000")
	if err != nil {
		return m, err
	}
	stored := spinComplete.FindStringSubmatch(m.output)
	if stored == nil || spinIncomplete.MatchString(m.output) {
		return m, fmt.Errorf("SPIN did not finish:\n%s", m.output)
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

//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// measure is one run of a program.
type measure struct {
	output             string
	seconds, megabytes float64
	states             int
	holds              bool   // every property does
	shown              string // the properties that some run shows, sorted, if the checker names them
}

func (m measure) String() string {
	return fmt.Sprintf("%d | %.3f | %.0f", m.states, m.seconds, m.megabytes)
}

func run(dir string, command ...string) (measure, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GLIBC_TUNABLES=glibc.malloc.hugetlb=1") // huge pages speed up the verifiers in C
	start := time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil {
		return measure{}, fmt.Errorf("%s: %w\n%s", command[0], err, output)
	}
	m := measure{output: string(output), seconds: time.Since(start).Seconds()}
	m.megabytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS != "darwin" {
		m.megabytes *= 1024
	}
	return m, nil
}

func (m *measure) keepFaster(other measure) {
	if m.seconds == 0 || other.seconds < m.seconds {
		*m = other
	}
}

// check times the whole process of an sccheck binary.
func check(binary, job string, flags ...string) (measure, error) {
	m, err := run(".", append([]string{binary, "check", "--json", jobFolder + job + ".yaml"}, flags...)...)
	if err != nil {
		return m, err
	}
	var line struct {
		States     int
		Properties []struct {
			Name, Verdict string
			Steps         *int
		}
	}
	if err := json.Unmarshal([]byte(m.output), &line); err != nil {
		return m, err
	}
	var shown []string
	m.holds = true
	for _, p := range line.Properties {
		m.holds = m.holds && p.Verdict == "holds"
		if p.Steps != nil {
			shown = append(shown, p.Name)
		}
	}
	m.states, m.shown = line.States, sorted(shown)
	return m, nil
}

func sorted(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), " ") }

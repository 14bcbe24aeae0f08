//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/sccheck/sccheck/internal/mpi/onehost"
)

// measure is a line of --json, with what the run cost.
type measure struct {
	States, Transitions int
	Seconds             float64
	Properties          []struct{ Verdict string }

	runner string
	wall   float64 // with the launcher
	cpu    float64 // of all processes
	bytes  float64 // resident at the peak, in the largest process
}

// measureAll runs a job in one process, and then on two ranks of each MPI. Every process has one worker.
func (b bench) measureAll(w workload) ([]measure, error) {
	j, err := w.job()
	if err != nil {
		return nil, err
	}
	text, err := j.MarshalJSON()
	if err == nil {
		err = os.WriteFile(filepath.Join(b.dir, "job.yaml"), text, 0o644)
	}
	if err != nil {
		return nil, err
	}
	args := []string{"check", "job.yaml", "--json", "--workers=1", "--max-memory=1GiB"}
	if w.unreduced {
		args = append(args, "--reduce=none")
	}
	alone, err := b.measure("one `sccheck`", func(ctx context.Context) *exec.Cmd {
		return onehost.Alone(ctx, b.dir, append([]string{"./sccheck"}, args...)...)
	})
	if err != nil {
		return nil, err
	}
	all := []measure{alone}
	for _, mpi := range onehost.Both {
		m, err := b.measure("2 ranks, "+mpi.Name, func(ctx context.Context) *exec.Cmd {
			return mpi.Command(ctx, b.dir, 2, append([]string{"./sccheck-mpi"}, args...)...)
		})
		if err != nil {
			return nil, err
		}
		if m.States != alone.States || !slices.Equal(m.Properties, alone.Properties) {
			return nil, fmt.Errorf("%s: sccheck found %+v, and sccheck-mpi %+v", w.name, alone, m)
		}
		all = append(all, m)
	}
	return all, nil
}

func (b bench) measure(runner string, command func(context.Context) *exec.Cmd) (measure, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(b.rounds)*3*time.Minute)
	defer cancel()
	m := measure{runner: runner, wall: math.Inf(1), cpu: math.Inf(1), Seconds: math.Inf(1)}
	for range b.rounds {
		cmd, start, fastest := command(ctx), time.Now(), m.Seconds
		cmd.Stderr = os.Stderr
		output, err := cmd.Output()
		if err == nil {
			err = json.Unmarshal(output, &m)
		}
		if err != nil {
			return m, fmt.Errorf("%s: %w\n%s", runner, err, output)
		}
		m.Seconds, m.wall = min(m.Seconds, fastest), min(m.wall, time.Since(start).Seconds())
		m.cpu = min(m.cpu, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
		m.bytes = max(m.bytes, 1024*float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
	}
	return m, nil
}

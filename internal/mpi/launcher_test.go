//go:build linux

package mpi

import (
	"strings"
	"testing"
)

func TestLauncherIsToldByItsVariables(t *testing.T) {
	for _, c := range []struct {
		env, families string
		ranks         int
		advice        string // when the library sees one rank
	}{
		{"", "MPICH, Open MPI", 0, ""},
		{"SLURM_NTASKS=8", "MPICH, Open MPI", 0, ""}, // a batch script that runs the program directly
		{"OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0", "Open MPI", 1, ""},
		{"OMPI_COMM_WORLD_SIZE=2 PMIX_RANK=0 SLURM_STEP_NUM_TASKS=4", "Open MPI", 2, "mpiexec of that MPI"},
		{"PMI_SIZE=6 MPI_LOCALNRANKS=3 SLURM_STEP_NUM_TASKS=8", "MPICH", 6, "mpiexec of that MPI"},
		{"PMI_PORT=localhost:1 MPI_LOCALNRANKS=3", "MPICH", 3, "mpiexec of that MPI"},
		{"PMI_SIZE=4 SLURM_STEP_NUM_TASKS=4", "MPICH, Open MPI", 4, "--mpi=pmix"},
		{"PMIX_RANK=0 SLURM_STEP_NUM_TASKS=4", "Open MPI, MPICH", 4, "--mpi=pmi2"},
		{"SLURM_STEP_NUM_TASKS=4", "MPICH, Open MPI", 4, "srun started 4 ranks"},
		{"PMIX_RANK=2", "Open MPI, MPICH", 3, "each would search on its own"},
	} {
		env := map[string]string{}
		for _, setting := range strings.Fields(c.env) {
			name, value, _ := strings.Cut(setting, "=")
			env[name] = value
		}
		l := launcherOf(func(name string) string { return env[name] })
		var names []string
		for _, f := range l.families {
			names = append(names, f.name)
		}
		if got := strings.Join(names, ", "); got != c.families || l.ranks != c.ranks {
			t.Errorf("%q: got %d ranks of %s, want %d of %s", c.env, l.ranks, got, c.ranks, c.families)
		}
		if err := l.confirm("library", 1); (err == nil) != (c.advice == "") || err != nil && !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%q: got %v, want %q", c.env, err, c.advice)
		}
		if err := l.confirm("library", max(c.ranks, 1)); err != nil {
			t.Errorf("%q: %v", c.env, err)
		}
	}
}

func TestRanksShareTheirMachine(t *testing.T) {
	on := func(host string, cpus ...int) seat {
		s := seat{Host: host}
		for _, cpu := range cpus {
			s.CPUs.Set(cpu)
		}
		return s
	}
	for name, c := range map[string]struct {
		all              []seat
		cores, wantCores int
		wantMemory       uint64
	}{
		"a machine each":        {[]seat{on("a", 0, 1), on("b", 0, 1)}, 2, 2, 60},
		"unpinned":              {[]seat{on("a", 0, 1, 2, 3), on("a", 0, 1, 2, 3), on("b", 0)}, 4, 2, 30},
		"pinned apart":          {[]seat{on("a", 0, 1), on("a", 2, 3), on("a", 64, 65)}, 2, 2, 20},
		"two to a socket":       {[]seat{on("a", 0, 1), on("a", 2, 3), on("a", 0, 1), on("a", 2, 3)}, 2, 1, 15},
		"more ranks than cores": {[]seat{on("a", 0, 1), on("a", 0, 1), on("a", 0, 1)}, 2, 1, 20},
		"nothing known":         {[]seat{{}, {}}, 8, 4, 30},
	} {
		if cores, memory := divide(c.all, 0, c.cores, 60); cores != c.wantCores || memory != c.wantMemory {
			t.Errorf("%s: got %d cores and %d bytes, want %d and %d", name, cores, memory, c.wantCores, c.wantMemory)
		}
	}
}

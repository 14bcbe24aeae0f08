//go:build linux

package mpi

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// family is the MPIs that have one binary interface.
type family struct {
	name, debian string
	libraries    []string
}

var (
	// Intel MPI, MVAPICH and Cray MPICH have the interface of MPICH, under the first of these names.
	mpich   = family{"MPICH", "mpich", []string{"libmpi.so.12", "libmpich.so.12"}}
	openMPI = family{"Open MPI", "openmpi-bin", []string{"libmpi.so.40"}}
)

// launcher is what the environment tells of the program that started this one.
type launcher struct {
	name     string
	ranks    int      // it started at least this many
	families []family // those that may be able to talk to it, the likeliest first
}

const hydra = "MPICH's mpiexec"

func launcherOf(getenv func(string) string) launcher {
	count := func(names ...string) (most int) {
		for _, name := range names {
			n, _ := strconv.Atoi(getenv(name))
			most = max(most, n)
		}
		return most
	}
	// An mpiexec comes first: inside an allocation, Slurm's variables describe the step that started its daemons.
	if n := count("OMPI_COMM_WORLD_SIZE"); n > 0 {
		return launcher{"Open MPI's mpiexec", n, []family{openMPI}}
	}
	if count("MPI_LOCALNRANKS") > 0 {
		return launcher{hydra, count("MPI_LOCALNRANKS", "PMI_SIZE"), []family{mpich}}
	}
	l := launcher{"the launcher", count("PMI_SIZE", "SLURM_STEP_NUM_TASKS"), []family{mpich, openMPI}}
	if count("SLURM_STEP_NUM_TASKS") > 0 {
		l.name = "srun"
	}
	if getenv("PMIX_RANK") != "" {
		l.ranks, l.families = max(l.ranks, count("PMIX_RANK")+1), []family{openMPI, mpich}
	}
	return l
}

// Launched reports whether a known launcher started this process.
func Launched() bool { return launcherOf(os.Getenv).ranks > 0 }

// libraries lists what to try to load. An MPI outside the system's folders has its library beside the launcher, or
// the launcher's daemon, that is this process's parent.
func (l launcher) libraries() []string {
	var beside, anywhere []string
	for _, f := range l.families {
		anywhere = append(anywhere, f.libraries...)
	}
	parent, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", os.Getppid()))
	if bin := filepath.Dir(parent); err == nil && len(l.families) == 1 && bin != "/usr/bin" {
		for _, name := range anywhere {
			file := filepath.Join(bin, "..", "lib", name)
			if _, err := os.Stat(file); err == nil {
				beside = append(beside, file)
			}
		}
	}
	return append(beside, anywhere...)
}

func (l launcher) missing(cause error) error {
	what := fmt.Sprintf("%s or %s (on Debian and Ubuntu: apt install %s)", mpich.name, openMPI.name, mpich.debian)
	if f := l.families[0]; len(l.families) == 1 {
		what = fmt.Sprintf("%s, whose mpiexec started this (on Debian and Ubuntu: apt install %s)", f.name, f.debian)
	}
	return fmt.Errorf("cannot load an MPI library:\n%w\ninstall %s, or put the folder of its library in LD_LIBRARY_PATH, as `module load` does", cause, what)
}

// confirm refuses a library that could not talk to the launcher, since each process would then search alone.
func (l launcher) confirm(library string, ranks int) error {
	if ranks >= l.ranks {
		return nil
	}
	advice := "start it with the mpiexec of that MPI, or put the folder of the launcher's own library first in LD_LIBRARY_PATH"
	if l.name == "srun" {
		advice = "give srun --mpi=pmix for Open MPI or --mpi=pmi2 for MPICH, or use mpiexec"
	}
	return fmt.Errorf("%s started %d ranks, but %s sees %d, so each would search on its own\n%s", l.name, l.ranks, library, ranks, advice)
}

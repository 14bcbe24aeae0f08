//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/cli"
	"github.com/sccheck/sccheck/internal/mpi/onehost"
	"github.com/sccheck/sccheck/internal/testenv"
)

var times = regexp.MustCompile(`"seconds":[^,]+|in [0-9.,]+ s\.`)

// plain is what sccheck itself does, in a folder of its own.
func plain(t *testing.T, stdin string, args ...string) (outcome, string) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("COLUMNS", "")
	var out, errOut strings.Builder
	status := cli.Main(t.Context(), args, strings.NewReader(stdin), &out, &errOut)
	return outcome{status, out.String(), errOut.String()}, dir
}

// same leaves standard error aside, where Open MPI remarks on every exit code but 0.
func same(t *testing.T, want, got outcome) {
	t.Helper()
	if diff := cmp.Diff(times.ReplaceAllString(want.out, ""), times.ReplaceAllString(got.out, "")); diff != "" {
		t.Errorf("(-sccheck +sccheck-mpi):\n%s", diff)
	}
	if got.status != want.status || !strings.Contains(got.errOut, want.errOut) || got.status == cli.OK && got.errOut != "" {
		t.Errorf("got exit code %d and %q, want %d and %q", got.status, got.errOut, want.status, want.errOut)
	}
}

func savedRuns(t *testing.T, dir string) map[string]string {
	runs := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".json" {
			var text []byte
			text, err = os.ReadFile(path)
			runs[strings.TrimPrefix(path, dir)] = string(text)
		}
		return err
	})
	if err != nil || len(runs) == 0 {
		t.Fatalf("no saved runs in %s: %v", dir, err)
	}
	return runs
}

func TestExamplesGiveWhatSccheckGives(t *testing.T) {
	args := append([]string{"check", "--json", "--out", "out"}, examples.Names()...)
	want, dir := plain(t, "", args...)
	wantRuns := savedRuns(t, dir)
	underBoth(t, func(t *testing.T, mpi onehost.MPI) {
		for ranks := 1; ranks <= 3; ranks++ {
			t.Run(strconv.Itoa(ranks), func(t *testing.T) {
				cmd := launch(t, mpi, ranks, args...)
				same(t, want, finish(t, cmd))
				if diff := cmp.Diff(wantRuns, savedRuns(t, cmd.Dir)); diff != "" {
					t.Errorf("saved runs (-sccheck +sccheck-mpi):\n%s", diff)
				}
			})
		}
	})
}

func TestTextAndExitCodesAreThoseOfSccheck(t *testing.T) {
	stdin, _ := examples.Source("contract-net")
	//exhaustive:ignore
	commands := map[cli.Status][]string{
		cli.Unexpected: {"check", "-", "--set", "expect={}", "--set", "roles.bidder=any", "--reduce", "none", "--workers", "2"},
		cli.BadInput:   {"check", "missing.yaml", "-", "--variant", "punctual"},
	}
	for status, args := range commands {
		want, _ := plain(t, string(stdin), args...)
		if want.status != status {
			t.Fatalf("sccheck gave %+v", want)
		}
		underBoth(t, func(t *testing.T, mpi onehost.MPI) {
			cmd := launch(t, mpi, 2, args...)
			cmd.Stdin = strings.NewReader(string(stdin))
			same(t, want, finish(t, cmd))
		})
	}
}

// bigNet has millions of states.
func bigNet(bidders int, flags ...string) []string {
	return append([]string{
		"check", "contract-net", "--variant", "punctual", "--set", fmt.Sprint("roles.bidder=", bidders), "--reduce", "none", "--json",
	}, flags...)
}

func TestALimitLeavesVerdictsUnknown(t *testing.T) {
	underBoth(t, func(t *testing.T, mpi onehost.MPI) {
		for _, limit := range []string{"--max-states=2000", "--timeout=30ms"} {
			o := finish(t, launch(t, mpi, 3, bigNet(6, limit, "--max-memory=200MiB")...))
			l := o.line(t)
			if o.status != cli.Undecided || l.Complete || l.Properties[0].Verdict != "unknown" || strings.Contains(o.out, "on memory") {
				t.Errorf("%s gave %+v", limit, o)
			}
		}
	})
}

func TestThreeRanksHoldWhatOneCannot(t *testing.T) {
	testenv.Need(t, onehost.MPICH.Launcher)
	const states = 2_268_177
	// The limit is the first in which one rank has room for half the job, whatever a state costs today.
	var limit string
	for mib, reached := 16, 0; reached < states/2; mib += 8 {
		limit = fmt.Sprintf("--max-memory=%dMiB", mib)
		o := finish(t, launch(t, onehost.MPICH, 1, bigNet(4, limit, "--workers=1")...))
		if reached = o.line(t).States; o.status != cli.Undecided {
			t.Fatalf("one rank with %s gave %+v", limit, o)
		}
	}
	if o := finish(t, launch(t, onehost.MPICH, 3, bigNet(4, limit, "--workers=1")...)); o.status != cli.OK || !o.line(t).Complete {
		t.Errorf("three ranks with %s gave %+v", limit, o)
	}
}

const launcher = -1

// signalRank signals the launcher or one of three ranks in a long search, and gives what was printed from then on.
func signalRank(t *testing.T, mpi onehost.MPI, rank int, signal syscall.Signal) outcome {
	ctx, dir := scratch(t)
	source, _ := examples.Source("contract-net")
	if err := os.WriteFile(filepath.Join(dir, "big.yaml"), []byte(strings.Replace(string(source), "bidder: 3", "bidder: 8", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	cmd := mpi.Command(ctx, dir, 3, "sh", "-c", `echo $$ > "pid$PMI_RANK$OMPI_COMM_WORLD_RANK"; exec "$@"`, "sh",
		program, "check", "contract-net", "big.yaml", "--variant=punctual", "--reduce=none", "--json", "--max-memory=300MiB")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer cmd.Wait()
	out := bufio.NewReader(pipe)
	if _, err := out.ReadString('\n'); err != nil { // the first job is done, so all ranks are up
		t.Fatal(err)
	}
	pid := cmd.Process.Pid
	if rank != launcher {
		text, _ := os.ReadFile(filepath.Join(dir, fmt.Sprint("pid", rank)))
		pid, err = strconv.Atoi(strings.TrimSpace(string(text)))
	}
	if err == nil {
		err = syscall.Kill(pid, signal)
	}
	if err != nil {
		t.Error(err)
	}
	rest, _ := io.ReadAll(out)
	_ = cmd.Wait()
	return outcome{status: cli.Status(cmd.ProcessState.ExitCode()), out: string(rest)}
}

func TestAKilledRankFailsTheJob(t *testing.T) {
	underBoth(t, func(t *testing.T, mpi onehost.MPI) {
		for _, rank := range []int{0, 2} {
			o := signalRank(t, mpi, rank, syscall.SIGKILL)
			if slices.Contains([]cli.Status{cli.OK, cli.Unexpected, cli.Undecided}, o.status) || strings.Contains(o.out, "verdict") {
				t.Errorf("killing rank %d gave %+v", rank, o)
			}
		}
	})
}

func TestAnInterruptedRankStopsAll(t *testing.T) {
	underBoth(t, func(t *testing.T, mpi onehost.MPI) {
		o := signalRank(t, mpi, 1, syscall.SIGTERM)
		if p := o.line(t).Properties[0]; o.status != cli.Undecided || p.Verdict != "unknown" || !strings.Contains(p.Reason, "interrupted") {
			t.Errorf("got %+v", o)
		}
	})
}

func TestCtrlCIsNoPass(t *testing.T) {
	underBoth(t, func(t *testing.T, mpi onehost.MPI) {
		if o := signalRank(t, mpi, launcher, syscall.SIGINT); o.status == cli.OK || strings.Contains(o.out, `"verdict":"holds"`) {
			t.Errorf("got %+v", o)
		}
	})
}

func TestRefusesTheLibraryOfTheOtherMPI(t *testing.T) {
	testenv.Need(t, onehost.MPICH.Launcher)
	testenv.Need(t, onehost.OpenMPI.Launcher)
	found, _ := filepath.Glob("/usr/lib/*/libmpich.so.12")
	if len(found) == 0 {
		t.Fatal("MPICH's library is not where Debian puts it")
	}
	cmd := launch(t, onehost.OpenMPI, 2, "check")
	if err := os.Symlink(found[0], filepath.Join(cmd.Dir, "libmpi.so.40")); err != nil {
		t.Fatal(err)
	}
	cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+cmd.Dir)
	finish(t, cmd).refusal(t, "Open MPI's mpiexec started 2 ranks, but MPICH (libmpi.so.40) sees 1")
}

func TestRefusesTwoBuilds(t *testing.T) {
	testenv.Need(t, onehost.MPICH.Launcher)
	cmd := launch(t, onehost.MPICH, 1, "check", ":", "-n", "1", "./other", "check")
	binary, err := os.ReadFile(program)
	if err == nil {
		err = os.WriteFile(filepath.Join(cmd.Dir, "other"), append(binary, 0), 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	finish(t, cmd).refusal(t, "rank 1", "another build")
}

func TestWithoutMPI(t *testing.T) {
	ctx, dir := scratch(t)
	for _, name := range []string{"libmpi.so.12", "libmpich.so.12", "libmpi.so.40"} { // these hide the real ones
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run := func(args ...string) outcome {
		cmd := onehost.Alone(ctx, dir, append([]string{program}, args...)...)
		cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+dir)
		return finish(t, cmd)
	}
	run("check").refusal(t, "install MPICH or Open MPI", "apt install mpich")
	for want, args := range map[string][]string{"mpiexec -n 8": nil, "--max-states N": {"check", "--help"}} {
		if o := run(args...); o.status != cli.OK || !strings.Contains(o.out, want) {
			t.Errorf("%q gave %+v", args, o)
		}
	}
}

// Linking purego would make sccheck a dynamic executable.
func TestSccheckNeedsNoPurego(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", "../sccheck").Output()
	if err != nil || !strings.Contains(string(deps), "internal/search") || strings.Contains(string(deps), "purego") {
		t.Errorf("%v in\n%s", err, deps)
	}
}

//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sccheck/sccheck/internal/cli"
	"github.com/sccheck/sccheck/internal/mpi/onehost"
	"github.com/sccheck/sccheck/internal/testenv"
)

// program is sccheck-mpi, built without cgo.
var program string

func TestMain(m *testing.M) {
	dir, err := onehost.TempDir()
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "sccheck-mpi")
	build := exec.Command("go", "build", "-o", program, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	m.Run()
}

func underBoth(t *testing.T, test func(*testing.T, onehost.MPI)) {
	for _, mpi := range onehost.Both {
		t.Run(mpi.Name, func(t *testing.T) {
			testenv.Need(t, mpi.Launcher)
			test(t, mpi)
		})
	}
}

// scratch gives a folder to run in, and a context that ends a job that hangs.
func scratch(t *testing.T) (context.Context, string) {
	dir, err := onehost.TempDir()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(func() {
		if ctx.Err() == context.DeadlineExceeded {
			t.Error("the job hung")
		}
		cancel()
		os.RemoveAll(dir)
	})
	return ctx, dir
}

// launch prepares sccheck-mpi in a folder of its own.
func launch(t *testing.T, mpi onehost.MPI, ranks int, args ...string) *exec.Cmd {
	ctx, dir := scratch(t)
	return mpi.Command(ctx, dir, ranks, append([]string{program}, args...)...)
}

type outcome struct {
	status      cli.Status
	out, errOut string
}

func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var out, errOut bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errOut
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return outcome{cli.Status(cmd.ProcessState.ExitCode()), out.String(), errOut.String()}
}

// line is a line of --json.
type line struct {
	Complete   bool
	States     int
	Properties []struct{ Verdict, Reason string }
}

func (o outcome) line(t *testing.T) (l line) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.out), &l); err != nil {
		t.Fatalf("%v in %+v", err, o)
	}
	return l
}

// refusal demands an error that has each of the phrases, and no output.
func (o outcome) refusal(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if o.status != cli.BadInput || o.out != "" || !strings.Contains(o.errOut, phrase) {
			t.Fatalf("want exit code 2 and %q on standard error alone, got %+v", phrase, o)
		}
	}
}

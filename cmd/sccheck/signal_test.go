//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestASignalLeavesVerdictsUnknown(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			if ossignal.Ignored(signal) && signal == syscall.SIGHUP {
				t.Skip("under nohup, the command ignores it too")
			}
			dir := t.TempDir()
			// The job as written is decided at once. Its variant is far too big to finish.
			cmd := exec.CommandContext(t.Context(), "sccheck", "check", "-", "escrow",
				"--reduce=none", "--max-memory=500MiB", "--json", "--out", dir)
			cmd.Stdin = strings.NewReader(`
sccheck: 1
roles: {a: 1, b: 1}
commitments: {c: {debtor: b, creditor: a}}
moves: {offer: {by: a, say: propose adopt c within 1}, take: {by: b, say: accept adopt c}}
network: {order: fifo, delay: 1}
check: [same_commitments]
expect: {same_commitments: violated}
variants: {huge: {roles.b: 30, check: [consent], expect: {}}}`)
			pipe, err := cmd.StdoutPipe()
			must(t, err)
			must(t, cmd.Start())
			out := bufio.NewReader(pipe)
			_, err = out.ReadString('\n')
			must(t, err)
			must(t, cmd.Process.Signal(signal))
			rest, err := io.ReadAll(out)
			must(t, err)
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 3 {
				t.Errorf("it ended with %v, want exit code 3", err)
			}

			if text := string(rest); !strings.Contains(text, `"variant":"huge"`) || !strings.Contains(text, `"job":"escrow"`) {
				t.Errorf("a job has no line:\n%s", text)
			}
			for line := range strings.Lines(string(rest)) {
				if !strings.Contains(line, `"complete":false`) || strings.Contains(line, `"verdict":"holds"`) {
					t.Errorf("after the signal: %s", line)
				}
			}
			for _, name := range []string{"index.html", "stdin/same_commitments.json"} {
				_, err := os.Stat(filepath.Join(dir, name))
				must(t, err)
			}
		})
	}
}

func TestAKilledCheckLeavesNoEarlierPass(t *testing.T) {
	dir := t.TempDir()
	junit := filepath.Join(dir, "junit.xml")
	must(t, exec.CommandContext(t.Context(), "sccheck", "check", "--junit", junit, "--out", dir).Run())

	cmd := exec.CommandContext(t.Context(), "sccheck", "check", "-", "--junit", junit, "--out", dir)
	pipe, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = pipe.Write(make([]byte, 512<<10)) // more than a pipe holds, so the command has begun to read its job
	must(t, err)
	must(t, cmd.Process.Kill())
	_ = cmd.Wait() // it reports the kill

	for name, want := range map[string]string{"junit.xml": `errors="1"`, "index.html": "has not finished"} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		if !strings.Contains(string(text), want) || strings.Contains(string(text), "same_commitments") {
			t.Errorf("%s lacks %q, or has the earlier results", name, want)
		}
	}
}

func TestAClosedPipe(t *testing.T) {
	run := func(t *testing.T, args ...string) *os.ProcessState {
		r, w, err := os.Pipe()
		must(t, err)
		defer w.Close()
		must(t, r.Close())
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), "sccheck", args...)
		cmd.Stdout, cmd.Stderr = w, &stderr
		must(t, cmd.Start())
		_ = cmd.Wait() // the caller judges the state
		if stderr.Len() > 0 {
			t.Errorf("it complained: %s", &stderr)
		}
		return cmd.ProcessState
	}
	t.Run("ends the command without a word, and not as a pass", func(t *testing.T) {
		if state := run(t, "check"); state.Sys().(syscall.WaitStatus).Signal() != syscall.SIGPIPE {
			t.Errorf("it ended with %v, want SIGPIPE", state)
		}
	})
	t.Run("costs neither the files nor the exit code", func(t *testing.T) {
		dir := t.TempDir()
		if state := run(t, "check", "--set", "expect={}", "--out", dir); state.ExitCode() != 1 {
			t.Errorf("it ended with %v, want exit code 1", state)
		}
		_, err := os.Stat(filepath.Join(dir, "index.html"))
		must(t, err)
	})
}

func TestASilentPipeDoesNotOutlastTheTimeout(t *testing.T) {
	for _, command := range []string{"check", "stress", "show"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), "sccheck", command, "-", "--timeout=1ms")
			_, err := cmd.StdinPipe()
			must(t, err)
			out, _ := cmd.CombinedOutput() // the exit code is judged below
			if cmd.ProcessState.ExitCode() != 3 || string(out) != "stopped: the time ran out\n" {
				t.Errorf("it ended with %v, and wrote %q", cmd.ProcessState, out)
			}
		})
	}
}

func TestAnInterruptedSimulationLeavesNoGreenReport(t *testing.T) {
	junit := filepath.Join(t.TempDir(), "junit.xml")
	cmd := exec.CommandContext(t.Context(), "sccheck", "simulate", "contract-net", "--variant=punctual", "--runs=1000000000", "--junit", junit)
	must(t, cmd.Start())
	// A report is first written when the work begins, in case the process is killed.
	for _, err := os.Stat(junit); err != nil; _, err = os.Stat(junit) {
		time.Sleep(10 * time.Millisecond)
	}
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	_ = cmd.Wait() // the report is judged below
	text, err := os.ReadFile(junit)
	must(t, err)
	report := string(text)
	if !strings.Contains(report, "<error") || strings.Contains(report, "<skipped") || strings.Contains(report, "not finished") {
		t.Errorf("the report is:\n%s", text)
	}
}

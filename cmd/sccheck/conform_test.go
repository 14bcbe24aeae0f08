//go:build unix

package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sccheck/sccheck/internal/testenv"
)

const agents = "../../examples/agents/"

type conformance struct {
	Verdict   string
	Steps     int
	Cause     string
	NeverMade []string `json:"never_made"`
}

// conformServer tests a server of the payment example, whose client here retries without waiting.
func conformServer(t *testing.T, args ...string) (c conformance) {
	t.Helper()
	base := []string{"conform", "idempotent-payment", "--role=server", "--json", "--seed=1", "--step-timeout=1m", "--set=moves.try.when=not received(paid)"}
	out, _ := exec.CommandContext(t.Context(), "sccheck", append(base, args...)...).CombinedOutput() // the verdict tells
	if err := json.Unmarshal(out, &c); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return c
}

// python is the interpreter itself, since a version manager's wrapper can take ten times as long to start.
func python(t *testing.T) string {
	path, err := exec.CommandContext(t.Context(), testenv.Need(t, "python3"), "-c", "import sys; print(sys.executable)").Output()
	must(t, err)
	return strings.TrimSpace(string(path))
}

func TestTheExampleAgentsConform(t *testing.T) {
	for script, interpreter := range map[string]func(*testing.T) string{
		"server.py": python,
		"server.js": func(t *testing.T) string { return testenv.Need(t, "node") },
	} {
		t.Run(script, func(t *testing.T) {
			if c := conformServer(t, "--runs=25", "--", interpreter(t), agents+script); c.Verdict != "conforms" || len(c.NeverMade) > 0 {
				t.Errorf("%+v", c)
			}
		})
	}
}

func TestBugsPlantedInThePythonAgentAreCaught(t *testing.T) {
	source, err := os.ReadFile(agents + "server.py")
	must(t, err)
	interpreter := python(t)
	for _, bug := range []struct {
		name, right, wrong string
		steps              int // the fewest after which it can show
		cause              string
	}{
		{"the wrong key", `{"key": key}`, `{"key": key + 1}`, 2, "the job sends charge(key=1) here"},
		{"a receipt too soon", `{"key": key}}]`, `{"key": key}}, {"message": "paid"}]`, 2, "its guard `done(pay.key)` is false"},
		{"no lock", " and key not in busy", "", 4, "busy(1) = true"},
		{"no receipt", "calling = False\n        return [{\"message\": \"paid\"}]", "calling = False", 4, "as its handler record must"},
		{"no record", `open(receipt, "w").close()`, "pass", 6, "paid to client must come first"},
		{"a call outlives a crash", " and calling:", ":", 6, "its guard `calling` is false"},
	} {
		t.Run(bug.name, func(t *testing.T) {
			if strings.Count(string(source), bug.right) != 1 {
				t.Fatal("the bug has no one place in the agent")
			}
			script := filepath.Join(t.TempDir(), "server.py")
			must(t, os.WriteFile(script, []byte(strings.Replace(string(source), bug.right, bug.wrong, 1)), 0o666))
			if c := conformServer(t, "--", interpreter, "-S", script); c.Verdict != "deviates" || c.Steps != bug.steps || !strings.Contains(c.Cause, bug.cause) {
				t.Errorf("got %+v, want %d steps and %q", c, bug.steps, bug.cause)
			}
			if !strings.Contains(bug.name, "crash") {
				return
			}
			if c := conformServer(t, "--set=crashes=null", "--runs=50", "--", interpreter, "-S", script); c.Verdict != "conforms" {
				t.Errorf("without a crash: %+v", c)
			}
		})
	}
}

func TestConformLeavesNoProcess(t *testing.T) {
	shell := testenv.Need(t, "sh")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, 0} {
		t.Run(signal.String(), func(t *testing.T) {
			// The agent and its child hold a named pipe open, which ends when the last of them does.
			dir := t.TempDir()
			pipe := filepath.Join(dir, "alive")
			must(t, syscall.Mkfifo(pipe, 0o600))
			script := `trap "" INT TERM HUP; [ -p "$0" ] && exec 3>"$0" && rm "$0"; sleep 600 & `
			if runtime.GOOS == "linux" { // and so does one that leaves their group
				script += testenv.Need(t, "setsid") + " sleep 600 & "
			}
			if signal == 0 { // it comes to a verdict
				script += `while read -r event; do echo {}; done; `
			}
			cmd := exec.CommandContext(t.Context(), "sccheck", "conform", "idempotent-payment", "--role=server", "--set=crashes=null",
				"--step-timeout=10m", "--", shell, "-c", script+"wait", pipe)
			cmd.Env = append(os.Environ(), "TMPDIR="+dir)
			must(t, cmd.Start())
			alive, err := os.Open(pipe)
			must(t, err)
			defer alive.Close()
			must(t, cmd.Process.Signal(signal))
			_ = cmd.Wait() // its exit code tells
			if code := cmd.ProcessState.ExitCode(); code != 3 && signal != 0 || code != 1 && signal == 0 {
				t.Errorf("it ended with %v", cmd.ProcessState)
			}
			_ = alive.SetReadDeadline(time.Now().Add(time.Minute)) // where a pipe cannot have one, the test's own applies
			if _, err := io.ReadAll(alive); err != nil {
				t.Errorf("a process lives on: %v", err)
			}
			if left, _ := os.ReadDir(dir); slices.ContainsFunc(left, os.DirEntry.IsDir) {
				t.Errorf("it left %v", left)
			}
		})
	}
}

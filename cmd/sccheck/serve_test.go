//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sccheck/sccheck/internal/testenv"
)

// A server is a running `sccheck serve --json`.
type server struct {
	*exec.Cmd
	Listen, HTTP string
	stdout       io.Closer
	reports      *json.Decoder
}

func serve(t *testing.T, dir string, args ...string) *server {
	s := &server{Cmd: exec.CommandContext(t.Context(), "sccheck", append([]string{"serve", "--json"}, args...)...)}
	s.Dir = dir
	stdout, err := s.StdoutPipe()
	must(t, err)
	must(t, s.Start())
	t.Cleanup(func() { s.Wait() })
	s.stdout, s.reports = stdout, json.NewDecoder(stdout)
	must(t, s.reports.Decode(s))
	return s
}

// connect gives a function that sends a line, and returns the line that comes back.
func (s *server) connect(t *testing.T) func(string) string {
	conn, err := net.Dial("tcp", s.Listen)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	conn.SetDeadline(time.Now().Add(time.Minute))
	in := bufio.NewReader(conn)
	return func(line string) string {
		fmt.Fprintln(conn, line)
		answer, err := in.ReadString('\n')
		must(t, err)
		return answer
	}
}

// serveManual gives the lines of the code blocks of docs/serve.md that open in one way.
func serveManual(t *testing.T, opening string) (lines []string) {
	page, err := os.ReadFile("../../docs/serve.md")
	must(t, err)
	for _, block := range fence.FindAllStringSubmatch(string(page), -1) {
		if block[1] == opening {
			lines = append(lines, strings.Split(strings.TrimSpace(block[2]), "\n")...)
		}
	}
	if lines == nil {
		t.Fatalf("the page has no %s block", opening)
	}
	return lines
}

func TestServeManualWithNC(t *testing.T) {
	ask := serve(t, t.TempDir(), "--domain", "room").connect(t)
	lines := serveManual(t, "text nc")
	for i := 0; i < len(lines); i += 2 {
		if got := ask(strings.TrimPrefix(lines[i], "> ")); got != lines[i+1]+"\n" {
			t.Errorf("%s\n got %swant %s", lines[i], got, lines[i+1])
		}
	}
}

func TestServeManualContractNet(t *testing.T) {
	dir := t.TempDir()
	if output, err := exec.Command(testenv.Need(t, "go"), "build", "-buildvcs=false", "-o", dir, "../../casa/live/contractnet").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var script, want string
	for _, line := range serveManual(t, "console") {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			script += command + "\n"
		} else {
			want += line + "\n"
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, testenv.Need(t, "sh"), "-c", withFreePorts(t, script, "7001", "7002", "8001"))
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	if got, err := cmd.CombinedOutput(); err != nil || string(got) != want {
		t.Errorf("error %v, and the output:\n%swant:\n%s", err, got, want)
	}
}

func withFreePorts(t *testing.T, script string, ports ...string) string {
	var pairs []string
	for _, port := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		pairs = append(pairs, port, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return strings.NewReplacer(pairs...).Replace(script)
}

func TestServeLeavesNoChildAtASignal(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			// The agent and its own child ignore SIGTERM. The pipe stays open for as long as either lives.
			must(t, syscall.Mkfifo(filepath.Join(dir, "alive"), 0o600))
			s := serve(t, dir, "--agent", `stubborn=trap "" TERM; exec >alive; sleep 600 & sleep 600`, "--agent", "quitter=exit 7")
			s.stdout.Close() // nobody reads its reports
			ask := s.connect(t)
			answer := ask(`(request :sender a :receiver lac :content "start stubborn")(request :receiver lac :content "start quitter")`)
			if !strings.Contains(answer, "quitter has ended: exit status 7") {
				t.Errorf("lac answered %s", answer)
			}
			alive, err := os.Open(filepath.Join(dir, "alive"))
			must(t, err)
			defer alive.Close()
			must(t, s.Process.Signal(signal))
			time.Sleep(100 * time.Millisecond)
			s.Process.Signal(signal) // an impatient operator's
			if err := s.Wait(); err != nil {
				t.Errorf("it ended with %v", err)
			}
			alive.SetReadDeadline(time.Now().Add(time.Minute))
			_, err = io.ReadAll(alive)
			must(t, err)
		})
	}
}

func TestServeReportsAndLogsUpToAKill(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, dir, "--log", "log")
	alice, bob := s.connect(t), s.connect(t)
	const register = "(request :sender %s :receiver lac :content register)"
	alice(fmt.Sprintf(register, "alice"))
	bob(fmt.Sprintf(register, "bob"))
	alice("(request :receiver bob :content parcel)" + fmt.Sprintf(register, "alice"))
	bob("(agree :receiver alice)(failure :receiver alice)")
	var report struct{ Event, Agent, Creditor, Action, Content string }
	must(t, s.reports.Decode(&report))
	if got := fmt.Sprint(report); got != "{violated bob alice perform parcel}" {
		t.Errorf("it reported %s", got)
	}
	must(t, s.Process.Kill())
	s.Wait()
	wantObserved := func(want string) {
		t.Helper()
		if output, _ := exec.Command("sccheck", "observe", filepath.Join(dir, "log")).CombinedOutput(); !strings.Contains(string(output), want) {
			t.Errorf("want %s in:\n%s", want, output)
		}
	}
	wantObserved("9 messages made 5 commitments: 4 fulfilled and 1 violated.")

	log, err := os.OpenFile(filepath.Join(dir, "log"), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	log.WriteString(`{"performative":"inform","sender":"a`) // as if the kill had come in a write
	must(t, log.Close())
	serve(t, dir, "--log", "log").connect(t)(fmt.Sprintf(register, "carol"))
	wantObserved("11 messages made 6 commitments")
}

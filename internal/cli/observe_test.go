package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestObserveForgetsWhatIsOver(t *testing.T) {
	_, short := observeJade(t, 6_000)
	summary, long := observeJade(t, 90_000)
	if !strings.Contains(summary, "60,000 fulfilled") {
		t.Error(summary)
	}
	// Keeping the 56,000 further commitments would take more than 10 MiB.
	if long > short+5<<20 {
		t.Errorf("%d bytes are live after a short log, and %d after a long one", short, long)
	}
}

func TestObserveKeepsApartNamesThatAreNotUTF8(t *testing.T) {
	log := "(request :sender Ren\xe9 :receiver b)(request :sender Ren\xe8 :receiver b)(request :sender REN\xe9 :receiver b)"
	var out strings.Builder
	dir := t.TempDir()
	Main(t.Context(), []string{"observe", "-", "--table", "--out", dir}, strings.NewReader(log), &out, &out)
	for _, want := range []string{`m2 request Ren\xe8 → b`, `m3 request Ren\xe9 → b`, `  (b, Ren\xe9, reply(m1))`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in:\n%s", want, &out)
		}
	}
	if pictures, _ := filepath.Glob(filepath.Join(dir, "*", "*.svg")); len(pictures) != 2 {
		t.Errorf("two pairs of agents are drawn in %q", pictures)
	}
}

func TestObserveDoesNotPassTextThatItCannotDecode(t *testing.T) {
	log := "(inform :sender a :receiver b)\n" + strings.Join(strings.Split("(request :sender a :receiver b)\r\n", ""), "\x00")
	var out strings.Builder
	status := Main(t.Context(), []string{"observe", "-"}, strings.NewReader(log), &out, &out)
	if status != Undecided || !strings.Contains(out.String(), "stdin:2: not understood: the text stops being readable") {
		t.Errorf("exit code %d: %s", status, &out)
	}
}

func TestObserveFollowsGrowingLogs(t *testing.T) {
	t.Setenv("COLUMNS", "1000")
	dir := t.TempDir()
	one, two := filepath.Join(dir, "one.log"), filepath.Join(dir, "two.log")
	write := func(name string, mode int, text string) {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|mode, 0o666)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		io.WriteString(file, text)
	}
	write(one, 0, "(request :sender a :receiver b)\n(agree :sender b")
	write(two, 0, "")

	ctx, interrupt := context.WithTimeout(t.Context(), time.Minute)
	defer interrupt()
	out, to := io.Pipe()
	status := make(chan Status, 1)
	go func() {
		status <- Main(ctx, []string{"observe", "--follow", one, two}, nil, to, to)
		to.Close()
	}()
	lines := bufio.NewScanner(out)
	await := func(want string) {
		t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), want) {
				return
			}
		}
		t.Fatalf("it never printed %q", want)
	}
	await("b owes a: reply")
	write(one, os.O_APPEND, " :receiver a)")
	await("b owes a: perform")
	write(two, os.O_APPEND, "(failure :sender b :receiver a)")
	await("violated  b owed a: perform")
	write(one, os.O_TRUNC, "(cfp :sender c :receiver d)")
	await("d owes c: reply")
	if runtime.GOOS != "windows" { // which cannot rename an open file
		if err := os.Rename(two, two+".1"); err != nil {
			t.Fatal(err)
		}
		write(two, 0, "(refuse :sender d :receiver c)(query-if :sender e :receiver f)")
		await("f owes e: reply")
	}
	interrupt()
	await("FAIL: 1 commitment open and 1 commitment violated.")
	if got := <-status; got != Unexpected {
		t.Errorf("exit code %d", got)
	}
}

func TestObserveDrawsWhatMattersInALongLog(t *testing.T) {
	const maxPictures, maxArrows = 100, 200
	var log, out strings.Builder
	for i := range 3 * maxPictures {
		fmt.Fprintf(&log, "(request :sender a :receiver b :conversation-id c%d)(inform :sender b :receiver a :conversation-id c%[1]d)\n", i)
	}
	log.WriteString(strings.Repeat("(request :sender a :receiver b :conversation-id last)", maxArrows+1))
	dir := t.TempDir()
	if got := Main(t.Context(), []string{"observe", "-", "--out", dir}, strings.NewReader(log.String()), io.Discard, &out); got != Unexpected {
		t.Fatalf("exit code %d: %s", got, out.String())
	}
	pictures, _ := filepath.Glob(filepath.Join(dir, "conversations", "*.svg"))
	last, _ := os.ReadFile(filepath.Join(dir, "conversations", "last.svg"))
	if len(pictures) != maxPictures+1 || !strings.Contains(string(last), "Only 200 of its 201") {
		t.Errorf("%d pictures, and the open conversation is %.500s", len(pictures), last)
	}
}

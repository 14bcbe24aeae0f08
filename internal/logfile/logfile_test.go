package logfile_test

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sccheck/sccheck/internal/logfile"
)

// follow follows a new log that has a text, and gives a function that awaits its next lines.
func follow(t *testing.T, text string) (log *os.File, await func(...string)) {
	log, err := os.Create(filepath.Join(t.TempDir(), "a.log"))
	if err != nil {
		t.Fatal(err)
	}
	log.WriteString(text)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	lines := make(chan string, 1000)
	parse := func(file logfile.File, emit func(string)) error {
		scanner := bufio.NewScanner(file.Text)
		for scanner.Scan() {
			emit(scanner.Text())
		}
		return scanner.Err()
	}
	go func() {
		defer close(lines)
		if err := logfile.Read(ctx, logfile.Logs{Names: []string{log.Name()}, Follow: true}, parse, func(line *string) { lines <- *line }); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() {
		stop()
		for line := range lines {
			t.Errorf("it also read %q", line)
		}
		log.Close()
	})
	return log, func(want ...string) {
		t.Helper()
		for _, line := range want {
			if got := <-lines; got != line {
				t.Fatalf("it read %.20q, want %.20q", got, line)
			}
		}
	}
}

func TestARefilledLogIsReadAgain(t *testing.T) {
	banner := strings.Repeat("#", 10_000)
	log, await := follow(t, "one\n")
	await("one")
	// Each is written over the last in one piece, so no poll finds the log shorter.
	for _, lines := range [][]string{{"two"}, {"three", "four"}, {banner, "five"}, {banner, "nine", "ten"}} {
		log.WriteAt([]byte(strings.Join(lines, "\n")+"\n"), 0)
		await(lines...)
	}
	log.Truncate(0)
	log.WriteAt([]byte("\xff\xfez\x00\n\x00"), 0)
	await("z")
}

func TestARotatedLogIsStillRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot rename an open file")
	}
	old, await := follow(t, "one\n")
	await("one")
	if err := os.Rename(old.Name(), old.Name()+".1"); err != nil {
		t.Fatal(err)
	}
	next, err := os.Create(old.Name())
	if err != nil {
		t.Fatal(err)
	}
	defer next.Close()
	old.WriteString("two\n")
	await("two")
	old.WriteString("three\n")
	next.WriteString("four\n")
	await("three", "four")
	old.WriteString("five\n")
	await("five")
	next.WriteString("six\n")
	await("six")
}

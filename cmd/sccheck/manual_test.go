package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the output that the manual shows")

var (
	fence = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	// What depends on the machine or the release, and not on the job.
	effort = regexp.MustCompile(`[\d,]+ states|in [\d.]+ s\b|"(states|transitions|seconds)":[\d.e-]+`)
)

// TestManual follows each page in an empty folder, as a reader would. The opening line of a code block says what to do:
//
//	yaml > FILE    write the file
//	yaml >> FILE   add to it
//	diff FILE      edit it
//	console        run each line that starts with "$ ", and compare what it prints
//
// With -update, the pages get the output that was printed.
func TestManual(t *testing.T) {
	shell := testenv.Need(t, "sh")
	for _, name := range []string{"../README.md", "tutorial.md", "recipes.md", "verdicts.md", "cli.md", "stress.md", "repair.md", "counterexamples.md", "observe.md", "monitor.md"} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join("..", "..", "docs", name)
			page, err := os.ReadFile(path)
			must(t, err)
			r := reader{T: t, shell: shell, dir: t.TempDir()}
			got := fence.ReplaceAllStringFunc(string(page), func(block string) string {
				m := fence.FindStringSubmatch(block)
				followed := "```" + m[1] + "\n" + r.follow(strings.Fields(m[1]), m[2]) + "```"
				if slices.Equal(masked(block), masked(followed)) {
					return block // so that an update does not churn the times
				}
				return followed
			})
			if r.commands == 0 {
				t.Fatal("the page has no command")
			}
			if *update {
				must(t, os.WriteFile(path, []byte(got), 0o666))
			} else if diff := cmp.Diff(masked(string(page)), masked(got)); diff != "" {
				t.Errorf("(-page +output):\n%s\nIf the output is right: go test ./cmd/sccheck -run TestManual -update", diff)
			}
		})
	}
}

func masked(page string) []string {
	return strings.Split(effort.ReplaceAllString(page, "…"), "\n")
}

type reader struct {
	*testing.T
	shell, dir       string
	commands, status int
}

// follow does what a block says, and gives what the block should hold.
func (r *reader) follow(opening []string, body string) string {
	switch {
	case len(opening) == 1 && opening[0] == "console":
		return r.session(body)
	case len(opening) == 2 && opening[0] == "diff":
		r.write(opening[1], r.patched(r.read(opening[1]), body))
	case len(opening) == 3 && opening[1] == ">":
		r.write(opening[2], body)
	case len(opening) == 3 && opening[1] == ">>":
		r.write(opening[2], r.read(opening[2])+body)
	case len(opening) > 1:
		r.Fatalf("a block opens with %q", opening)
	}
	return body
}

func (r *reader) read(name string) string {
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	must(r.T, err)
	return string(text)
}

func (r *reader) write(name, text string) {
	must(r.T, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o666))
}

func (r *reader) patched(text, diff string) string {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	if n := strings.Count(text, before); n != 1 {
		r.Fatalf("this edit fits in %d places:\n%s", n, diff)
	}
	return strings.Replace(text, before, after, 1)
}

func (r *reader) session(body string) string {
	var session strings.Builder
	for line := range strings.Lines(body) {
		command, ok := strings.CutPrefix(line, "$ ")
		if !ok {
			continue
		}
		cmd := exec.CommandContext(r.Context(), r.shell, "-c", fmt.Sprintf("(exit %d); %s", r.status, command)) // for $?
		cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "COLUMNS=100")
		output, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil {
			r.Fatal(err)
		}
		r.commands, r.status = r.commands+1, cmd.ProcessState.ExitCode()
		session.WriteString(line + string(output))
	}
	return session.String()
}

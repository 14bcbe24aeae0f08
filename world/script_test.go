package world_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/world"
)

// TestScripts runs the scripts in testdata, one for each rule of docs/jobs.md. A script is a job, a line `---`, and
// then these lines:
//
//	> STEP         take this step. With `#2` after it, take the second of those that read the same
//	cannot TEXT    no step that starts like this is possible
//	only A; B      exactly these steps are possible, ticks aside
//	true EXPR      this is true, as a property would read it
//	shows NAME     the run shows this property; `hides NAME` is the opposite
//	final          the run can end here; `not final` is the opposite
//	again [K=V]    start again, with a key of the job replaced
func TestScripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			t.Run(f.Name, func(t *testing.T) {
				text, lines, _ := strings.Cut(string(f.Data), "\n---\n")
				runScript(t, "sccheck: 1\n"+text, strings.Split(strings.TrimSpace(lines), "\n"))
			})
		}
	}
}

type script struct {
	*testing.T
	job      string
	settings []string // which add a property for each `true`
	state    *world.State
}

func runScript(t *testing.T, job string, lines []string) {
	s := &script{T: t, job: job, settings: []string{"properties.anything.always=true"}}
	for i, line := range lines {
		if claim, ok := strings.CutPrefix(line, "true "); ok {
			s.settings = append(s.settings, fmt.Sprintf("properties.line%d.possible=%q", i, claim))
		}
	}
	s.start("")
	for i, line := range lines {
		if !s.follow(i, line) {
			t.Fatalf("wrong: %s\n%#v\npossible next: %s", line, s.state, strings.Join(s.possible(), "; "))
		}
	}
}

func (s *script) start(setting string) {
	settings := s.settings
	if setting != "" {
		settings = append(slices.Clip(settings), setting)
	}
	var err error
	s.state, err = world.Start(known.Parse(s.T, s.job, settings...))
	if err != nil {
		s.Fatal(err)
	}
}

// follow reports whether a line is right.
func (s *script) follow(number int, line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "#":
		return true
	case "again":
		s.start(rest)
		return true
	case ">":
		return s.take(rest)
	case "cannot":
		return !slices.ContainsFunc(s.possible(), func(step string) bool { return strings.HasPrefix(step, rest) })
	case "only":
		return strings.Join(slices.DeleteFunc(s.possible(), func(step string) bool { return step == "tick" }), "; ") == rest
	case "true":
		return s.state.Shows(s.state.Job().Property(fmt.Sprint("line", number)))
	case "shows", "hides":
		return s.state.Shows(s.state.Job().Property(rest)) == (word == "shows")
	}
	return line == "final" && s.state.Final() || line == "not final" && !s.state.Final()
}

func (s *script) take(text string) bool {
	text, ordinal, _ := strings.Cut(text, " #")
	wanted, _ := strconv.Atoi(ordinal)
	var alike []world.Step
	for _, step := range s.state.Steps() {
		if s.word(step) == text {
			alike = append(alike, step)
		}
	}
	if len(alike) < max(wanted, 1) {
		return false
	}
	next, err := s.state.Apply(alike[max(wanted, 1)-1])
	if err != nil {
		s.Fatalf("a listed step is refused: %v", err)
	}
	s.state = next
	return true
}

func (s *script) possible() []string {
	var steps []string
	for _, step := range s.state.Steps() {
		steps = append(steps, s.word(step))
	}
	return steps
}

func (s *script) word(step world.Step) string {
	text, move := step.String(), step.Move
	if step.Handler != "" {
		move = step.Handler
	}
	for i, value := range step.With {
		parameter := s.state.Job().Move(move).With[i]
		text += fmt.Sprintf(", %s = %s", parameter.Name, parameter.Domain.Format(value))
	}
	return text
}

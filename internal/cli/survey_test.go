package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/cli"
)

type printedLine struct {
	Kind       string
	Set        []string
	Properties []printedVerdict
}

type printedVerdict struct {
	Name, Verdict string
	Steps         json.RawMessage
}

func printed(t *testing.T, args ...string) string {
	var out, errOut bytes.Buffer
	if status := cli.Main(t.Context(), args, strings.NewReader(""), &out, &errOut); status == cli.BadInput {
		t.Fatalf("%q: %s", args, &errOut)
	}
	return out.String()
}

func printedLines(t *testing.T, args ...string) []printedLine {
	var lines []printedLine
	for text := range strings.Lines(printed(t, append(args, "--json")...)) {
		var line printedLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		t.Fatalf("%q printed nothing", args)
	}
	return lines
}

func checkWith(t *testing.T, job, variant string, set []string) []printedVerdict {
	args := []string{"check", job, "--variant", variant}
	for _, setting := range set {
		args = append(args, "--set", setting)
	}
	return printedLines(t, args...)[0].Properties
}

func TestEachRowOfStressIsReproducedByItsSet(t *testing.T) {
	same := func(a, b printedVerdict) bool {
		return a.Name == b.Name && a.Verdict == b.Verdict && bytes.Equal(a.Steps, b.Steps)
	}
	for _, row := range printedLines(t, "stress", "duplicate-delivery", "--variant", "message_ids", "--set", "network.duplicate=0") {
		if got := checkWith(t, "duplicate-delivery", "message_ids", row.Set); !slices.EqualFunc(got, row.Properties, same) {
			t.Errorf("with %q, check gives %s, but stress %s", row.Set, got, row.Properties)
		}
	}
}

func doesNotHold(v printedVerdict) bool { return v.Verdict != "holds" }

func TestEachRepairIsReproducedByItsSet(t *testing.T) {
	for _, line := range printedLines(t, "repair", "htlc", "--variant", "gap_one_short", "--set", "crashes.bob.down=3") {
		if got := checkWith(t, "htlc", "gap_one_short", line.Set); slices.ContainsFunc(got, doesNotHold) {
			t.Errorf("with the %s repair %q, check gives %s", line.Kind, line.Set, got)
		}
	}
}

func TestRepairsCanBePasted(t *testing.T) {
	text, _ := examples.Source("a2a-task") // it ends with its variants
	repairs := 0
	for line := range strings.Lines(printed(t, "repair", "a2a-task", "--variant", "final_sticks", "--set", "moves.cancel.times=2")) {
		if strings.HasPrefix(line, "  ") {
			text = append(slices.Clip(text), line...)
			repairs += strings.Count(line, "  repair_")
		}
	}
	path := filepath.Join(t.TempDir(), "job.yaml")
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
	lines := printedLines(t, "check", path)
	if repairs == 0 {
		t.Fatal("there is no repair")
	}
	for _, line := range lines[len(lines)-repairs:] {
		if slices.ContainsFunc(line.Properties, doesNotHold) {
			t.Errorf("a pasted repair gives %s", line.Properties)
		}
	}
}

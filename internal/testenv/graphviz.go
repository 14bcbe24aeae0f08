package testenv

import (
	"os/exec"
	"strings"
	"testing"
)

// DrawDOT has Graphviz draw the source as SVG. Any warning fails the test.
func DrawDOT(t testing.TB, source string) string {
	t.Helper()
	var svg, warnings strings.Builder
	dot := exec.CommandContext(t.Context(), Need(t, "dot"), "-Tsvg")
	dot.Stdin, dot.Stdout, dot.Stderr = strings.NewReader(source), &svg, &warnings
	if err := dot.Run(); err != nil || warnings.Len() > 0 {
		t.Fatalf("dot: error %v, warnings:\n%s\nfor:\n%.2000s", err, &warnings, source)
	}
	return svg.String()
}

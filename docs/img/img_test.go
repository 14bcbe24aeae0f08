// The pictures in this folder are drawn by sccheck. To draw them again: go test ./docs/img -update
package img_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/cli"
)

var update = flag.Bool("update", false, "draw the pictures again")

func TestThePictureIsOfTheJobInTheREADME(t *testing.T) {
	const picture = "contract-net.svg"
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, job, _ := strings.Cut(string(readme), "```yaml > net.yaml\n")
	job, _, _ = strings.Cut(job, "```")
	dir := t.TempDir()
	var output strings.Builder
	args := []string{"check", "-", "--out", dir}
	if status := cli.Main(t.Context(), args, strings.NewReader(job), &output, &output); status != 1 {
		t.Fatalf("exit %d:\n%s", status, &output)
	}
	drawn, err := os.ReadFile(filepath.Join(dir, "stdin", "same_commitments.svg"))
	if err == nil && *update {
		err = os.WriteFile(picture, drawn, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	kept, err := os.ReadFile(picture)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(kept), string(drawn)); diff != "" {
		t.Errorf("%s is stale: run go test ./docs/img -update (-kept +drawn):\n%s", picture, diff)
	}
}

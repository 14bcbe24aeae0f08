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

func TestThePictureIsWhatCheckDraws(t *testing.T) {
	const picture = "contract-net.svg"
	dir := t.TempDir()
	var output strings.Builder
	args := []string{"check", "contract-net", "--variant", "", "--out", dir}
	if status := cli.Main(t.Context(), args, strings.NewReader(""), &output, &output); status != 0 {
		t.Fatalf("exit %d:\n%s", status, &output)
	}
	drawn, err := os.ReadFile(filepath.Join(dir, "contract-net", "same_commitments.svg"))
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

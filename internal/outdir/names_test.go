package outdir

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func TestNames(t *testing.T) {
	d := newDir(t)
	for _, c := range []struct{ job, variant, property, want string }{
		{"contract-net", "", "one_contractor", "contract-net/one_contractor"},
		{"contract-net", "punctual", "consent", "contract-net@punctual/consent"},
		{"paper/v1.2", "", "p", "paper/v1.2/p"},
		{"入札", "遅い", "合意", "入札@遅い/合意"},

		// Nothing leads out, hides, or means something to Windows.
		{"../..", "../v", "../p", "%2E%2E/%2E%2E@%2E.%2Fv/%2E.%2Fp"},
		{"/etc", "", "", "%/etc/%"},
		{`C:\x`, "", "a\x00b", "C%3A%5Cx/a%00b"},
		{"NUL", "", "com1.x", "%4EUL/%63om1.x"},
		{"dot.", "", " space ", "dot%2E/%20space%20"},

		// Nothing collides, even where case and Unicode form do not count.
		{"contract-net", "", "p", "contract-net+2/p"},
		{"Contract-Net", "", "p", "Contract-Net+3/p"},
		{"contract-net+2", "", "p", "contract-net%2B2/p"},
		{"contract-net@punctual", "", "p", "contract-net%40punctual/p"},
		{"caf\u00e9", "", "p", "caf\u00e9/p"},
		{"cafe\u0301", "", "p", "cafe\u0301+2/p"},
		{"masse", "", "p", "masse/p"},
		{"maße", "", "p", "maße+2/p"},
		{"INDEX.html", "", "p", "INDEX%2Ehtml/p"},
		{"contract-net/one_contractor.svg", "", "p", "contract-net/one_contractor%2Esvg/p"},
	} {
		if got := d.Folder(c.job, c.variant).Stem(c.property); got != c.want {
			t.Errorf("%q, %q, %q: got %q, want %q", c.job, c.variant, c.property, got, c.want)
		}
	}
}

func TestPropertiesThatDifferOnlyInCase(t *testing.T) {
	f := newDir(t).Folder("job", "")
	if got := fmt.Sprintln(f.Stem("paid"), f.Stem("Paid")); got != "job/paid job/Paid+2\n" {
		t.Errorf("got %s", got)
	}
}

func TestLongNamesCanBeWritten(t *testing.T) {
	d := newDir(t)
	long := strings.Repeat("入?", 200)
	for _, job := range []string{long, long + "x", strings.Repeat("deep/", 2000)} {
		if err := d.Write(d.Folder(job, long).Stem(long)+".json", nil); err != nil {
			t.Error(err)
		}
	}
	if got := len(contents(t, d.Path(""))); got != 3 {
		t.Errorf("%d files, want 3", got)
	}
}

func TestNoNameEscapesOrCollides(t *testing.T) {
	pieces := []string{"a", "A", "/", `\`, ".", "..", "@", "+2", "%", "%2E", " ", ":", ".svg", ".SVG", "index.html"}
	name := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3), func(s []string) string { return strings.Join(s, "") })
	rapid.Check(t, func(t *rapid.T) {
		d := &Dir{taken: names{}}
		files, folders := map[string]bool{Index: true}, map[string]bool{}
		for range 30 {
			folder := d.Folder(name.Draw(t, "job"), name.Draw(t, "variant"))
			for range 3 {
				file := strings.ToLower(folder.Stem(name.Draw(t, "property")) + ".svg")
				if !fs.ValidPath(file) || strings.ContainsAny(file, `\:`) || files[file] {
					t.Fatalf("%q escapes or is taken", file)
				}
				files[file] = true
				for parent := path.Dir(file); parent != "."; parent = path.Dir(parent) {
					folders[parent] = true
				}
			}
		}
		for file := range files {
			if folders[file] {
				t.Fatalf("%q is both a file and a folder", file)
			}
		}
	})
}

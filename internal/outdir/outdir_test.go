package outdir

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newDir makes a folder "out", alone in its parent.
func newDir(t *testing.T) *Dir {
	t.Helper()
	d, err := New(filepath.Join(t.TempDir(), "out"))
	must(t, err)
	return d
}

// contents reads the regular files below a folder.
func contents(t *testing.T, folder string) map[string]string {
	t.Helper()
	files, tree := map[string]string{}, os.DirFS(folder)
	must(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		files[name] = string(data)
		return err
	}))
	return files
}

func wantContents(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, contents(t, folder)); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

func needUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this test needs Unix's links, modes and renaming")
	}
}

func TestWriteReplacesOnlyItsOwnFile(t *testing.T) {
	d := newDir(t)
	must(t, d.Write("job/p.json", []byte("an older, longer run")))
	must(t, os.WriteFile(d.Path("job/notes.json"), []byte("mine"), 0o666))
	again, err := New(d.Path(""))
	must(t, err)
	must(t, again.Write("job/p.json", []byte("new")))
	wantContents(t, d.Path(""), map[string]string{"job/p.json": "new", "job/notes.json": "mine"})
}

func TestWhatIsInTheWayIsKept(t *testing.T) {
	d := newDir(t)
	must(t, d.Write("job/p.json/kept", []byte("mine")))
	must(t, d.Write("file", []byte("mine")))
	for _, name := range []string{"job/p.json", "file/p.json"} {
		err := d.Write(name, []byte("new"))
		if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+d.Path(name)+": ") ||
			strings.Contains(err.Error(), ".sccheck-") {
			t.Errorf("%s: got error %v", name, err)
		}
	}
	if _, err := New(d.Path("file")); err == nil || !strings.Contains(err.Error(), d.Path("file")) {
		t.Errorf("a file as the folder: got error %v", err)
	}
	wantContents(t, d.Path(""), map[string]string{"job/p.json/kept": "mine", "file": "mine"})
}

func TestNothingIsWrittenOutside(t *testing.T) {
	needUnix(t)
	d := newDir(t)
	parent := d.Path("..")
	outside := filepath.Join(parent, "outside")
	must(t, os.WriteFile(outside, []byte("mine"), 0o666))
	must(t, os.Symlink(parent, d.Path("absolute")))
	must(t, os.Symlink("..", d.Path("relative")))
	for _, name := range []string{"../outside", outside, "absolute/outside", "relative/outside", "relative/new/p"} {
		if d.Write(name, []byte("new")) == nil {
			t.Errorf("%s was not refused", name)
		}
	}
	must(t, os.Symlink(outside, d.Path("soft")))
	must(t, os.Link(outside, d.Path("hard")))
	must(t, d.Write("soft", []byte("new")))
	must(t, d.Write("hard", []byte("new")))
	wantContents(t, parent, map[string]string{"outside": "mine", "out/soft": "new", "out/hard": "new"})
}

func TestAReaderNeverSeesPartOfAFile(t *testing.T) {
	needUnix(t)
	d := newDir(t)
	a, b := bytes.Repeat([]byte("a"), 1<<18), bytes.Repeat([]byte("b"), 1<<17)
	must(t, d.Write(Index, a))
	var writers sync.WaitGroup
	defer writers.Wait()
	for _, data := range [][]byte{a, b} {
		writers.Go(func() {
			for range 10 {
				if err := WriteFile(d.Path(Index), data); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 200 {
		got, err := os.ReadFile(d.Path(Index))
		if err != nil || !bytes.Equal(got, a) && !bytes.Equal(got, b) {
			t.Fatalf("read %d bytes, error %v", len(got), err)
		}
	}
}

func TestWriteFileMakesFoldersAndKeepsALinkAndAMode(t *testing.T) {
	needUnix(t)
	folder := t.TempDir()
	file, link := filepath.Join(folder, "a", "b", "junit.xml"), filepath.Join(folder, "link")
	must(t, WriteFile(file, []byte("old")))
	must(t, os.Chmod(file, 0o600))
	must(t, os.Symlink(file, link))
	must(t, WriteFile(link, []byte("new")))
	wantContents(t, folder, map[string]string{"a/b/junit.xml": "new"})
	info, err := os.Stat(file)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

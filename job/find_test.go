package job_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sccheck/sccheck/job"
)

func TestFind(t *testing.T) {
	folder, file := t.TempDir(), &fstest.MapFile{Data: []byte(base)}
	if err := os.CopyFS(folder, fstest.MapFS{
		"jobs/z.yaml": file, "jobs/a/b.c.YML": file, "jobs/d.yaml/é f.yml": file, "jobs/notes.txt": file,
		"none/job.json": file, "twins/x.yaml": file, "twins/x.yml": file,
	}); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"jobs": "a/b.c,d.yaml/é f,z", "jobs/a/b.c.YML": "b.c", "none/job.json": "job"} {
		entries, err := job.Find(filepath.Join(folder, path))
		var names []string
		for _, e := range entries {
			names = append(names, e.Name)
			if _, err := job.Load(e.Path); err != nil {
				t.Error(err)
			}
		}
		if got := strings.Join(names, ","); got != want {
			t.Errorf("%s gives %s, %v; want %s", path, got, err, want)
		}
	}
	for path, cause := range map[string]string{"none": "no job in this folder", "twins": "rename one", "absent": "absent"} {
		if _, err := job.Find(filepath.Join(folder, path)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v, want %q", path, err, cause)
		}
	}
}

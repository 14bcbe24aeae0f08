package jobdir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	return folder
}

func wantListed(t *testing.T, path, jobs, passedOver string) {
	t.Helper()
	listing, err := List(path)
	var names []string
	for _, entry := range listing.Jobs {
		names = append(names, entry.Name)
	}
	if got := strings.Join(names, ","); err != nil || got != jobs || listing.PassedOver() != passedOver {
		t.Errorf("got %q, passing over %q, and error %v; want %q and %q", got, listing.PassedOver(), err, jobs, passedOver)
	}
}

const job = "sccheck: 1\n"

func TestARepository(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"jobs/net.yaml": job, ".github/workflows/ci.yml": job, ".git/HEAD": "", ".draft.yaml": job, ".gitignore": "",
		"web/node_modules/x/job.yaml": job, "compose.yml": "services: {}", "main.go": job,
	})
	wantListed(t, folder, "jobs/net", "1 other YAML file, 1 hidden YAML file, 2 hidden folders and 1 node_modules folder")

	// What is named is never passed over.
	wantListed(t, filepath.Join(folder, ".github"), "workflows/ci", "")
	wantListed(t, filepath.Join(folder, "compose.yml"), "compose", "")
	if _, err := List(filepath.Join(folder, "web")); err == nil || !strings.Contains(err.Error(), "1 node_modules folder") {
		t.Errorf("got error %v, want it to say what was passed over", err)
	}
}

func TestOnlyWhatIsPlainlyNoJobIsPassedOver(t *testing.T) {
	for text, want := range map[string]bool{
		"sccheck: 2":                                         true,
		"sccheck: one":                                       true,
		"name: x\nscheck: 1":                                 true,
		"version: 1\nroles: {}\nmoves: {}":                   true,
		"rolez: {}\nmoves: {}\ncommitments:":                 true,
		"sccheck: 1\nroles: {a: 1":                           true,
		"roles:\n\ta: 1\nmoves: [":                           true,
		`{"sccheck": 1, "roles": `:                           true,
		"\ufeffsccheck: 1\nroles: [":                         true,
		"s\x00c\x00c\x00h\x00e\x00c\x00k\x00:\x00 \x001\x00": true,
		"kind: Pod\n---\nsccheck: 1":                         true,
		"- sccheck: 1":                                       true,
		"sccheck:1\nroles:{}":                                true,
		"sccheck: 1\n" + strings.Repeat("#", 2<<20):          true,

		"":                                    false,
		"# sccheck: 1":                        false,
		"roles: [web]\ncollections: []":       false,
		"- hosts: all\n  roles: [web]":        false,
		"sccheck:\n  script: sccheck check":   false,
		"versions:\n  sccheck: 1":             false,
		"check: true":                         false,
		"image: sccheck:1\n---\nkind: Pod":    false,
		"{{- if .Values.on }}\nkind: {{ x }}": false,
	} {
		if got := mayBeJob(filepath.Join(folderOf(t, map[string]string{"f.yaml": text}), "f.yaml")); got != want {
			t.Errorf("%.60q: got %v, want %v", text, got, want)
		}
	}
}

func TestEachLinkedFolderIsReadOnce(t *testing.T) {
	folder := folderOf(t, map[string]string{"repo/z/near.yaml": job, "elsewhere/far.yaml": job})
	for link, target := range map[string]string{
		"repo/a": "z", "repo/shared": "../elsewhere", "repo/twice": "../elsewhere", "repo/z/loop": "..",
		"elsewhere/back": "../repo", "repo/self": "self", "repo/broken.yaml": "absent",
	} {
		if err := os.Symlink(target, filepath.Join(folder, link)); err != nil {
			t.Skip(err)
		}
	}
	wantListed(t, filepath.Join(folder, "repo"), "broken,shared/far,z/near", "")
}

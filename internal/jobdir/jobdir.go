// Package jobdir finds the jobs in a folder, which may be a whole repository.
package jobdir

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
)

// An Entry is a job file.
type Entry struct {
	Name string // the file's stem; under a folder, its path from there with slashes and without the suffix
	Path string
}

// A Listing is what was found at a path, and how much was passed over.
type Listing struct {
	Jobs []Entry // sorted by name

	otherYAML, hiddenYAML, hiddenFolders, nodeModules int
}

// List gives the file at a path, whatever is in it, or else the jobs in and below the folder there. It is an error if a
// folder has none, or two that would have one name.
func List(path string) (Listing, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Listing{}, err
	}
	if !info.IsDir() {
		return Listing{Jobs: []Entry{{stem(filepath.Base(path)), path}}}, nil
	}
	w := walk{seen: map[string]bool{}, pending: []Entry{{Path: path}}}
	for i := 0; i < len(w.pending); i++ {
		if err := w.folder(w.pending[i]); err != nil {
			return Listing{}, err
		}
	}
	slices.SortStableFunc(w.Jobs, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return w.Listing, w.check(path)
}

func (l Listing) check(path string) error {
	switch {
	case len(l.Jobs) == 0 && l.PassedOver() == "":
		return fmt.Errorf("%s: no job in this folder: there is no .yaml or .yml file in or below it", path)
	case len(l.Jobs) == 0:
		return fmt.Errorf("%s: no job in this folder: passed over %s", path, l.PassedOver())
	}
	for i := 1; i < len(l.Jobs); i++ {
		if a, b := l.Jobs[i-1], l.Jobs[i]; a.Name == b.Name {
			return fmt.Errorf("%s and %s would both be the job %q: rename one", a.Path, b.Path, a.Name)
		}
	}
	return nil
}

// PassedOver counts what was left out, as in "2 hidden folders and 1 other YAML file". It is "" if nothing was.
func (l Listing) PassedOver() string {
	var parts []string
	add := func(n int, noun string) {
		if n > 0 {
			parts = append(parts, english.Counted(n, noun))
		}
	}
	add(l.otherYAML, "other YAML file")
	add(l.hiddenYAML, "hidden YAML file")
	add(l.hiddenFolders, "hidden folder")
	add(l.nodeModules, "node_modules folder")
	return english.And(parts)
}

// A walk visits each folder once.
type walk struct {
	Listing
	seen    map[string]bool // by their real paths
	pending []Entry         // links wait until last, so that a folder that can be reached without one keeps its own name
}

func (w *walk) folder(at Entry) error {
	real, err := realPath(at.Path)
	if err != nil || w.seen[real] {
		return err
	}
	w.seen[real] = true
	children, err := os.ReadDir(at.Path)
	if err != nil {
		return err
	}
	for _, child := range children {
		entry := Entry{strings.TrimPrefix(at.Name+"/"+child.Name(), "/"), filepath.Join(at.Path, child.Name())}
		if err := w.child(entry, child); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) child(at Entry, d fs.DirEntry) error {
	kind, isLink := d.Type(), d.Type()&fs.ModeSymlink != 0
	if isLink {
		kind = 0 // a broken link counts as a file, so that reading it is an error
		if info, err := os.Stat(at.Path); err == nil {
			kind = info.Mode().Type()
		}
	}
	hidden, suffix := strings.HasPrefix(d.Name(), "."), strings.ToLower(filepath.Ext(d.Name()))
	switch {
	case kind.IsDir() && hidden:
		w.hiddenFolders++
	case kind.IsDir() && d.Name() == "node_modules":
		w.nodeModules++
	case kind.IsDir() && isLink:
		w.pending = append(w.pending, at)
	case kind.IsDir():
		return w.folder(at)
	case suffix != ".yaml" && suffix != ".yml":
	case hidden:
		w.hiddenYAML++
	case !kind.IsRegular() || !mayBeJob(at.Path):
		w.otherYAML++
	default:
		w.Jobs = append(w.Jobs, Entry{stem(at.Name), at.Path})
	}
	return nil
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func stem(file string) string {
	if filepath.Base(file) == filepath.Ext(file) {
		return file // all of a name such as .yaml
	}
	return strings.TrimSuffix(file, filepath.Ext(file))
}

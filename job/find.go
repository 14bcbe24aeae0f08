package job

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Entry is a job file that [Find] found.
type Entry struct {
	Name string // the file's stem; under a folder, its path from there with slashes and without the suffix
	Path string // to pass to [Load]
}

// Find gives the file at a path, whatever its suffix, or else the .yaml and .yml files in and below the folder there,
// sorted by name. It is an error if a folder has none, or two that would have one name.
func Find(path string) ([]Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []Entry{{stem(filepath.Base(path)), path}}, nil
	}
	var found []Entry
	// The separator makes the walk follow the path if it is a link.
	err = filepath.WalkDir(path+string(filepath.Separator), func(file string, d fs.DirEntry, err error) error {
		if suffix := strings.ToLower(filepath.Ext(file)); err != nil || d.IsDir() || suffix != ".yaml" && suffix != ".yml" {
			return err
		}
		below, err := filepath.Rel(path, file)
		found = append(found, Entry{filepath.ToSlash(stem(below)), file})
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s: no job in this folder: there is no .yaml or .yml file in or below it", path)
	}
	slices.SortStableFunc(found, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(found); i++ {
		if a, b := found[i-1], found[i]; a.Name == b.Name {
			return nil, fmt.Errorf("%s and %s would both be the job %q: rename one", a.Path, b.Path, a.Name)
		}
	}
	return found, nil
}

func stem(file string) string {
	if filepath.Base(file) == filepath.Ext(file) {
		return file // all of a name such as .yaml
	}
	return strings.TrimSuffix(file, filepath.Ext(file))
}

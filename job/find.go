package job

import "github.com/sccheck/sccheck/internal/jobdir"

// Entry is a job file that [Find] found.
type Entry struct {
	Name string // the file's stem; under a folder, its path from there with slashes and without the suffix
	Path string // to pass to [Load]
}

// Find gives the file at a path, whatever its suffix, or else the .yaml and .yml files in and below the folder there,
// sorted by name. It passes over hidden files and folders, node_modules, and YAML that is plainly no job, and it reads
// each linked folder once. It is an error if a folder has no job, or two that would have one name.
func Find(path string) ([]Entry, error) {
	listing, err := jobdir.List(path)
	if err != nil {
		return nil, err
	}
	found := make([]Entry, len(listing.Jobs))
	for i, entry := range listing.Jobs {
		found[i] = Entry(entry)
	}
	return found, nil
}

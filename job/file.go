package job

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// Error is one fault in a job. It has the fields File, Line and Column (counted from 1), Message, and Context, which
// names the variant or the settings that brought the fault about. It prints as `file:line:column: message`, followed
// by the line and a caret.
type Error = yamldoc.Error

// Errors is a list of [Error], and the type of every error about a job's text. errors.As finds either.
type Errors = yamldoc.Errors

// File is a job file that has been read as YAML. [File.Job] and [File.Jobs] check the jobs that it describes: that
// waits, because a variant or a setting can complete a job. A File is safe for concurrent use.
type File struct {
	name     string
	root     *yamldoc.Node // without `variants`
	variants []string
	changes  map[string][]yamldoc.Pair
}

// Load reads the job file at a path.
func Load(path string) (*File, error) {
	r, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return Read(path, r)
}

// Read reads a job file from r, and stops if it is too long to be one. The filename is for messages.
func Read(filename string, r io.Reader) (*File, error) {
	text, err := yamldoc.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return Parse(filename, text)
}

// Parse reads the YAML or JSON text of a job file. The filename is for messages.
func Parse(filename string, text []byte) (*File, error) {
	var c checker
	root := c.Parse(filename, text)
	if root == nil || !c.format(root) {
		return nil, c.Err()
	}
	f := &File{name: filename, changes: map[string][]yamldoc.Pair{}}
	f.root = root.Without("variants")
	f.readVariants(&c, root.Get("variants"))
	if c.Err() != nil {
		f.reading(nil, nil).all(&c.Checker) // so that all errors come at once
		return nil, c.Err()
	}
	return f, nil
}

func (f *File) readVariants(c *checker, n *yamldoc.Node) {
	limit := min(maxVariants, maxWork/f.root.Size())
	for i, p := range c.Pairs(n, "variants") {
		if i == limit {
			c.Errorf(p.Key, "more than the limit of %d variants for a job of this size", limit)
			f.variants = nil
			return
		}
		if c.name(p.Key, "variant") {
			f.variants = append(f.variants, p.Key.Text)
			f.changes[p.Key.Text] = c.Pairs(p.Value, "variant "+p.Key.Text)
		}
	}
}

// Variants gives the names of the file's variants in the order written. The job as written, "", is not among them.
func (f *File) Variants() []string { return slices.Clone(f.variants) }

// Job checks and gives one of the file's jobs: a variant, or for "" the job as written. Each setting has the form
// `dotted.key=VALUE`, with VALUE in YAML, and is applied after the variant.
func (f *File) Job(variant string, settings ...string) (*Job, error) {
	if _, ok := f.changes[variant]; !ok && variant != "" {
		hint := nearmiss.Hint(variant, f.variants)
		return nil, fmt.Errorf("%s has no variant %s%s", f.name, yamldoc.Quote(variant), hint)
	}
	changes, err := parseSettings(settings)
	if err != nil {
		return nil, err
	}
	j, errs := f.reading(settings, changes).job(variant)
	if len(errs) > 0 {
		return nil, errs
	}
	return j, nil
}

// Jobs gives the job as written and then each variant, all with the settings. If any is in error it gives the errors
// of all, and just once those that they share.
func (f *File) Jobs(settings ...string) ([]*Job, error) {
	changes, err := parseSettings(settings)
	if err != nil {
		return nil, err
	}
	var c yamldoc.Checker
	jobs := f.reading(settings, changes).all(&c)
	if err := c.Err(); err != nil {
		return nil, err
	}
	return jobs, nil
}

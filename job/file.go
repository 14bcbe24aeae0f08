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
	byName   map[string]*variant
}

// variant is some changes to the job as written, or to an earlier variant.
type variant struct {
	key     *yamldoc.Node
	from    *variant
	changes []yamldoc.Pair
	size    int // of its changes, and those that it starts from
}

// changes gives all that makes a variant of the job as written, in order.
func (f *File) changes(name string) []yamldoc.Pair {
	var chain [][]yamldoc.Pair
	for v := f.byName[name]; v != nil; v = v.from {
		chain = append(chain, v.changes)
	}
	slices.Reverse(chain)
	return slices.Concat(chain...)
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
	f := &File{name: filename, byName: map[string]*variant{}}
	f.root = root.Without("variants")
	f.readVariants(&c, root.Get("variants"))
	if c.Err() != nil {
		f.reading(nil, nil).all(&c.Checker) // so that all errors come at once
		return nil, c.Err()
	}
	return f, nil
}

func (f *File) readVariants(c *checker, n *yamldoc.Node) {
	limit, inherited := min(maxVariants, maxWork/f.root.Size()), 0
	for i, p := range c.Pairs(n, "variants") {
		if i == limit || inherited > maxWork {
			c.Errorf(p.Key, "more than the limit of %d variants for a job of this size", i)
			f.variants = nil
			return
		}
		if !c.name(p.Key, "variant") {
			continue
		}
		v := &variant{key: p.Key, changes: c.Pairs(p.Value, "variant "+p.Key.Text), size: p.Value.Size()}
		if len(v.changes) > 0 && v.changes[0].Key.Text == "from" {
			v.from, v.changes = f.earlier(c, v.changes[0].Value, n), v.changes[1:]
			if v.from == nil {
				continue
			}
			v.size += v.from.size
			inherited += v.from.size
		}
		f.variants, f.byName[p.Key.Text] = append(f.variants, p.Key.Text), v
	}
}

// earlier reads the value of a variant's `from`, and gives nil if it is in error.
func (f *File) earlier(c *checker, n, variants *yamldoc.Node) *variant {
	name, ok := c.Text(n, "from")
	switch {
	case !ok || f.byName[name] != nil || c.Full():
	case variants.Get(name) != nil:
		c.Errorf(n, "a variant can start only from one that is written before it, and %.60s is not", name)
	default:
		c.Errorf(n, "unknown variant %s%s", yamldoc.Quote(name), nearmiss.Hint(name, f.variants))
	}
	return f.byName[name]
}

// Variants gives the names of the file's variants in the order written. The job as written, "", is not among them.
func (f *File) Variants() []string { return slices.Clone(f.variants) }

// Job checks and gives one of the file's jobs: a variant, or for "" the job as written. Each setting has the form
// `dotted.key=VALUE`, with VALUE in YAML, and is applied after the variant.
func (f *File) Job(variant string, settings ...string) (*Job, error) {
	if f.byName[variant] == nil && variant != "" {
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

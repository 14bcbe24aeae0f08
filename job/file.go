package job

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sccheck/sccheck/internal/expr"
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
	name       string
	root       *yamldoc.Node // without `variants`
	variants   []string
	changes    map[string][]yamldoc.Pair
	baseErrors func() Errors // of the job as written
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
	f.baseErrors = sync.OnceValue(func() Errors { return f.errorsWith(nil) })
	f.readVariants(&c, root.Get("variants"))
	if c.Err() != nil {
		f.checkAll(&c.Checker, nil, nil) // so that all errors come at once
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
	j, errs := f.check(variant, settings, changes)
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
	jobs := f.checkAll(&c, settings, changes)
	if err := c.Err(); err != nil {
		return nil, err
	}
	return jobs, nil
}

func (f *File) checkAll(c *yamldoc.Checker, settings []string, changes []yamldoc.Pair) (jobs []*Job) {
	for _, variant := range append([]string{""}, f.variants...) {
		j, errs := f.check(variant, settings, changes)
		jobs = append(jobs, j)
		if c.Add(errs...); c.Full() {
			break
		}
	}
	return jobs
}

func parseSettings(settings []string) ([]yamldoc.Pair, error) {
	var c yamldoc.Checker
	changes := make([]yamldoc.Pair, len(settings))
	for i, setting := range settings {
		changes[i], _ = c.ParseSetting(settingFlag, setting)
	}
	return changes, c.Err()
}

const settingFlag = "--set"

// check blames the variant or the settings for each error that the job does not have without them.
func (f *File) check(variant string, settings []string, changes []yamldoc.Pair) (*Job, Errors) {
	var c checker
	j := c.job(c.edit(f.root, slices.Concat(f.changes[variant], changes)))
	errs := c.Errors()
	if len(errs) == 0 {
		return j, nil
	}
	inVariant, fromSettings := func() Errors { return errs }, f.baseErrors
	if len(settings) > 0 {
		inVariant = sync.OnceValue(func() Errors { return f.errorsWith(f.changes[variant]) })
		fromSettings = sync.OnceValue(func() Errors { return f.errorsWith(changes) })
	}
	for _, e := range errs {
		var causes []string
		if variant != "" && !f.baseErrors().Has(e) && (inVariant().Has(e) || !fromSettings().Has(e)) {
			causes = append(causes, "in variant "+variant)
		}
		if len(settings) > 0 && e.File != settingFlag && !inVariant().Has(e) {
			causes = append(causes, fmt.Sprintf("with --set %.200s", strings.Join(settings, " --set ")))
		}
		e.Context = strings.Join(causes, ", ")
	}
	return nil, errs
}

func (f *File) errorsWith(changes []yamldoc.Pair) Errors {
	var c checker
	c.job(c.edit(f.root, changes))
	return c.Errors()
}

// edit applies a variant and settings. It checks the keys that they remove, since those leave nothing to check later.
func (c *checker) edit(root *yamldoc.Node, changes []yamldoc.Pair) *yamldoc.Node {
	var allowed []yamldoc.Pair
	for _, p := range changes {
		path := strings.Split(p.Key.Text, ".")
		last, known := path[len(path)-1], keysOf(path[:len(path)-1])
		switch {
		case path[0] == "variants":
			c.Errorf(p.Key, "variants cannot be changed by a variant or by %s", settingFlag)
		case p.Value.Kind == yamldoc.Null && known != nil && !slices.Contains(known, last) && !c.Full():
			c.UnknownKey(p.Key, last, yamldoc.Quote(p.Key.Text), known)
		case p.Value.Kind == yamldoc.Null && strings.Contains(last, ":"): // as in {roles.b:3}
			c.ErrorfAt(p.Key, strings.LastIndex(p.Key.Text, ":"), "put a space after the colon")
		case p.Value.Kind == yamldoc.Null && last != "" && !expr.IsName(last):
			c.Errorf(p.Key, "expected `dotted.key: value`, found %s", yamldoc.Quote(p.Key.Text))
		default:
			allowed = append(allowed, p)
		}
	}
	edited, absent := c.Edit(root, allowed)
	const examined = 8 // each is compared with a whole section
	for _, key := range absent[:min(len(absent), examined)] {
		// Removing what is absent is harmless, unless a slip leaves in the entry that was meant.
		plural, name, _ := strings.Cut(key.Text, ".")
		section, kind := root.Get(plural), entryKinds[plural]
		if kind != "" && section != nil && section.Get(name) == nil && !strings.Contains(name, ".") {
			c.slip(key, name, kind, section)
		}
	}
	return edited
}

var entryKinds = map[string]string{"roles": "role", "commitments": "commitment", "moves": "move", "properties": "property"}

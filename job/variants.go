package job

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

const settingFlag = "--set"

func parseSettings(settings []string) ([]yamldoc.Pair, error) {
	var c yamldoc.Checker
	changes := make([]yamldoc.Pair, len(settings))
	for i, setting := range settings {
		changes[i], _ = c.ParseSetting(settingFlag, setting)
	}
	return changes, c.Err()
}

// reading checks the jobs of a file under one list of settings.
type reading struct {
	file     *File
	settings []string
	changes  []yamldoc.Pair // the settings, parsed
	memo     expr.Memo
	expanded int // characters that definitions have added, over all the jobs so far

	asWritten, withSettings func() Errors // the errors without any variant
}

func (f *File) reading(settings []string, changes []yamldoc.Pair) *reading {
	r := &reading{file: f, settings: settings, changes: changes, memo: expr.Memo{}}
	r.asWritten, r.withSettings = r.errorsWith(nil), r.errorsWith(changes)
	return r
}

func (r *reading) check(changes []yamldoc.Pair) (*Job, Errors) {
	c := checker{scope: expr.Scope{Memo: r.memo}}
	j := c.job(c.edit(r.file.root, changes))
	r.expanded += c.scope.Expanded
	return j, c.Errors()
}

// errorsWith puts the check off until its errors are asked for.
func (r *reading) errorsWith(changes []yamldoc.Pair) func() Errors {
	return sync.OnceValue(func() Errors {
		_, errs := r.check(changes)
		return errs
	})
}

func (r *reading) all(c *yamldoc.Checker) (jobs []*Job) {
	for _, variant := range append([]string{""}, r.file.variants...) {
		j, errs := r.job(variant)
		jobs = append(jobs, j)
		c.Add(errs...)
		if r.expanded > maxExpansion && c.Err() == nil {
			c.Errorf(r.file.byName[variant].key, "written out in each variant, the definitions add more than the limit of "+
				"%d characters in all", maxExpansion)
		}
		if c.Full() || r.expanded > maxExpansion {
			break
		}
	}
	return jobs
}

// job blames the variant or the settings for each error that the job does not have without them.
func (r *reading) job(variant string) (*Job, Errors) {
	j, errs := r.check(append(r.file.changes(variant), r.changes...))
	inVariant := func() Errors { return errs }
	if len(r.settings) > 0 {
		inVariant = r.errorsWith(r.file.changes(variant))
	}
	for _, e := range errs {
		var causes []string
		if variant != "" && !r.asWritten().Has(e) && (inVariant().Has(e) || !r.withSettings().Has(e)) {
			causes = append(causes, "in variant "+variant)
		}
		if len(r.settings) > 0 && e.File != settingFlag && !inVariant().Has(e) {
			causes = append(causes, fmt.Sprintf("with --set %.200s", strings.Join(r.settings, " --set ")))
		}
		e.Context = strings.Join(causes, ", ")
	}
	return j, errs
}

// edit applies a variant and settings. It checks the keys that they remove, since those leave nothing to check later.
func (c *checker) edit(root *yamldoc.Node, changes []yamldoc.Pair) *yamldoc.Node {
	var allowed []yamldoc.Pair
	for _, p := range changes {
		path := yamldoc.Path(p.Key.Text)
		last, known := path[len(path)-1], keysOf(path[:len(path)-1])
		heading, _, _ := strings.Cut(last, "(")
		switch {
		case path[0] == "variants":
			c.Errorf(p.Key, "variants cannot be changed by a variant or by %s", settingFlag)
		case p.Key.Text == "from":
			c.Errorf(p.Key, "`from` must be the first key of a variant")
		case p.Value.Kind == yamldoc.Null && len(path) == 3 && path[0] == "log": // its names are another program's
			allowed = append(allowed, p)
		case p.Value.Kind == yamldoc.Null && known != nil && !slices.Contains(known, last) && !c.Full():
			c.UnknownKey(p.Key, last, yamldoc.Quote(p.Key.Text), known)
		case p.Value.Kind == yamldoc.Null && strings.Contains(last, ":"): // as in {roles.b:3}
			c.ErrorfAt(p.Key, strings.LastIndex(p.Key.Text, ":"), "put a space after the colon")
		case p.Value.Kind == yamldoc.Null && last != "" && !expr.IsName(heading):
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

var entryKinds = map[string]string{
	"roles": "role", "commitments": "commitment", "messages": "message", "moves": "move", "properties": "property",
}

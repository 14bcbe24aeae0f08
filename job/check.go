package job

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// The keys of each mapping whose keys are fixed.
var (
	jobKeys = []string{
		"sccheck", "name", "about", "roles", "commitments", "moves", "replies", "network", "clocks", "check",
		"properties", "expect", "variants",
	}
	commitmentKeys = []string{"debtor", "creditor"}
	moveKeys       = []string{"by", "say", "do", "to", "when", "times", "urgency"}
	repliesKeys    = []string{"match", "admit", "timed"}
	networkKeys    = []string{"order", "delay", "lose", "duplicate"}
	propertyKeys   = append(names(Always, Whenever), "eventually", "for")
)

// keysOf gives the keys of the mapping at a path, or nil if they are not fixed.
func keysOf(path []string) []string {
	switch len(path) {
	case 0:
		return jobKeys
	case 1:
		return map[string][]string{"replies": repliesKeys, "network": networkKeys}[path[0]]
	case 2:
		return map[string][]string{"commitments": commitmentKeys, "moves": moveKeys, "properties": propertyKeys}[path[0]]
	}
	return nil
}

// checker builds a job from a tree. It leaves a nil where a name is in error, and checks nothing against that, so that
// one fault gives one message.
type checker struct {
	yamldoc.Checker
	Job
	scope  expr.Scope
	linked map[[2]int]bool // the pairs of roles that have something between them
	pairs  int             // and the number of pairs of their agents
}

// format checks that the tree is meant as a job that this release can read. If not, other errors would be noise.
func (c *checker) format(root *yamldoc.Node) bool {
	if root.Kind != yamldoc.Map {
		c.Errorf(root, "a job must be a mapping that starts with `sccheck: %d`", version)
		return false
	}
	n := root.Get("sccheck")
	if n == nil {
		return true
	}
	if v, err := yamldoc.ParseInt(n.Text); err == nil && v > version {
		c.Errorf(n, "this job has format version %d, but this release reads version %d: upgrade sccheck", v, version)
		return false
	}
	if root.Get("job") != nil && root.Get("steps") != nil {
		c.Errorf(root, "this is a saved run, not a job: use `sccheck show` or `sccheck replay`")
		return false
	}
	return true
}

// job gives nil if there are errors.
func (c *checker) job(root *yamldoc.Node) *Job {
	fields := c.Fields(root, "the job", jobKeys...)
	if fields["sccheck"] == nil {
		c.Errorf(root, "the job lacks its format version: start it with `sccheck: %d`", version)
	}
	c.Int(fields["sccheck"], "the format version", 1, version)
	c.Require(root, fields, "the job", "roles", "commitments", "moves")
	c.Name, c.About = c.freeText(fields["name"], "name"), c.freeText(fields["about"], "about")
	c.network(fields["network"])
	if c.roles(fields["roles"]) {
		c.clocks(fields["clocks"])
		c.replies(fields["replies"])
		if c.commitments(fields["commitments"]) && c.moves(fields["moves"]) {
			c.properties(fields)
		}
	}
	if c.Err() != nil {
		return nil
	}
	j := c.Job
	j.Log = &Log{}
	j.document, j.ageLimits = document(root, &j), ageLimits(&j)
	return &j
}

func (c *checker) freeText(n *yamldoc.Node, what string) string {
	if n == nil || n.Kind == yamldoc.Null {
		return ""
	}
	text, _ := c.Text(n, what)
	return strings.TrimSpace(text)
}

// entries reads a mapping of names. It reports false if that is missing or too wrong to look names up in.
func (c *checker) entries(n *yamldoc.Node, kind, plural string) ([]yamldoc.Pair, bool) {
	pairs := c.Pairs(n, plural)
	if len(pairs) > maxEntries {
		c.Errorf(pairs[maxEntries].Key, "more than the limit of %d %s", maxEntries, plural)
		return nil, false
	}
	for _, p := range pairs {
		c.name(p.Key, kind)
	}
	return pairs, n != nil && (n.Kind == yamldoc.Map || n.Kind == yamldoc.Null)
}

// entry reads the fields of one entry of a section. One that a dotted key created and left incomplete is likely a slip
// for another.
func (c *checker) entry(
	section *yamldoc.Node, p yamldoc.Pair, kind string, keys []string, required ...string,
) map[string]*yamldoc.Node {
	fields := c.Fields(p.Value, titled(kind, p.Key), keys...)
	incomplete := slices.ContainsFunc(required, func(key string) bool { return fields[key] == nil })
	if p.Value.Implied && incomplete && !c.Full() && c.slip(p.Key, p.Key.Text, kind, section) {
		return nil
	}
	c.Require(p.Key, fields, titled(kind, p.Key), required...)
	return fields
}

// slip reports a name in a dotted key if it is a near miss of another entry of the section.
func (c *checker) slip(key *yamldoc.Node, name, kind string, section *yamldoc.Node) bool {
	meant, ok := nearmiss.Find(name, slices.DeleteFunc(section.Keys(), func(k string) bool { return k == name }))
	if ok {
		c.ErrorfAt(key, strings.LastIndex(key.Text, name), "there is no %s %s to change; did you mean %s?",
			kind, yamldoc.Quote(name), yamldoc.Quote(meant))
	}
	return ok
}

var underscores = strings.NewReplacer("-", "_", " ", "_")

func (c *checker) name(key *yamldoc.Node, kind string) bool {
	switch joined := underscores.Replace(key.Text); {
	case joined != key.Text && expr.IsName(joined):
		c.Errorf(key, "%s cannot name a %s: a name has only letters, digits and _; write %s",
			yamldoc.Quote(key.Text), kind, yamldoc.Quote(joined))
	case !expr.IsName(key.Text):
		c.Errorf(key, "%s cannot name a %s: a name is a letter or _, then letters, digits and _",
			yamldoc.Quote(key.Text), kind)
	case utf8.RuneCountInString(key.Text) > maxName:
		c.Errorf(key, "this name is longer than the limit of %d characters", maxName)
	default:
		return true
	}
	return false
}

// titled names an entry for messages.
func titled(kind string, key *yamldoc.Node) string { return fmt.Sprintf("%s %.60s", kind, key.Text) }

// report records the errors of an expression, or of a token.
func (c *checker) report(n *yamldoc.Node, errs []expr.Error) {
	for _, e := range errs {
		c.ErrorfAt(n, e.At, "%s", e.Message)
	}
}

type enum interface {
	~uint8
	fmt.Stringer
}

func names[E enum](first, last E) (words []string) {
	for e := first; e <= last; e++ {
		words = append(words, e.String())
	}
	return words
}

// choice reads one of a range of constants by its name. It gives the fallback if n is absent or wrong.
func choice[E enum](c *checker, n *yamldoc.Node, what string, first, last, fallback E) E {
	if n == nil {
		return fallback
	}
	if i, ok := c.Choice(n, what, names(first, last)...); ok {
		return first + E(i)
	}
	return fallback
}

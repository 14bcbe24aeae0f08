package job

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/model"
)

// The keys of each mapping whose keys are fixed.
var (
	jobKeys = []string{
		"sccheck", "name", "about", "roles", "define", "vars", "commitments", "messages", "moves", "replies", "network",
		"clocks", "crashes", "check", "properties", "expect", "log", "variants",
	}
	variableKeys   = []string{"values", "start"}
	commitmentKeys = []string{"debtor", "creditor", "with", "initially", "once", "if", "then", "within"}
	messageKeys    = []string{"from", "to", "with", "say"}
	moveKeys       = []string{"by", "on", "say", "do", "to", "peer", "with", "when", "then", "times", "urgency"}
	repliesKeys    = []string{"match", "admit", "timed"}
	networkKeys    = []string{"order", "delay", "lose", "duplicate", "reliable"}
	crashKeys      = []string{"forgets", "times", "down"}
	propertyKeys   = append(names(ownKinds...), "eventually", "for", "within")
	logKeys        = []string{"message", "from", "to", "conversation", "time", "with", "names", "tick"}
)

// keysOf gives the keys of the mapping at a path, or nil if they are not fixed.
func keysOf(path []string) []string {
	switch len(path) {
	case 0:
		return jobKeys
	case 1:
		return map[string][]string{"replies": repliesKeys, "network": networkKeys, "log": logKeys}[path[0]]
	case 2:
		return map[string][]string{
			"commitments": commitmentKeys, "messages": messageKeys, "moves": moveKeys, "crashes": crashKeys,
			"properties": propertyKeys,
		}[path[0]]
	case 3:
		return map[string][]string{"vars": variableKeys}[path[0]]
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

	messages       map[string]*Message
	declared       []declaration // every name, for the rules on which must differ
	badDefinition  bool          // a definition is in error, so that looking one up would only give noise
	badDeclaration bool          // any name or domain is in error, so that reading an expression would only give noise
}

// keyed is an entry of a section, with its fields.
type keyed struct {
	key    *yamldoc.Node
	fields map[string]*yamldoc.Node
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
	fields := c.fields(root, "the job", jobKeys)
	if fields["sccheck"] == nil {
		c.Errorf(root, "the job lacks its format version: start it with `sccheck: %d`", version)
	}
	c.Int(fields["sccheck"], "the format version", 1, version)
	c.Require(root, fields, "the job", "roles", "moves")
	c.Name, c.About = c.freeText(fields["name"], "name"), c.freeText(fields["about"], "about")
	c.definitions(fields["define"])
	network := c.network(fields["network"])
	if c.roles(fields["roles"]) {
		c.clocks(fields["clocks"])
		c.replies(fields["replies"])
		c.variables(fields["vars"])
		c.activity(root, fields, network)
	}
	if c.Err() != nil {
		return nil
	}
	j := c.Job
	j.document, j.ageLimits = document(root, &j), ageLimits(j.Moves, c.scope.Moves.Names)
	return &j
}

// activity reads what the roles do, and what is asked of that. Every name is declared before any expression is read.
func (c *checker) activity(root *yamldoc.Node, fields, network map[string]*yamldoc.Node) {
	commitments, ok := c.commitments(fields["commitments"])
	if !ok {
		return
	}
	moves, ok := c.movesAndMessages(fields["moves"], fields["messages"])
	if !ok {
		return
	}
	c.crashes(fields["crashes"])
	c.handlers(moves)
	c.distinctNames()
	for i, k := range c.Commitments {
		c.conditions(k, commitments[i])
	}
	c.reliable(network["reliable"])
	c.asynchronous(network, fields["replies"].Get("match"))
	c.log(fields["log"])
	for i, m := range c.Moves {
		c.behaviour(m, moves[i])
	}
	c.finite(moves)
	c.properties(root, fields)
	for i, r := range c.Roles {
		r.Ordered = c.scope.Roles.Items[i].Ordered
	}
}

// neverLeftOut has the keys for which an empty list or mapping says something, or else is an error.
var neverLeftOut = []string{"check", "forgets", "sccheck", "roles", "moves", "values"}

// fields reads a mapping whose keys are fixed. An empty list or mapping counts as left out.
func (c *checker) fields(n *yamldoc.Node, what string, keys []string) map[string]*yamldoc.Node {
	fields := c.Fields(n, what, keys...)
	maps.DeleteFunc(fields, func(key string, n *yamldoc.Node) bool {
		return n.Empty() && !slices.Contains(neverLeftOut, key)
	})
	return fields
}

func (c *checker) freeText(n *yamldoc.Node, what string) string {
	if n == nil || n.Kind == yamldoc.Null {
		return ""
	}
	text, _ := c.Text(n, what)
	return strings.TrimSpace(text)
}

// entries reads a mapping of names. It reports false if that is too wrong to look names up in.
func (c *checker) entries(n *yamldoc.Node, kind, plural string) ([]yamldoc.Pair, bool) {
	pairs, ok := c.limited(n, plural, plural, maxEntries)
	for _, p := range pairs {
		c.name(p.Key, kind)
	}
	return pairs, ok
}

// limited reads a mapping of at most so many entries, and reports whether it was one or was absent.
func (c *checker) limited(n *yamldoc.Node, what, plural string, limit int) ([]yamldoc.Pair, bool) {
	pairs := c.Pairs(n, what)
	if len(pairs) > limit {
		c.Errorf(pairs[limit].Key, "more than the limit of %d %s", limit, plural)
		return nil, false
	}
	return pairs, n == nil || n.IsMapping()
}

// entry reads the fields of one entry of a section. One that a dotted key created and left incomplete is likely a slip
// for another.
func (c *checker) entry(
	section *yamldoc.Node, p yamldoc.Pair, kind string, keys []string, required ...string,
) map[string]*yamldoc.Node {
	fields := c.fields(p.Value, titled(kind, p.Key), keys)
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
	default:
		return c.shortName(key, key.Text)
	}
	return false
}

func (c *checker) shortName(key *yamldoc.Node, name string) bool {
	short := utf8.RuneCountInString(name) <= maxName
	if !short {
		c.Errorf(key, "this name is longer than the limit of %d characters", maxName)
	}
	return short
}

// titled names an entry for messages.
func titled(kind string, key *yamldoc.Node) string { return fmt.Sprintf("%s %.60s", kind, key.Text) }

// report records the errors of an expression, or of a token.
func (c *checker) report(n *yamldoc.Node, errs []expr.Error) {
	for _, e := range errs {
		c.ErrorfAt(n, e.At, "%s", e.Message)
	}
}

// number reads a whole number or a constant. The words are what else the caller allows, for the message.
func (c *checker) number(n *yamldoc.Node, what string, least, most int, words ...string) (int, bool) {
	if n == nil {
		return 0, false
	}
	name, negated := strings.CutPrefix(n.Text, "-")
	value, isConstant := c.scope.Constants.Get(name)
	if negated {
		value = -value
	}
	_, misspelt := nearmiss.Find(name, c.scope.Constants.Names)
	_, err := yamldoc.ParseInt(name)
	switch {
	case isConstant && least <= value && value <= most:
		return value, true
	case c.badDefinition && expr.IsName(name):
	case isConstant:
		c.Errorf(n, "%s must be from %d to %d, but %.60s is %d", what, least, most, n.Text, value)
	case err != nil && (c.scope.Defines(name) || misspelt):
		c.Errorf(n, "%s", c.scope.NoConstant(expr.Word{Text: name}))
	case len(c.scope.Constants.Names) > 0 && strings.ContainsAny(name, "+-"):
		c.Errorf(n, "%s must be one number or constant: name the sum under `define`", what)
	default:
		return c.Int(n, what, least, most, words...)
	}
	return 0, false
}

// ticks reads a number of ticks, and gives the fallback if n is absent or wrong.
func (c *checker) ticks(n *yamldoc.Node, what string, fallback model.Tick, words ...string) model.Tick {
	if ticks, ok := c.number(n, what, 0, maxTicks, words...); ok {
		return model.Tick(ticks)
	}
	return fallback
}

func names[E fmt.Stringer](values ...E) (words []string) {
	for _, e := range values {
		words = append(words, e.String())
	}
	return words
}

// choice reads one of some constants by its name. It gives the fallback if n is absent or wrong.
func choice[E fmt.Stringer](c *checker, n *yamldoc.Node, what string, fallback E, values ...E) E {
	if n == nil {
		return fallback
	}
	if i, ok := c.Choice(n, what, names(values...)...); ok {
		return values[i]
	}
	return fallback
}

package job

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

func (c *checker) crashes(n *yamldoc.Node) {
	for _, p := range c.Pairs(n, "crashes") {
		r := c.role(p.Key, "a role")
		if p.Value.Empty() {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%.60s never crashes, since its entry under `crashes` is empty: "+
				"for crashes that lose nothing, write `forgets: []`", p.Key.Text))
			continue
		}
		what := titled("the crashes of", p.Key)
		fields := c.fields(p.Value, what, crashKeys)
		if fields != nil && fields["forgets"] == nil {
			c.Errorf(p.Key, "say what a crash of %.60s loses: `forgets: [VARIABLE, COMMITMENT]`, or `forgets: []`", p.Key.Text)
		}
		if r == nil {
			continue
		}
		r.Crash = &Crash{Times: 1, Down: Unlimited}
		c.scope.Roles.Items[c.index(r)].Crashes = true
		if times, ok := c.number(fields["times"], "times", 0, maxTimes); ok {
			r.Crash.Times = times
		}
		switch down := fields["down"]; {
		case down != nil && down.Text == "forever":
			r.Crash.Forever = true
		case down == nil || down.Text != "unbounded":
			r.Crash.Down = c.ticks(down, "down", 0, "unbounded", "forever")
		}
		for _, item := range c.List(fields["forgets"], "forgets") {
			c.forget(r, item)
		}
	}
}

// forget adds a variable or a commitment, or both if they share the name, to what a role's crashes lose.
func (c *checker) forget(r *Role, n *yamldoc.Node) {
	name, ok := c.Text(n, "an entry of forgets")
	if !ok || c.badDeclaration || c.Full() {
		return
	}
	own := &c.scope.Roles.Items[c.index(r)].Variables
	v, isVariable := own.Get(name)
	if isVariable {
		r.Crash.Variables = appendOnce(r.Crash.Variables, c.Variables[v.Number])
	}
	i, isCommitment := c.scope.Commitments.Find(name)
	switch {
	case isCommitment && c.Commitments[i].involves(r):
		r.Crash.Commitments = appendOnce(r.Crash.Commitments, c.Commitments[i])
	case isVariable:
	case isCommitment:
		c.Errorf(n, "%.60s is no party to %.60s, so it has no copy to forget", r.Name, name)
	case strings.Contains(name, "("):
		c.Errorf(n, "a table or a commitment is forgotten as a whole: write its name alone")
	default:
		c.Errorf(n, "%.60s has no variable or commitment %s%s", r.Name, yamldoc.Quote(name),
			nearmiss.Hint(name, slices.Concat(own.Names, c.scope.Commitments.Names)))
	}
}

func appendOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (c *checker) canCrash() bool {
	return slices.ContainsFunc(c.Roles, func(r *Role) bool { return r.Crash != nil })
}

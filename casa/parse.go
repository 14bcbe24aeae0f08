package casa

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sccheck/sccheck/casa/internal/fipa"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

const (
	formatVersion = 1
	maxNames      = 500 // of performatives, of actions, and of policies
	maxOperators  = 50  // of one policy
)

// Parse reads a policy set, whose format docs/observe.md describes. The error lists every fault, each as
// file:line:column.
func Parse(filename string, data []byte) (*Policies, error) {
	var p parser
	root := p.Parse(filename, data)
	if root == nil || !p.readable(root) {
		return nil, p.Err()
	}
	keys := []string{"version", "performatives", "actions", "policies"}
	fields := p.Fields(root, "a policy set", append(keys, "everyone")...)
	p.Require(root, fields, "a policy set", keys...)
	p.performatives = p.lattice(fields["performatives"], "performative")
	p.actions = p.lattice(fields["actions"], "action")
	var policies []*policy
	for _, pair := range p.declarations(fields["policies"], "policies") {
		policies = append(policies, p.policy(pair.Key.Text, pair.Value))
	}
	var everyone []string
	for _, n := range yamldoc.OneOrMore(fields["everyone"]) {
		name, _ := p.Text(n, "a receiver in everyone")
		everyone = append(everyone, name)
	}
	if err := p.Err(); err != nil {
		return nil, err
	}
	return newPolicies(p.performatives, p.actions, policies, everyone), nil
}

type parser struct {
	yamldoc.Checker
	performatives, actions Lattice
}

// readable checks the version first, since the keys of a later one would only give misleading errors.
func (p *parser) readable(root *yamldoc.Node) bool {
	n := root.Get("version")
	version, _ := p.Int(n, "version", 1, 1<<30)
	if version > formatVersion {
		p.Errorf(n, "this policy set has version %d, and this sccheck reads up to version %d; upgrade it", version, formatVersion)
	}
	return version <= formatVersion
}

func (p *parser) declarations(n *yamldoc.Node, what string) []yamldoc.Pair {
	pairs := p.Pairs(n, what)
	if len(pairs) > maxNames {
		p.Errorf(pairs[maxNames].Key, "there are more %s than the limit of %d", what, maxNames)
		return pairs[:maxNames]
	}
	return pairs
}

func (p *parser) lattice(n *yamldoc.Node, kind string) Lattice {
	if n == nil || n.Kind != yamldoc.Map && n.Kind != yamldoc.Null {
		p.Pairs(n, kind+"s")
		return Lattice{}
	}
	l := Lattice{above: map[string][]string{}}
	parents := map[string][]*yamldoc.Node{}
	for _, pair := range p.declarations(n, kind+"s") {
		name := fipa.Normal(pair.Key.Text)
		switch {
		case name == "" || strings.ContainsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == '(' || r == ')' }):
			p.Errorf(pair.Key, "the %s %s must be one word, with no bracket", kind, yamldoc.Quote(pair.Key.Text))
		case l.Has(name):
			p.Errorf(pair.Key, "the %s %s is declared twice; case does not count, and _ is -", kind, yamldoc.Quote(name))
			continue
		}
		l.names, l.above[name] = append(l.names, name), []string{name}
		if pair.Value.Kind != yamldoc.Null {
			parents[name] = yamldoc.OneOrMore(pair.Value)
		}
	}
	for _, name := range l.names {
		p.climb(l, parents, []string{name})
	}
	return l
}

// climb finds the ancestors of the last name of a path, and takes that name out of parents.
func (p *parser) climb(l Lattice, parents map[string][]*yamldoc.Node, path []string) {
	name := path[len(path)-1]
	own := parents[name]
	delete(parents, name)
	seen := map[string]bool{}
	for _, n := range own {
		parent := p.member(n, l, "parent")
		if i := slices.Index(path, parent); i >= 0 {
			p.Errorf(n, "a cycle: %.200s is under %.60s", strings.Join(path[i:], " is under "), parent)
			continue
		}
		if parent == "" || seen[parent] {
			continue
		}
		p.climb(l, parents, append(path, parent))
		for _, ancestor := range l.above[parent] {
			if !seen[ancestor] {
				l.above[name], seen[ancestor] = append(l.above[name], ancestor), true
			}
		}
	}
}

// member reads a name that must be in a lattice. It gives "" if it is absent or wrong.
func (p *parser) member(n *yamldoc.Node, l Lattice, what string) string {
	text, ok := p.Text(n, what)
	if name := fipa.Normal(text); ok && l.Has(name) {
		return name
	}
	if ok && l.above != nil && !p.Full() { // a lattice that is missing has been reported once
		p.Errorf(n, "unknown %s %s%s", what, yamldoc.Quote(text), nearmiss.Hint(text, l.names))
	}
	return ""
}

func (p *parser) policy(name string, n *yamldoc.Node) *policy {
	what := "policy " + yamldoc.Quote(name)
	fields := p.Fields(n, what, "performative", "inherited", "sender", "protocol", "except-protocol", "operators")
	p.Require(n, fields, what, "performative", "operators")
	inherited, stated := p.Bool(fields["inherited"], "inherited")
	result := &policy{
		name:         name,
		performative: p.member(fields["performative"], p.performatives, "performative"),
		inherited:    inherited || !stated,
	}
	protocol, _ := p.Text(fields["protocol"], "protocol")
	exceptProtocol, _ := p.Text(fields["except-protocol"], "except-protocol")
	result.protocol, result.exceptProtocol = fipa.Normal(protocol), fipa.Normal(exceptProtocol)
	result.sender, _ = p.Text(fields["sender"], "sender")
	for i, operator := range yamldoc.OneOrMore(fields["operators"]) {
		if i == maxOperators {
			p.Errorf(operator, "%s has more operators than the limit of %d", what, maxOperators)
			break
		}
		result.rules = append(result.rules, p.rule(operator))
	}
	return result
}

func (p *parser) rule(n *yamldoc.Node) *rule {
	fields := p.Fields(n, "an operator", "add", "delete", "debtor", "standing", "unless", "state", "scope")
	p.Require(n, fields, "an operator", "debtor")
	debtor, _ := p.Choice(fields["debtor"], "debtor", "sender", "receiver", "in-reply-to")
	r := &rule{delete: fields["delete"] != nil, debtor: party(debtor)}
	switch {
	case fields == nil:
	case r.delete == (fields["add"] != nil):
		p.Errorf(n, "an operator needs either `add: ACTION` or `delete: ACTION`")
	case r.delete:
		p.forbid(fields, "a delete", "standing", "unless")
		p.Require(n, fields, "a delete", "state")
		state, _ := p.Choice(fields["state"], "state", stateNames[Fulfilled:]...)
		scope, _ := p.Choice(fields["scope"], "scope", "message", "conversation")
		r.action, r.state, r.wide = p.member(fields["delete"], p.actions, "action"), Fulfilled+State(state), scope == 1
	default:
		p.forbid(fields, "an add", "state", "scope")
		if r.debtor == absentee {
			p.Errorf(fields["debtor"], "the debtor of an add must be sender or receiver")
		}
		if r.debtor == receiver {
			p.forbid(fields, "an add whose debtor is the receiver", "unless")
		}
		if standing, _ := p.Bool(fields["standing"], "standing"); standing {
			r.state = Standing
		}
		r.action, r.unless = p.member(fields["add"], p.actions, "action"), p.member(fields["unless"], p.actions, "action")
	}
	return r
}

func (p *parser) forbid(fields map[string]*yamldoc.Node, what string, keys ...string) {
	for _, key := range keys {
		if n := fields[key]; n != nil {
			p.Errorf(n, "%s cannot have the key %q", what, key)
		}
	}
}

package expr

import (
	"fmt"
	"slices"
	"strings"
)

// ownRecord gives the holder of a query that names none.
func (p *parser) ownRecord(function Word) Name {
	if p.place == inProperty {
		p.errorf(function, "a property must say whose record it reads, as in `AGENT.%s(…)`", function.Text)
		return Name{Role: Unknown}
	}
	return p.self
}

// query parses from the bracket after the function's name.
func (p *parser) query(start int, holder Name, function Word) term {
	q := &Query{Func: Func(slices.Index(Functions, function.Text)), Holder: holder}
	kind, table := ACommitment, &p.scope.Commitments
	if q.Func.OfMove() {
		kind, table = p.kindAskedBy(q.Func), &p.scope.Moves
	}
	p.expect("(", "(")
	name := p.name("the name of a " + string(kind))
	var known bool
	q.Subject, known = table.Find(name.Text)
	switch {
	case !known:
		p.unknown(kind, name)
		p.stopped = p.stopped || p.ahead(0) == "("
	case kind == ACommitment:
		q.Keys = p.keys(name, table.Items[q.Subject].Fields)
	case p.ahead(0) == "(" && q.Func == Age:
		p.fail(p.peek(), "age is that of the latest %.60s, whatever its values; for a timer for each value, "+
			"use a move or a message for each, or a commitment's `within`", name.Text)
	case p.ahead(0) == "(":
		p.fail(p.peek(), "%s counts every %.60s, whatever its values; to tell them apart, keep a table", q.Func, name.Text)
	}
	var other *term
	if p.take(",") {
		if p.ahead(0) == ")" {
			p.unexpected("an agent")
		}
		written := p.nested(p.term)
		other = &written
	}
	p.expect(")", "a comma or )")
	q.Source = p.since(start)
	if known && !p.stopped {
		p.fit(q, table.Items[q.Subject], p.words[start].Word, name, other)
	}
	switch {
	case q.Func == Age && p.place == inGuard:
		return term{Expr: q, word: function, sort: anAge}
	case q.Func == Age:
		p.errorf(function, "age is for guards only")
	}
	return term{Expr: q, word: function}
}

// kindAskedBy gives the word for what a function of a move or a message takes, in this job.
func (p *parser) kindAskedBy(f Func) Kind {
	if moves := p.scope.Moves.Items; f != Made && len(moves) > 0 && moves[len(moves)-1].Declared {
		return AMessage
	}
	return AMove
}

func (p *parser) keys(name Word, keys []Field) []Expr {
	if len(keys) == 0 {
		if p.ahead(0) == "(" {
			p.fail(name, "the commitment %.60s has no keys", name.Text)
		}
		return nil
	}
	domains := make([]*Domain, len(keys))
	for i, key := range keys {
		domains[i] = key.Domain
	}
	return p.list(name, domains, asKey, "key", func() string {
		return name.Text + "(" + strings.Join(FieldNames(keys), ", ") + ")"
	})
}

// fit checks that the query can be other than 0, and sets its other agent, which is nil if it was left out.
func (p *parser) fit(q *Query, s Subject, first, name Word, other *term) {
	never := func(at Word, format string, args ...any) {
		p.errorf(at, "%.80s can only be 0: "+format, append([]any{q.Source}, args...)...)
	}
	if q.Holder.Role == Unknown || slices.Contains(s.Parties[:], Unknown) {
		return
	}
	role := func(i int) string { return p.scope.Roles.Names[i] }
	holder, from, to := q.Holder.Role, s.Parties[0], s.Parties[1]
	ofMaking := q.Func == Made || q.Func == Age && s.Silent
	otherRole := to
	if holder != from {
		otherRole = from
	}
	switch {
	case q.Func == Made && s.Declared:
		never(name, "%s is a message, not a move; did you mean \"sent\"?", name)
	case ofMaking && holder != from:
		never(first, "%s is made by %s, not by %s", name, role(from), role(holder))
	case !ofMaking && s.Deed:
		never(name, "%s is a `do` move, which makes no utterance; ask performed or failed of its commitment", name)
	case !ofMaking && s.Silent:
		never(name, "the move %s is no message; did you mean \"made\"?", name)
	case slices.Contains([]Func{Open, Expired, Agreed, Refused}, q.Func) && !s.Proposes:
		never(name, "%s proposes nothing; name the move that makes the proposal", name)
	case holder != from && holder != to:
		never(first, "%s is between %s and %s, and %s is neither", name, role(from), role(to), role(holder))
	case q.Func == Sent && holder != from:
		never(first, "%s is sent by %s, not by %s; did you mean \"received\"?", name, role(from), role(to))
	case q.Func == Received && holder != to:
		never(first, "%s is received by %s, not by %s; did you mean \"sent\"?", name, role(to), role(from))
	case otherRole == NoRole && other != nil:
		p.errorf(other.word, "the move %s has no peer: write `%s(%.60s)`", name, q.Func, name.Text)
	case otherRole == NoRole:
		q.Other = Name{Role: NoRole, Slot: Sole}
	case other == nil:
		q.Other = p.omitted(q, otherRole, name)
	case other.sort == anAgent && other.domain.Role != otherRole:
		never(other.word, "the other party of %s has the role %s, but %.60q has the role %s",
			name, role(otherRole), other.String(), other.domain.RoleName)
	default:
		e := p.into(*other, p.scope.agentsOf(otherRole), asKey, "the other party of "+name.Text)
		q.Other = Name{Name: e.String(), Role: otherRole, Slot: Computed, From: e}
		if named, ok := e.(*Bound); ok {
			q.Other = named.Name
		}
	}
}

func (p *parser) omitted(q *Query, role int, name Word) Name {
	agent, ok := p.implied(role)
	if !ok {
		example := fmt.Sprintf("%.80s, x)", strings.TrimSuffix(q.String(), ")"))
		if q.Func == Age {
			example += " > 2"
		}
		p.errorf(name, "the role %s has several agents: say which, as in `any(%s for x in %[1]s)`", agent.Name, example)
	}
	return agent
}

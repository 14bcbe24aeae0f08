package expr

import (
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/nearmiss"
)

var functions = func() (names []string) {
	for f := Accepted; f <= Age; f++ {
		names = append(names, f.String())
	}
	return names
}()

// query parses from the bracket after the function's name. The holder is nil if it was omitted.
func (p *parser) query(start int, holder *Word, function Word) Expr {
	f := slices.Index(functions, function.Text)
	if f < 0 {
		known := slices.Concat(functions, []string{"all", "any", "count", "sum", "not"})
		p.fail(function, "unknown function %s%s", function, nearmiss.Hint(function.Text, known))
		return &Number{}
	}
	q := &Query{Func: Func(f), Holder: p.holder(holder, function)}
	kind, table := ACommitment, &p.scope.Commitments
	if q.Func.OfMove() {
		kind, table = AMove, &p.scope.Moves
	}
	p.expect("(", "(")
	name := p.name("the name of a " + string(kind))
	var known bool
	if q.Subject, known = table.Find(name.Text); !known {
		p.unknown(kind, name)
	}
	other := Word{At: name.At}
	if p.take(",") {
		other = p.name("an agent")
		q.Other = p.agent(other)
	}
	p.expect(")", "a comma or )")
	q.Source = p.since(start)
	if known {
		p.fit(q, table.Items[q.Subject], p.words[start], name, other)
	}
	switch {
	case q.Func == Age && p.guard:
		return ageTerm{q, function}
	case q.Func == Age:
		p.errorf(function, "age is for guards only")
	}
	return q
}

func (p *parser) holder(written *Word, function Word) Name {
	switch {
	case p.guard && written == nil:
		return p.bound[Self]
	case p.guard && written.Text == "self":
		p.errorf(*written, "a guard always reads the agent's own records: leave out `self.`")
	case p.guard:
		p.errorf(*written, "a guard cannot read another agent's record: an agent sees only its own, so leave out `%.60s.`",
			written.Text)
	case written == nil:
		p.errorf(function, "a property must say whose record it reads, as in `AGENT.%s(…)`", function.Text)
	default:
		return p.agent(*written)
	}
	return Name{Role: Unknown}
}

// fit checks that the query can be other than 0, and fills in the other agent if its word is empty.
func (p *parser) fit(q *Query, s Subject, first, name, other Word) {
	never := func(at Word, format string, args ...any) {
		p.errorf(at, "%.80s can only be 0: "+format, append([]any{q.Source}, args...)...)
	}
	if q.Holder.Role == Unknown || slices.Contains(s.Parties[:], Unknown) {
		return
	}
	roles := p.scope.Roles.Names
	side := slices.Index(s.Parties[:], q.Holder.Role)
	a, b := roles[s.Parties[0]], roles[s.Parties[1]]
	switch {
	case s.Deed:
		never(name, "%s is a `do` move, which makes no utterance; ask performed or failed of its commitment", name)
	case Open <= q.Func && q.Func <= Refused && !s.Proposes:
		never(name, "%s proposes nothing; name the move that makes the proposal", name)
	case side < 0:
		never(first, "%s is between %s and %s, and %s is neither", name, a, b, roles[q.Holder.Role])
	case q.Func == Sent && side == 1:
		never(first, "%s is sent by %s, not by %s; did you mean \"received\"?", name, a, b)
	case q.Func == Received && side == 0:
		never(first, "%s is received by %s, not by %s; did you mean \"sent\"?", name, b, a)
	case other.Text == "":
		q.Other = p.omitted(q, s.Parties[1-side], name)
	case q.Other.Role != Unknown && q.Other.Role != s.Parties[1-side]:
		never(other, "the other party of %s has the role %s, but %s has the role %s",
			name, roles[s.Parties[1-side]], other, roles[q.Other.Role])
	}
}

func (p *parser) omitted(q *Query, role int, name Word) Name {
	if p.guard && (p.bound[Peer].Role == role || p.bound[Peer].Role == Unknown) {
		return p.bound[Peer]
	}
	roleName := p.scope.Roles.Names[role]
	p.uses(roleName)
	if p.scope.agents(role) > 1 {
		p.errorf(name, "the role %s has several agents: say which, as in `any(%.80s, x) for x in %[1]s)`",
			roleName, strings.TrimSuffix(q.String(), ")"))
	}
	return Name{Name: roleName, Role: role, Slot: Sole}
}

// find looks a name up among the bound agents, the innermost first, and then among the roles.
func (p *parser) find(name string) (Name, bool) {
	for _, a := range slices.Backward(p.bound) {
		if a.Name == name {
			return a, true
		}
	}
	role, ok := p.scope.Roles.Find(name)
	return Name{Name: name, Role: role, Slot: Sole}, ok
}

func (p *parser) agent(w Word) Name {
	a, ok := p.find(w.Text)
	if !ok || a.Slot == Sole && p.scope.agents(a.Role) > 1 {
		p.noAgent(w, ok)
		a.Role = Unknown
	}
	return a
}

func (p *parser) noAgent(w Word, isRole bool) {
	_, isMove := p.scope.Moves.Find(w.Text)
	_, isCommitment := p.scope.Commitments.Find(w.Text)
	stem := strings.TrimRight(w.Text, "0123456789")
	_, isNumbered := p.scope.Roles.Find(stem)
	switch {
	case p.stopped:
	case isRole:
		p.errorf(w, "the role %s has several agents: bind one, as in `any(… for x in %[1]s)`", w.Text)
	case isNumbered:
		p.errorf(w, "agents of one role are interchangeable, so %s cannot be named: bind one, as in `any(… for x in %s)`",
			w, stem)
	case w.Text == "self" || w.Text == "peer":
		p.errorf(w, "%s is for guards only", w.Text)
	case isMove:
		p.errorf(w, "%s is a move: put it in a query, as in `sent(%s)`", w, w.Text)
	case isCommitment:
		p.errorf(w, "%s is a commitment: put it in a query, as in `accepted(%s)`", w, w.Text)
	default:
		known := slices.Clone(p.scope.Roles.Names)
		for _, a := range p.bound {
			known = append(known, a.Name)
		}
		if meant, ok := nearmiss.Find(w.Text, append(known, "true", "false", "quiet", "not")); ok {
			p.errorf(w, "unknown name %s; did you mean %q?", w, meant)
		} else {
			p.errorf(w, "unknown name %s: it is not a role, and no `for` binds it", w)
		}
	}
}

func (p *parser) unknown(kind Kind, name Word) {
	if !p.stopped {
		p.errorf(name, "%s", p.scope.Explain(kind, name))
	}
}

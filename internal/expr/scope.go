package expr

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/nearmiss"
)

// The limits on an expression. Together they keep its value within 64 bits, and recursion over it shallow.
const (
	MaxNumber   = 1_000_000_000
	MaxTicks    = 10_000      // for a number that an age is compared with
	MaxWords    = 100_000     // names, numbers and signs
	MaxNesting  = 500         // of brackets, `not` and `implies`
	MaxProduct  = 10_000_000  // of the numbers of agents over nested quantifiers and `for` bindings
	MaxUnrolled = 100_000_000 // terms, once every quantifier is written out
	MaxBindings = 100_000     // the product for the `for` bindings alone
)

// Table holds the things of one kind, which are known by their index.
type Table[T any] struct {
	Names []string
	Items []T
	index map[string]int
}

// Add puts an item at the end.
func (t *Table[T]) Add(name string, item T) {
	if t.index == nil {
		t.index = map[string]int{}
	}
	t.index[name] = len(t.Items)
	t.Names, t.Items = append(t.Names, name), append(t.Items, item)
}

// Find gives the index of a name.
func (t *Table[T]) Find(name string) (int, bool) {
	i, ok := t.index[name]
	return i, ok
}

// Scope is what the expressions of a job can name.
type Scope struct {
	Roles       Table[Role]
	Commitments Table[Subject]
	Moves       Table[Subject]
	Memo        Memo // may be nil, or shared with other scopes
}

// Role is what expressions need to know of a role.
type Role struct {
	Agents int // 2 stands for any number, and 0 for a count that is in error
}

// Subject is what expressions need to know of a commitment or a move.
type Subject struct {
	Parties        [2]int // the roles of debtor and creditor, or of `by` and `to`
	Deed, Proposes bool   // of a move
}

// Unknown is a role that is in error. Nothing is checked against it, so that one fault gives one message.
const Unknown = -1

// Error is a fault at a byte offset of the text.
type Error struct {
	At      int
	Message string
}

func errorAt(w Word, format string, args ...any) Error {
	return Error{w.At, fmt.Sprintf(format, args...)}
}

// Kind is what a name can stand for.
type Kind string

// The kinds of name.
const (
	ARole       Kind = "role"
	ACommitment Kind = "commitment"
	AMove       Kind = "move"
)

// Explain says why a name is not of a kind.
func (s *Scope) Explain(kind Kind, name Word) string {
	tables := map[Kind][]string{ARole: s.Roles.Names, ACommitment: s.Commitments.Names, AMove: s.Moves.Names}
	for _, other := range []Kind{ACommitment, AMove, ARole} {
		if slices.Contains(tables[other], name.Text) {
			return fmt.Sprintf("expected a %s, but %s is a %s", kind, name, other)
		}
	}
	return fmt.Sprintf("unknown %s %s%s", kind, name, nearmiss.Hint(name.Text, tables[kind]))
}

// Guard reads the guard of a move between two roles. The expression is only of use if there are no errors.
func (s *Scope) Guard(text string, by, to int) (Expr, []Error) {
	p := parser{scope: s, guard: true, product: 1, bound: []Name{{Name: "self", Role: by, Slot: Self}, {Name: "peer", Role: to, Slot: Peer}}}
	return p.read(text)
}

// Property reads an expression of a property that has these bindings.
func (s *Scope) Property(text string, bindings []Name) (Expr, []Error) {
	p := parser{scope: s, product: min(s.product(bindings), MaxBindings), bound: slices.Clone(bindings)}
	return p.read(text)
}

// Bindings reads `name in role`, or several with commas between, and appends them to the earlier ones.
func (s *Scope) Bindings(text string, earlier []Name) ([]Name, []Error) {
	p := parser{scope: s, bound: earlier, words: Words(text, MaxWords)}
	for more := true; more; more = p.take(",") {
		name := p.peek()
		agent := p.binding()
		if slices.ContainsFunc(p.bound, func(a Name) bool { return a.Name == agent.Name }) {
			p.errorf(name, "%s is bound twice", name)
		}
		if len(p.bound) >= MaxNesting {
			p.fail(name, "more than the limit of %d bindings", MaxNesting)
			break
		}
		p.bound = append(p.bound, agent)
		if s.product(p.bound) > MaxBindings {
			p.fail(name, "the agents can be bound in more than the limit of %d ways", MaxBindings)
		}
	}
	p.expect("", "a comma")
	return p.bound, p.errors
}

func (s *Scope) product(agents []Name) int64 {
	product := int64(1)
	for _, a := range agents {
		product = min(product*s.agents(a.Role), MaxProduct+1)
	}
	return product
}

func (s *Scope) agents(role int) int64 {
	if role == Unknown {
		return 1
	}
	return int64(max(1, s.Roles.Items[role].Agents))
}

package expr

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/nearmiss"
)

// The limits on an expression. Together they keep its value within 64 bits, and recursion over it shallow.
const (
	MaxNumber    = 1_000_000_000
	MaxTicks     = 10_000      // for a number that an age is compared with
	MaxWords     = 100_000     // names, numbers and signs, with definitions written out
	MaxNesting   = 500         // of brackets, definitions, `not` and `implies`
	MaxProduct   = 10_000_000  // of the numbers of values over nested quantifiers, `for` bindings and parameters
	MaxUnrolled  = 100_000_000 // terms, once every quantifier is written out
	MaxBindings  = 100_000     // the product for the `for` bindings of a property alone
	MaxActions   = 10_000      // that one statement takes with its `for`
	MaxRange     = 1 << 20     // values in a range
	MaxIndexes   = 32          // of a table, and parameters of a definition
	MaxExpansion = 1_000_000   // characters that writing out definitions and `in` adds, over all that a scope reads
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

// Get gives the item with a name.
func (t *Table[T]) Get(name string) (item T, ok bool) {
	if i, ok := t.index[name]; ok {
		return t.Items[i], true
	}
	return item, false
}

// Has reports whether an item has the name.
func (t *Table[T]) Has(name string) bool {
	_, ok := t.index[name]
	return ok
}

// Scope is what the expressions of a job can name.
type Scope struct {
	Roles       Table[Role]
	Commitments Table[Subject]
	Moves       Table[Subject] // and then the entries of `messages`
	Symbols     Table[struct{}]

	// The three kinds of definition.
	Constants Table[int]
	Domains   Table[*Domain]
	Macros    Table[Macro]

	Expanded int  // how much of MaxExpansion is spent
	Memo     Memo // may be nil, or shared with other scopes

	buffer, expansion []piece            // reused from one text to the next
	digest            *[sha256.Size]byte // of the declarations; made when first needed
	owners            map[string]string  // for [Scope.owner]; filled when first needed
}

// Role is what expressions need to know of a role.
type Role struct {
	Agents    int  // 2 stands for any number, and 0 for a count that is in error
	Any       bool // it has any number of agents
	Crashes   bool
	Variables Table[Variable]

	Ordered bool // set on reading an expression that compares its agents by their numbers
}

// Variable is what expressions need to know of a variable.
type Variable struct {
	Number int // among those of all roles
	Index  []*Domain
	Domain *Domain
}

// Subject is what expressions need to know of a commitment, a move or a message.
type Subject struct {
	Parties [2]int  // the roles of debtor and creditor, of mover and peer, or of `from` and `to`
	Fields  []Field // its keys, parameters or fields

	Silent   bool // a move that is no message
	Deed     bool // a silent move that has `do`
	Declared bool // an entry of `messages`
	Proposes bool
}

// Unknown is a role that is in error. Nothing is checked against it, so that one fault gives one message.
const Unknown = -1

// Error is a fault at a byte offset of the text.
type Error struct {
	At      int
	Message string
}

func errorAt(w Word, format string, args ...any) Error {
	message := fmt.Sprintf(format, args...)
	if w.In != "" {
		message += fmt.Sprintf(" (in the definition of %.60s)", w.In)
	}
	return Error{w.At, message}
}

// Kind is what a name can stand for.
type Kind string

// The kinds of name.
const (
	ARole       Kind = "role"
	ACommitment Kind = "commitment"
	AMove       Kind = "move"
	AMessage    Kind = "message"
)

// Explain says why a name is not of a kind.
func (s *Scope) Explain(kind Kind, name Word) string {
	tables := map[Kind][]string{ARole: s.Roles.Names, ACommitment: s.Commitments.Names, AMove: nil, AMessage: nil}
	for i, m := range s.Moves.Items {
		if !m.Declared {
			tables[AMove] = append(tables[AMove], s.Moves.Names[i])
		}
		if !m.Silent {
			tables[AMessage] = append(tables[AMessage], s.Moves.Names[i])
		}
	}
	for _, other := range []Kind{ACommitment, AMove, AMessage, ARole} {
		if slices.Contains(tables[other], name.Text) {
			return fmt.Sprintf("expected a %s, but %s is a %s", kind, name, other)
		}
	}
	return fmt.Sprintf("unknown %s %s%s", kind, name, nearmiss.Hint(name.Text, tables[kind]))
}

// Defines reports whether a definition has the name.
func (s *Scope) Defines(name string) bool {
	return s.Constants.Has(name) || s.Domains.Has(name) || s.Macros.Has(name)
}

// Mover is the move that a guard or a statement belongs to.
type Mover struct {
	By, Peer   int // roles; Peer is NoRole if it has none
	Parameters []Field
	Handles    string // the name of a message, if any
}

func (s *Scope) inMove(m Mover, where place) *parser {
	self := Name{Name: "self", Role: m.By, Slot: Self}
	p := &parser{scope: s, product: 1, bound: []Name{self, {Name: "peer", Role: m.Peer, Slot: Peer}}}
	p.view = view{place: where, mover: m, self: self, firstVisible: len(p.bound)}
	for _, f := range m.Parameters {
		p.product = min(p.product*int64(f.Domain.Size()), MaxProduct)
	}
	return p
}

// Guard reads the guard of a move. The expression is only of use if there are no errors.
func (s *Scope) Guard(text string, m Mover) (Expr, []Error) {
	return s.inMove(m, inGuard).read(text)
}

// Property reads an expression of a property that has these bindings.
func (s *Scope) Property(text string, bindings []Name) (Expr, []Error) {
	p := parser{scope: s, product: min(s.product(bindings), MaxBindings), bound: slices.Clone(bindings)}
	return p.read(text)
}

// Bindings reads `name in role` or `name in domain`, or several with commas between, and appends them to the earlier
// ones.
func (s *Scope) Bindings(text string, earlier []Name) ([]Name, []Error) {
	p := s.plain(text)
	p.bound = earlier
	for more := true; more; more = p.take(",") {
		name := p.peek()
		bound := p.binding()
		if slices.ContainsFunc(p.bound, func(a Name) bool { return a.Name == bound.Name }) {
			p.errorf(name, "%s is bound twice", name)
		}
		if len(p.bound) >= MaxNesting {
			p.fail(name, "more than the limit of %d bindings", MaxNesting)
			break
		}
		p.bound = append(p.bound, bound)
		if s.product(p.bound) > MaxBindings {
			p.fail(name, "the names can be bound in more than the limit of %d ways", MaxBindings)
		}
	}
	p.expect("", "a comma")
	return p.bound, p.errors
}

// plain gives a parser for a text that is no expression, and so uses no definition of the third kind.
func (s *Scope) plain(text string) *parser {
	return &parser{scope: s, words: s.pieces(text, MaxWords)}
}

func (s *Scope) product(names []Name) int64 {
	product := int64(1)
	for _, n := range names {
		product = min(product*s.choices(n), MaxProduct+1)
	}
	return product
}

// choices counts the agents or values that a name ranges over.
func (s *Scope) choices(n Name) int64 {
	if n.Values != nil {
		return int64(n.Values.Size())
	}
	return int64(s.agents(n.Role))
}

func (s *Scope) agents(role int) int {
	if role == Unknown {
		return 1
	}
	return max(1, s.Roles.Items[role].Agents)
}

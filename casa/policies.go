package casa

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/casa/internal/fipa"
)

// Policies is a policy set: a lattice of performatives, one of actions, and the policies that link them. It does not
// change, and is safe for concurrent use.
type Policies struct {
	performatives, actions Lattice
	policies               []*policy
	applicable             map[string][]*policy // by performative
	distinct               []string
	everyone               []string // the receivers that stand for all agents
}

type policy struct {
	name, performative       string
	inherited                bool
	sender                   string // if set, the only agent whose messages it applies to
	protocol, exceptProtocol string // if set, a part of the name of the protocols in which it applies, or does not
	rules                    []*rule
}

// rule is an operator as a policy states it, before a message has said who the parties are.
type rule struct {
	delete bool
	action string
	debtor party
	state  State
	wide   bool   // a delete that need not name what it answers
	unless string // an add that is left out if the message answers a commitment to this action
}

// party is how a rule finds its debtor.
type party uint8

const (
	sender   party = iota
	receiver       // the creditor is then the sender; otherwise it is the receiver
	absentee       // the agent in whose stead the sender answers
)

var (
	//go:embed casa.yaml
	casaSource string
	//go:embed fipa.yaml
	fipaSource string

	casaSet = sync.OnceValue(func() *Policies { return mustParse("casa") })
	fipaSet = sync.OnceValue(func() *Policies { return mustParse("fipa") })
)

// CASA returns the paper's policies.
func CASA() *Policies { return casaSet() }

// FIPA returns policies for what well-behaved JADE agents do.
func FIPA() *Policies { return fipaSet() }

// Source returns the file of the embedded set "casa" or "fipa", and "" for any other name.
func Source(name string) string {
	return map[string]string{"casa": casaSource, "fipa": fipaSource}[name]
}

func mustParse(name string) *Policies {
	p, err := Parse(name, []byte(Source(name)))
	if err != nil {
		panic(err)
	}
	return p
}

func newPolicies(performatives, actions Lattice, policies []*policy, everyone []string) *Policies {
	p := &Policies{performatives, actions, policies, map[string][]*policy{}, nil, everyone}
	for _, name := range performatives.names {
		for _, each := range policies {
			if each.performative == name || each.inherited && performatives.Subsumes(each.performative, name) {
				p.applicable[name] = append(p.applicable[name], each)
			}
		}
		alike := func(other string) bool { return slices.Equal(p.applicable[other], p.applicable[name]) }
		if i := slices.IndexFunc(p.distinct, alike); i < 0 {
			p.distinct = append(p.distinct, name)
		} else if fipa.Standard(name) && !fipa.Standard(p.distinct[i]) {
			p.distinct[i] = name
		}
	}
	return p
}

// Distinct lists a performative for each group to which the same policies apply: the first that FIPA defines, if any.
func (p *Policies) Distinct() []string { return slices.Clone(p.distinct) }

// Performatives returns the lattice of performatives.
func (p *Policies) Performatives() Lattice { return p.performatives }

// Actions returns the lattice of actions.
func (p *Policies) Actions() Lattice { return p.actions }

// Without returns the set less the named policies. The paper's §5.1 does without P-inform and P-ack.
func (p *Policies) Without(names ...string) *Policies {
	rest := slices.DeleteFunc(slices.Clone(p.policies), func(each *policy) bool { return slices.Contains(names, each.name) })
	return newPolicies(p.performatives, p.actions, rest, p.everyone)
}

// Apply is the paper's apply (§3): the operators of every policy that the message's performative has or inherits, for
// each receiver in turn. The message's number, from 1, goes into the commitments. With no sender there are none.
func (p *Policies) Apply(number int, m acl.Message) []Operator { return p.apply(nil, number, &m) }

func (p *Policies) apply(ops []Operator, number int, m *acl.Message) []Operator {
	if m.Sender == "" {
		return ops
	}
	for _, to := range withoutRepeats(m.Receivers) {
		for _, each := range p.applicable[m.Performative] {
			if !each.binds(m.Sender, m.Protocol) {
				continue
			}
			for _, r := range each.rules {
				op := Operator{each.name, r.delete, r.commitment(number, m, to), r}
				if !r.delete && r.debtor == receiver && p.isEveryone(to) {
					op.Debtor = ""
				}
				ops = append(ops, op)
			}
		}
	}
	return ops
}

func (r *rule) commitment(number int, m *acl.Message, to string) Commitment {
	c := Commitment{
		Debtor: m.Sender, Creditor: to, Action: r.action, State: r.state,
		Conversation: m.ConversationID, ID: m.InReplyTo, Content: m.Content,
		Added: number, Performative: m.Performative, File: m.File, Line: m.Line, origin: number,
	}
	switch r.debtor {
	case sender:
	case receiver:
		c.Debtor, c.Creditor = to, m.Sender
	case absentee:
		c.Debtor = m.Undelivered()
	}
	switch {
	case r.delete:
	case r.debtor == sender:
		c.ownID = m.ReplyWith
	default:
		c.ID = m.ReplyWith
		if len(m.ReplyTo) > 0 {
			c.replyTo = m.ReplyTo[0]
		}
	}
	return c
}

// Match is match as §4.2 prints it: the commitments between the same agents whose action subsumes that of sc. It takes
// no notice of conversations, so [Policies.Commit] deletes only some of them.
func (p *Policies) Match(sc Commitment, record []Commitment) []Commitment {
	var matched []Commitment
	for _, c := range record {
		if fold(c.Debtor) == fold(sc.Debtor) && fold(c.Creditor) == fold(sc.Creditor) && p.actions.Subsumes(c.Action, sc.Action) {
			matched = append(matched, c)
		}
	}
	return matched
}

// Commit is the paper's commit (§3). It returns a new record: the given one after the operators that [Policies.Apply]
// made of one message. A delete ends only the commitments that the message answers. For a long log, or one
// with answers to everyone, use an [Observer].
func (p *Policies) Commit(record []Commitment, operators []Operator) []Commitment {
	o := p.resume(record)
	o.commit(operators)
	return o.Record()
}

func (p *Policies) resume(record []Commitment) *Observer {
	o := NewObserver(p)
	for _, c := range record {
		o.insert(c)
	}
	return o
}

// fold makes names comparable: neither JADE nor XMPP minds their case.
func fold(name string) string {
	if utf8.ValidString(name) {
		return strings.ToLower(name)
	}
	folded := []byte(name) // ToLower would make all letters of another encoding the same
	lowerASCII(folded)
	return string(folded)
}

// lowerASCII changes the case of A to Z, and reports whether the text is all ASCII.
func lowerASCII(text []byte) (ascii bool) {
	var bits byte
	for i, c := range text {
		if bits |= c; 'A' <= c && c <= 'Z' {
			text[i] += 'a' - 'A'
		}
	}
	return bits < utf8.RuneSelf
}

// binds reports whether a policy applies in a protocol, and to a sender, whom it may name in full or up to the @.
func (p *policy) binds(sender, protocol string) bool {
	if p.protocol != "" && !strings.Contains(fipa.Normal(protocol), p.protocol) ||
		p.exceptProtocol != "" && strings.Contains(fipa.Normal(protocol), p.exceptProtocol) {
		return false
	}
	local, _, _ := strings.Cut(sender, "@")
	return p.sender == "" || strings.EqualFold(local, p.sender) || strings.EqualFold(sender, p.sender)
}

func withoutRepeats(agents []string) []string {
	if len(agents) < 2 {
		return agents
	}
	seen := make(map[string]bool, len(agents))
	return slices.DeleteFunc(slices.Clone(agents), func(agent string) bool {
		repeated := seen[fold(agent)]
		seen[fold(agent)] = true
		return repeated
	})
}

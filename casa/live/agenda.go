package live

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/wire"
)

// An agenda is an agent's record, and the order in which it works off its debts.
type agenda struct {
	config   *Config
	observer *casa.Observer
	groups   map[group][]*duty // all that has not ended
	pending  []*duty           // its debts whose actions it has yet to take, the most urgent first
}

// A group is the commitments that one message has made between two agents. Dependencies hold within one.
type group struct {
	added            int
	debtor, creditor string
}

func groupOf(c *casa.Commitment) group { return group{c.Added, c.Debtor, c.Creditor} }

// A duty is a commitment on the record, and how far the agent has got with it.
type duty struct {
	casa.Commitment
	protocol string // of the message that added it, which policies may look at
	priority int
	done     bool   // its code has run, and has not failed
	result   Answer // of that code, if it is for a dependent to tell
}

func newAgenda(config *Config) *agenda {
	return &agenda{config: config, observer: casa.NewObserver(config.Policies), groups: map[group][]*duty{}}
}

// observe commits the operators of a message.
func (g *agenda) observe(m acl.Message) (added, ended []casa.Commitment) {
	if len(m.Receivers) == 0 {
		return nil, nil
	}
	effect := g.observer.Observe(m)
	for _, c := range effect.Ended {
		g.remove(groupOf(&c), func(d *duty) bool { return d.Action == c.Action })
	}
	var fresh []*duty
	for _, c := range effect.Added {
		d := &duty{Commitment: c, protocol: m.Protocol}
		g.groups[groupOf(&c)] = append(g.groups[groupOf(&c)], d)
		if _, bound := g.config.Actions[c.Action]; bound && c.State == casa.Open && wire.Same(c.Debtor, g.config.Name) {
			fresh = append(fresh, d)
		}
	}
	// A receipt goes first, unless another answer would serve as one too.
	if i := slices.IndexFunc(fresh, func(d *duty) bool { return d.Action == ack }); i > 0 && !slices.ContainsFunc(fresh, g.servesAsAck) {
		fresh = slices.Concat(fresh[i:i+1], fresh[:i], fresh[i+1:])
	}
	for _, d := range fresh {
		g.schedule(d)
	}
	return slices.Clone(effect.Added), slices.Clone(effect.Ended)
}

func (g *agenda) servesAsAck(d *duty) bool {
	return d.Action != ack && g.config.Policies.Actions().Subsumes(ack, d.Action)
}

func (g *agenda) schedule(d *duty) {
	if g.config.Priority != nil && g.config.Kind == casa.CommitmentBased {
		d.priority = g.config.Priority(d.Commitment)
	}
	at := len(g.pending)
	for at > 0 && g.pending[at-1].priority < d.priority {
		at--
	}
	g.pending = slices.Insert(g.pending, at, d)
}

func (g *agenda) remove(key group, which func(*duty) bool) {
	for _, d := range g.groups[key] {
		if which(d) {
			g.take(d)
		}
	}
	if rest := slices.DeleteFunc(g.groups[key], which); len(rest) > 0 {
		g.groups[key] = rest
	} else {
		delete(g.groups, key)
	}
}

// retract drops what others would owe for a message that the area did not pass on: to one receiver, or to any.
func (g *agenda) retract(id, receiver string) {
	for key := range g.groups {
		if id != "" && wire.Same(key.creditor, g.config.Name) && (receiver == "" || wire.Same(key.debtor, receiver)) {
			g.remove(key, func(d *duty) bool { return d.ID == id })
		}
	}
}

// next returns the most urgent debt that waits for no other, or nil.
func (g *agenda) next() *duty {
	for _, d := range g.pending {
		if !slices.ContainsFunc(g.prerequisites(d), func(earlier *duty) bool { return !earlier.done }) {
			return d
		}
	}
	return nil
}

// prerequisites lists the commitments, of those that have not ended, that a debt comes after.
func (g *agenda) prerequisites(d *duty) (earlier []*duty) {
	for _, other := range g.groups[groupOf(&d.Commitment)] {
		if slices.Contains(g.config.Actions[d.Action].After, other.Action) {
			earlier = append(earlier, other)
		}
	}
	return earlier
}

// take removes a debt from those that are pending.
func (g *agenda) take(d *duty) {
	switch i := slices.Index(g.pending, d); {
	case i == 0:
		g.pending = g.pending[1:]
	case i > 0:
		g.pending = slices.Delete(g.pending, i, i+1)
	}
}

func (g *agenda) holds(d *duty) bool { return slices.Contains(g.groups[groupOf(&d.Commitment)], d) }

func (g *agenda) anyOpen() bool {
	for _, duties := range g.groups {
		if slices.ContainsFunc(duties, func(d *duty) bool { return d.State == casa.Open }) {
			return true
		}
	}
	return false
}

func (g *agenda) record() (record []casa.Commitment) {
	oldestFirst := func(x, y group) int {
		return cmp.Or(x.added-y.added, cmp.Compare(x.debtor, y.debtor), cmp.Compare(x.creditor, y.creditor))
	}
	for _, key := range slices.SortedFunc(maps.Keys(g.groups), oldestFirst) {
		for _, d := range g.groups[key] {
			record = append(record, d.Commitment)
		}
	}
	return record
}

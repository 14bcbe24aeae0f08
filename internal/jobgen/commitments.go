package jobgen

import (
	"fmt"
	"slices"
	"strings"
)

type commitment struct {
	name    string
	parties [2]*role // the debtor and the creditor
	keys    []*domain
	deed    bool // some deed names it
	adopted bool // some token can give a record a copy
}

type operation struct {
	kind string
	*commitment
}

type proposal struct {
	operation
	by, to *role
}

func (d *drawer) addCommitments() {
	if len(d.roles) == 1 || d.stateful(35) {
		return
	}
	for i := range pick(d, 1, 1, 2) {
		debtor := pick(d, d.roles...)
		c := &commitment{name: fmt.Sprint("c", i+1), parties: [2]*role{debtor, d.other(debtor)}}
		if d.stateful(30) {
			c.keys = d.fields(pick(d, 1, 1, 1, 2), those(d.domains, func(o *domain) bool { return o.role == nil }))
		}
		d.commitments = append(d.commitments, c)
	}
}

func (d *drawer) between(a, b *role) []*commitment {
	return those(d.commitments, func(c *commitment) bool { return c.parties == [2]*role{a, b} || c.parties == [2]*role{b, a} })
}

func (d *drawer) commitmentEntries() (entries []string) {
	for _, c := range d.commitments {
		keys := append([]string{"debtor: " + c.parties[0].name, "creditor: " + c.parties[1].name}, withEntry(c.keys)...)
		if d.stateful(20) || !c.adopted && d.stateful(90) {
			keys = append(keys, "initially: accepted")
		}
		if d.stateful(30) {
			keys = append(keys, "once: true")
		}
		if d.stateful(35) {
			keys = append(keys, d.sightings(c, "if")...)
		}
		if !c.deed && d.stateful(45) {
			then := d.sightings(c, "then")
			keys = append(keys, then...)
			if then != nil && d.chance(60) {
				keys = append(keys, "within: "+d.numeral(d.below(d.Window+1)))
			}
		}
		entries = append(entries, c.name+": "+mapping(keys))
	}
	return entries
}

// sightings gives an `if` or a `then` with a message for each party to see, if there are such.
func (d *drawer) sightings(c *commitment, key string) []string {
	var names []string
	var last *message
	for _, party := range c.parties {
		sees := func(g *message) bool { return g.from == party || g.to == party }
		options := those(d.messages, sees)
		if len(options) == 0 {
			return nil
		}
		if last == nil || !sees(last) || d.chance(20) {
			last = recent(d, options)
			names = append(names, last.name)
		}
	}
	return []string{key + ": " + oneOrList(slices.Compact(names))}
}

// instance names a commitment in a token or a deed, and can add fields to give its keys.
func (d *drawer) instance(c *commitment, with *[]*domain) string {
	var keys []string
	for _, key := range c.keys {
		if fieldNamed(*with, key.field) == nil && d.chance(50) {
			*with = append(*with, key)
		}
		if field := fieldNamed(*with, key.field); field != nil && field.within(key) {
			keys = append(keys, key.field)
		} else {
			keys = append(keys, d.literal(key))
		}
	}
	return applied(c.name, keys)
}

func (d *drawer) operation(c *commitment) operation {
	return operation{pick(d, "adopt", "discharge"), c}
}

func (d *drawer) named(g *message, op operation) string {
	return op.kind + " " + d.instance(op.commitment, &g.with)
}

func (d *drawer) propose(g *message, lead string, op operation) {
	until := d.below(d.Window + 1)
	window := " within " + d.numeral(until)
	if d.chance(20) {
		window = fmt.Sprintf(" within %d..%d", d.below(until+1), until)
	}
	if d.stateful(30) {
		window = ""
	}
	g.tokens, g.proposes = append(g.tokens, lead+d.named(g, op)+window), append(g.proposes, op)
	d.proposed = append(d.proposed, proposal{op, g.from, g.to})
}

func (d *drawer) reply(g *message, op operation) {
	g.answers = append(g.answers, op.commitment)
	verb := pick(d, "accept", "accept", "accept", "accept", "accept", "reject", "counter")
	with := d.operation(pick(d, d.between(g.from, g.to)...))
	op.adopted = op.adopted || verb == "accept" && op.kind == "adopt"
	if verb != "counter" {
		g.tokens = append(g.tokens, verb+" "+d.named(g, op))
	} else if slices.Contains(g.proposes, with) {
		g.tokens = append(g.tokens, "reject "+d.named(g, op))
	} else {
		d.propose(g, "counter "+d.named(g, op)+" with ", with)
	}
}

func (d *drawer) oneSided(g *message, c *commitment) {
	verb := "create"
	if c.adopted && d.chance(65) || d.chance(15) {
		verb = "cancel"
	}
	if verb == "cancel" && g.from == c.parties[1] && d.chance(60) {
		verb = "release"
	}
	c.adopted = c.adopted || verb == "create"
	g.tokens = append(g.tokens, verb+" "+d.instance(c, &g.with))
}

// addToken gives a message one more token, if the one that it draws goes with the others.
func (d *drawer) addToken(g *message) {
	op := d.operation(pick(d, d.between(g.from, g.to)...))
	switch {
	case d.stateful(40):
		d.oneSided(g, op.commitment)
	case d.chance(40) && !slices.Contains(g.answers, op.commitment):
		d.reply(g, op)
	case !slices.Contains(g.proposes, op):
		d.propose(g, "propose ", op)
	}
}

// speak gives a message tokens that are likely to have an effect, or none.
func (d *drawer) speak(g *message) {
	options := d.between(g.from, g.to)
	if len(options) == 0 || d.chance(20) {
		return
	}
	c := pick(d, options...)
	heard := those(d.proposed, func(p proposal) bool { return p.by == g.to && p.to == g.from })
	switch {
	case len(heard) > 0 && d.chance(80):
		d.reply(g, recent(d, heard).operation)
	case d.chance(50):
		d.oneSided(g, c)
	case c.adopted && d.chance(60) || len(d.moves) > 0 && d.chance(10):
		d.propose(g, "propose ", operation{"discharge", c})
	default:
		d.propose(g, "propose ", operation{"adopt", c})
	}
	if len(d.moves) > 0 && d.chance(20) {
		d.addToken(g)
	}
}

// sayEntry gives the `say` key, if there are tokens.
func sayEntry(g *message) []string {
	if len(g.tokens) == 0 {
		return nil
	}
	var tokens []string
	for _, token := range g.tokens {
		tokens = append(tokens, quotedIfNeeded(token))
	}
	return []string{"say: " + oneOrList(tokens)}
}

func quotedIfNeeded(text string) string {
	if strings.Contains(text, ",") {
		return fmt.Sprintf("%q", text)
	}
	return text
}

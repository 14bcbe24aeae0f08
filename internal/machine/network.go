package machine

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	papers "github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

const (
	maxPairs   = 1 << 12 // a state has a successor for each pair, so the cost of one grows with the square
	maxPackets = 1 << 30
	maxCounted = 32 // kinds of packet, on a channel that counts each
)

var errPackets = pair.TooBig("the messages from one role to another have more than a billion combinations of fields")

// route is the packets that the agents of one role can send to those of another. A packet is a message with a value
// for each field that something reads, and is known by its code.
type route struct {
	kinds []*packetKind
	codes int // there is one more, for a repeat that its addressee will recognise, where that can happen
}

// packetKind is the codes of one message.
type packetKind struct {
	message      *rule.Message
	first, codes int
	strides      []int   // of each field in a code; 0 if nothing reads it
	axes         []*axis // of each field
}

func (r *route) kindOf(m *rule.Message) *packetKind {
	return r.kinds[slices.IndexFunc(r.kinds, func(k *packetKind) bool { return k.message == m })]
}

func (r *route) kindAt(code int) int {
	return slices.IndexFunc(r.kinds, func(k *packetKind) bool { return code < k.first+k.codes })
}

func (k *packetKind) code(positions []*term) *term {
	code := constant(k.first)
	for i, position := range positions {
		code = sum(code, times(position, k.strides[i]))
	}
	return code
}

// positions gives the position of each field of a packet in its domain, and 0 for one that nothing reads.
func (k *packetKind) positions(code int) []int {
	positions := make([]int, len(k.strides))
	for i, stride := range k.strides {
		if stride > 0 {
			positions[i] = (code - k.first) / stride % k.axes[i].size
		}
	}
	return positions
}

func (k *packetKind) values(code int) []int {
	values := k.positions(code)
	for i, f := range k.message.With {
		values[i] = f.Domain.At(values[i])
	}
	return values
}

// channel is the packets in flight from one agent to another. They are kept in one of three ways, or in none if the
// network is synchronous:
//   - in the node of their pair, if the two have commitments;
//   - as a count of each packet, if they have no order and no age;
//   - in a queue of slots. A slot holds 0, or 1 + a code and above that an age. Those in use come first: under
//     `unordered`, in descending order. So the first is always the oldest.
type channel struct {
	*route
	number   int
	from, to agent
	pair     *agentPair
	side     int     // of the sender in the pair
	counters []*cell // by code
	slots    []*cell
	ageShift uint8

	arrivals []*arrival // by code, or else by kind
	byCode   bool
	down     *cell // of the addressee; nil if it cannot crash
	forever  bool  // it does not restart
}

func (ch *channel) cells() []*cell {
	if ch.pair != nil {
		return ch.pair.facts
	}
	return slices.Concat(ch.counters, ch.slots)
}

// arrival gives nil for a repeat.
func (ch *channel) arrival(code int) *arrival {
	switch {
	case uint(code) >= uint(ch.codes):
		return nil
	case ch.byCode:
		return ch.arrivals[code]
	}
	return ch.arrivals[ch.kindAt(code)]
}

// hasCommitments reports whether the pairs of two roles need nodes.
func hasCommitments(p *rule.Program, a, b int) bool {
	return slices.ContainsFunc(p.Job.Commitments, func(c *job.Commitment) bool {
		ends := [2]int{p.Role(c.Debtor), p.Role(c.Creditor)}
		return ends == [2]int{a, b} || ends == [2]int{b, a}
	})
}

func canBeUnsayable(t job.Token) bool {
	return t.Reply != nil || t.Proposal != nil && t.Proposal.Operation.Kind == papers.Discharge
}

// recognisesRepeats reports whether a packet that has been duplicated has no effect when it arrives again.
func (m *model) recognisesRepeats() bool {
	return m.Job.Network.Duplicate > 0 && m.Job.Roles[0].Rules.Match == pfp.MatchID
}

// connect makes the pairs and the channels.
func (g *grounder) connect() {
	pairs := 0
	for _, roles := range g.Links {
		if roles[0] == roles[1] {
			pairs += g.count(roles[0]) * (g.count(roles[0]) - 1) / 2
		} else {
			pairs += g.count(roles[0]) * g.count(roles[1])
		}
	}
	if pairs > maxPairs {
		g.err = pair.TooBig(fmt.Sprintf("it has %d pairs of agents, and the limit is %d", pairs, maxPairs))
	}
	for index, roles := range g.Links {
		routes := [2]*route{g.newRoute(roles[0], roles[1]), g.newRoute(roles[1], roles[0])}
		if g.err == nil && hasCommitments(g.Program, roles[0], roles[1]) {
			g.err = g.addPairs(index, routes)
		}
		g.addChannels(routes[0], roles[0], roles[1])
		if roles[0] != roles[1] {
			g.addChannels(routes[1], roles[1], roles[0])
		}
	}
	if n := g.Job.Network.Lose; n > 0 {
		g.losses = g.cell(g.family(familyKey{kind: spent, subject: 0}, n+1))
	}
	if n := g.Job.Network.Duplicate; n > 0 {
		g.duplicates = g.cell(g.family(familyKey{kind: spent, subject: 1}, n+1))
	}
}

// newRoute makes the keys of a message's tokens the most significant digits of its code.
func (g *grounder) newRoute(from, to int) *route {
	r := &route{}
	for _, m := range messagesOf(g.Program) {
		if m.Sender != from || m.Receiver != to {
			continue
		}
		k := &packetKind{message: m, first: r.codes, codes: 1, strides: make([]int, len(m.With))}
		for i, f := range m.With {
			k.axes = append(k.axes, g.sorts.axis(site{messageField, m.Index, i}, f.Domain))
		}
		for _, keys := range []bool{false, true} {
			for i := len(m.With) - 1; i >= 0; i-- {
				if g.fieldsRead[[2]int{m.Index, i}] && isKey(m, i) == keys {
					k.strides[i], k.codes = k.codes, min(k.codes*k.axes[i].size, maxPackets+1)
				}
			}
		}
		r.kinds, r.codes = append(r.kinds, k), r.codes+k.codes
	}
	if r.codes > maxPackets {
		g.err = errPackets
	}
	return r
}

func (g *grounder) addPairs(index int, routes [2]*route) error {
	link, err := pair.NewLink(g.Program, index)
	if err != nil {
		return err
	}
	for side, r := range routes {
		for _, k := range r.kinds {
			codes := k.codes
			for i, stride := range k.strides {
				if isKey(k.message, i) {
					codes = min(codes, stride)
				}
			}
			for code := k.first; code < k.first+k.codes; code += codes {
				if err := link.Add(&pair.Utterance{Message: k.message, Side: side, Fields: k.values(code), Code: code, Codes: codes}); err != nil {
					return err
				}
			}
		}
	}
	g.links = append(g.links, link)
	for _, a := range g.agents(g.Links[index][0]) {
		for _, b := range g.agents(g.Links[index][1]) {
			p := &agentPair{link: link, agents: [2]agent{a, b}}
			p.busy = g.fact(p, pair.Fact{Kind: pair.Busy}, 1)
			g.pairs, g.pairOf[[2]agent{a, b}], g.pairOf[[2]agent{b, a}] = append(g.pairs, p), p, p
		}
	}
	return nil
}

func (g *grounder) addChannels(r *route, from, to int) {
	if r.codes == 0 && !hasCommitments(g.Program, from, to) || g.err != nil { // an ask needs no message of the job
		return
	}
	network := g.Job.Network
	for _, sender := range g.agents(from) {
		for _, addressee := range g.peers(sender, to) {
			ends := [2]agent{sender, addressee}
			ch := &channel{route: r, number: len(g.channels), from: sender, to: addressee, pair: g.pairOf[ends], down: g.downCell(addressee)}
			ch.forever = ch.down != nil && g.Job.Roles[to].Crash.Forever
			switch {
			case ch.pair != nil:
				ch.side = slices.Index(ch.pair.agents[:], sender)
				ch.pair.channels[ch.side] = ch
			case network.Order == job.Sync:
			case network.Order == job.Unordered && network.Delay == job.Unlimited && r.codes <= maxCounted:
				g.addCounters(ch)
			default:
				g.addSlots(ch)
			}
			g.channels, g.channelOf[ends] = append(g.channels, ch), ch
		}
	}
}

func (g *grounder) addCounters(ch *channel) {
	ch.ageShift = 31
	add := func(message int, axes []*axis, at []int) {
		key := familyKey{inFlight, message, ch.from.role}
		f := g.family(key, g.guess(key, 2, 1<<16), append([]*axis{g.sorts.role(ch.from.role), g.sorts.role(ch.to.role)}, axes...)...)
		f.grows = true
		ch.counters = append(ch.counters, g.cell(f, append([]int{ch.from.number, ch.to.number}, at...)...))
	}
	for _, k := range ch.kinds {
		axes := slices.Clone(k.axes)
		for i, stride := range k.strides {
			if stride == 0 {
				axes[i] = &axis{size: 1}
			}
		}
		for code := k.first; code < k.first+k.codes; code++ {
			add(k.message.Index, axes, k.positions(code))
		}
	}
	if g.recognisesRepeats() {
		add(-1-ch.to.role, nil, nil)
	}
}

func (g *grounder) addSlots(ch *channel) {
	key := familyKey{slot, ch.to.role, ch.from.role}
	length, values := g.guess(key, 1, 128), ch.codes+1+truth(g.recognisesRepeats())
	ch.ageShift = uint8(bits.Len(uint(values - 1)))
	f := g.family(key, int(max(g.Job.Network.Delay, 0))<<ch.ageShift+values, g.sorts.role(ch.from.role), g.sorts.role(ch.to.role), &axis{size: length})
	if f.cells == nil {
		f.grows, f.holds = true, holdingOfPackets(ch.route, ch.ageShift)
	}
	for i := 0; i < length && g.spend(1); i++ {
		ch.slots = append(ch.slots, g.cell(f, ch.from.number, ch.to.number, i))
	}
}

// nextSize is what to try for a family that a search has outgrown.
func (f *family) nextSize() int {
	if f.kind == slot {
		length := f.axes[len(f.axes)-1].size
		return length + 1 + length/3
	}
	return 1 << (f.width() + 1 + f.width()/4)
}

func (g *grounder) addArrivals() {
	if g.Job.Network.Order == job.Sync {
		return
	}
	for _, ch := range g.channels {
		ch.byCode = ch.codes == len(ch.kinds) || ch.codes*g.count(ch.from.role)*g.count(ch.to.role) <= maxCopies
		for _, k := range ch.kinds {
			if !ch.byCode {
				ch.arrivals = append(ch.arrivals, g.arrivalOf(ch, k, g.fieldInputs(k), 1))
				continue
			}
			for code := k.first; code < k.first+k.codes; code++ {
				g.scope = scope{fields: each(k.values(code), constant)}
				ch.arrivals = append(ch.arrivals, g.arrivalOf(ch, k, nil, k.codes))
			}
		}
	}
}

// fieldInputs starts a scope in which the fields of a packet are inputs.
func (g *grounder) fieldInputs(k *packetKind) (inputs []digit) {
	g.scope = scope{fields: make([]*term, len(k.strides))}
	for i, f := range k.message.With {
		if k.strides[i] > 0 {
			d := g.newInput(f.Domain, k.strides[i])
			inputs, g.fields[i] = append(inputs, d), valueAt(f.Domain, d.cell.term)
		}
	}
	return inputs
}

func (g *grounder) arrivalOf(ch *channel, k *packetKind, inputs []digit, packets int) *arrival {
	m := k.message
	return &arrival{
		agent: ch.to, guard: one, inputs: inputs, first: k.first, reliable: m.Reliable, expected: len(m.Handlers) > 0,
		effects:  g.witness(record{ch.to, ch.from}, received, m, g.fields),
		handlers: g.handlersOf(m.Handlers, ch.to, ch.from, packets),
	}
}

// quiet is true when nothing is in flight or owed.
func (g *grounder) quiet() *term {
	if g.allQuiet != nil {
		return g.allQuiet
	}
	var busy []*term
	for _, p := range g.pairs {
		busy = append(busy, p.busy.term)
	}
	for _, ch := range g.channels {
		for _, c := range slices.Concat(ch.counters, ch.slots[:min(len(ch.slots), 1)]) {
			busy = append(busy, c.term)
		}
	}
	g.allQuiet = not(some(busy...))
	return g.allQuiet
}

// overdue is true when a packet of the channel holds time back.
func (g *grounder) overdue(ch *channel) *term {
	delay, up := int(g.Job.Network.Delay), not(g.down(ch.to))
	switch {
	case delay == job.Unlimited || g.Job.Network.Order == job.Sync:
		return zero
	case ch.pair != nil:
		return all(up, g.fact(ch.pair, pair.Fact{Kind: pair.Overdue, Side: ch.side}, 1).term)
	}
	return all(up, less(constant(delay<<ch.ageShift), ch.slots[0].term))
}

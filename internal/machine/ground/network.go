package ground

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/pfp"
)

const (
	maxPairs   = 1 << 12 // a state has a successor for each pair, so the cost of one grows with the square
	maxPackets = 1 << 30
	maxCounted = 32 // kinds of packet, on a channel that counts each
)

var errPackets = pair.TooBig("the messages from one role to another have more than a billion combinations of fields")

// RecognisesRepeats reports whether a packet that has been duplicated has no effect when it arrives again.
func (m *Model) RecognisesRepeats() bool {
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
		if g.err == nil && usage.HasCommitments(g.Program, roles[0], roles[1]) {
			g.err = g.addPairs(index, routes)
		}
		g.addChannels(routes[0], roles[0], roles[1])
		if roles[0] != roles[1] {
			g.addChannels(routes[1], roles[1], roles[0])
		}
	}
	if n := g.Job.Network.Lose; n > 0 {
		g.Losses = g.Cell(g.Family(cell.Key{Kind: cell.Spent, Subject: 0}, n+1))
	}
	if n := g.Job.Network.Duplicate; n > 0 {
		g.Duplicates = g.Cell(g.Family(cell.Key{Kind: cell.Spent, Subject: 1}, n+1))
	}
}

func (g *grounder) addPairs(index int, routes [2]*route) error {
	link, err := pair.NewLink(g.Program, index)
	if err != nil {
		return err
	}
	for side, r := range routes {
		for _, k := range r.Kinds {
			codes := k.codes
			for i, stride := range k.strides {
				if usage.IsKey(k.Message, i) {
					codes = min(codes, stride)
				}
			}
			for code := k.first; code < k.first+k.codes; code += codes {
				if err := link.Add(&pair.Utterance{Message: k.Message, Side: side, Fields: k.values(code), Code: code, Codes: codes}); err != nil {
					return err
				}
			}
		}
	}
	g.PairLinks = append(g.PairLinks, link)
	for _, a := range g.agents(g.Links[index][0]) {
		for _, b := range g.agents(g.Links[index][1]) {
			p := &Pair{Link: link, Agents: [2]Agent{a, b}}
			p.Busy = g.fact(p, pair.Fact{Kind: pair.Busy}, 1)
			g.Pairs, g.pairOf[[2]Agent{a, b}], g.pairOf[[2]Agent{b, a}] = append(g.Pairs, p), p, p
		}
	}
	return nil
}

func (g *grounder) addChannels(r *route, from, to int) {
	if r.Codes == 0 && !usage.HasCommitments(g.Program, from, to) || g.err != nil { // an ask needs no message of the job
		return
	}
	network := g.Job.Network
	for _, sender := range g.agents(from) {
		for _, addressee := range g.peers(sender, to) {
			ends := [2]Agent{sender, addressee}
			ch := &Channel{route: r, Number: len(g.Channels), From: sender, To: addressee, Pair: g.pairOf[ends], Down: g.downCell(addressee)}
			ch.Forever = ch.Down != nil && g.Job.Roles[to].Crash.Forever
			switch {
			case ch.Pair != nil:
				ch.Side = slices.Index(ch.Pair.Agents[:], sender)
				ch.Pair.Channels[ch.Side] = ch
			case network.Order == job.Sync:
			case network.Order == job.Unordered && network.Delay == job.Unlimited && r.Codes <= maxCounted:
				g.addCounters(ch)
			default:
				g.addSlots(ch)
			}
			g.Channels, g.channelOf[ends] = append(g.Channels, ch), ch
		}
	}
}

func (g *grounder) addCounters(ch *Channel) {
	ch.AgeShift = 31
	add := func(message int, axes []*sorts.Axis, at []int) {
		key := cell.Key{Kind: cell.InFlight, Subject: message, Role: ch.From.Role}
		f := g.Family(key, g.guess(key, 2, 1<<16), append([]*sorts.Axis{g.Sorts.RoleAxis(ch.From.Role), g.Sorts.RoleAxis(ch.To.Role)}, axes...)...)
		f.Grows = true
		ch.Counters = append(ch.Counters, g.Cell(f, append([]int{ch.From.Number, ch.To.Number}, at...)...))
	}
	for _, k := range ch.Kinds {
		axes := slices.Clone(k.axes)
		for i, stride := range k.strides {
			if stride == 0 {
				axes[i] = &sorts.Axis{Size: 1}
			}
		}
		for code := k.first; code < k.first+k.codes; code++ {
			add(k.Message.Index, axes, k.positions(code))
		}
	}
	if g.RecognisesRepeats() {
		add(-1-ch.To.Role, nil, nil)
	}
}

func (g *grounder) addSlots(ch *Channel) {
	key := cell.Key{Kind: cell.Slot, Subject: ch.To.Role, Role: ch.From.Role}
	length, values := g.guess(key, 1, 128), ch.Codes+1+term.Truth(g.RecognisesRepeats())
	ch.AgeShift = uint8(bits.Len(uint(values - 1)))
	f := g.Family(key, int(max(g.Job.Network.Delay, 0))<<ch.AgeShift+values, g.Sorts.RoleAxis(ch.From.Role), g.Sorts.RoleAxis(ch.To.Role), &sorts.Axis{Size: length})
	if f.Cells == nil {
		f.Grows, f.Holds = true, holdingOfPackets(ch.route, ch.AgeShift)
	}
	for i := 0; i < length && g.spend(1); i++ {
		ch.Slots = append(ch.Slots, g.Cell(f, ch.From.Number, ch.To.Number, i))
	}
}

func (g *grounder) addArrivals() {
	if g.Job.Network.Order == job.Sync {
		return
	}
	for _, ch := range g.Channels {
		ch.byCode = ch.Codes == len(ch.Kinds) || ch.Codes*g.count(ch.From.Role)*g.count(ch.To.Role) <= maxCopies && !g.UseInputs
		for _, k := range ch.Kinds {
			if !ch.byCode {
				ch.Arrivals = append(ch.Arrivals, g.arrivalOf(ch, k, g.fieldInputs(k), 1))
				continue
			}
			for code := k.first; code < k.first+k.codes; code++ {
				g.scope = scope{fields: lists.Map(k.values(code), term.Constant)}
				ch.Arrivals = append(ch.Arrivals, g.arrivalOf(ch, k, nil, k.codes))
			}
		}
	}
}

// fieldInputs starts a scope in which the fields of a packet are inputs.
func (g *grounder) fieldInputs(k *packetKind) (inputs []Digit) {
	g.scope = scope{fields: make([]*term.Term, len(k.strides))}
	for i, f := range k.Message.With {
		if k.strides[i] > 0 {
			d := g.newInput(f.Domain, k.strides[i])
			inputs, g.fields[i] = append(inputs, d), valueAt(f.Domain, term.Read(d.Cell))
		}
	}
	return inputs
}

func (g *grounder) arrivalOf(ch *Channel, k *packetKind, inputs []Digit, packets int) *Arrival {
	m := k.Message
	return &Arrival{
		Agent: ch.To, Guard: term.One, Inputs: inputs, First: k.first, Reliable: m.Reliable, Expected: len(m.Handlers) > 0,
		Effects:  g.witness(record{ch.To, ch.From}, cell.Received, m, g.fields),
		Handlers: g.handlersOf(m.Handlers, ch.To, ch.From, packets),
	}
}

// quiet is true when nothing is in flight or owed.
func (g *grounder) quiet() *term.Term {
	if g.allQuiet != nil {
		return g.allQuiet
	}
	var busy []*term.Term
	for _, p := range g.Pairs {
		busy = append(busy, term.Read(p.Busy))
	}
	for _, ch := range g.Channels {
		for _, c := range slices.Concat(ch.Counters, ch.Slots[:min(len(ch.Slots), 1)]) {
			busy = append(busy, term.Read(c))
		}
	}
	g.allQuiet = term.Not(term.Some(busy...))
	return g.allQuiet
}

// overdue is true when a packet of the channel holds time back.
func (g *grounder) overdue(ch *Channel) *term.Term {
	delay, up := int(g.Job.Network.Delay), term.Not(g.down(ch.To))
	switch {
	case delay == job.Unlimited || g.Job.Network.Order == job.Sync:
		return term.Zero
	case ch.Pair != nil:
		return term.All(up, term.Read(g.fact(ch.Pair, pair.Fact{Kind: pair.Overdue, Side: ch.Side}, 1)))
	}
	return term.All(up, term.Less(term.Constant(delay<<ch.AgeShift), term.Read(ch.Slots[0])))
}

// Package pair is the protocol state of two agents that have commitments between them: their proposals, replies and
// copies, and the messages on their way.
//
// Each such state is interned as a [Node], which remembers where each [Action] leads and the [Fact]s that the rest of
// the machine reads. So the protocol is worked out once for each state of a pair, however many states of the job have it.
package pair

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// ErrTooBig is behind the error for each limit of the packed form.
var ErrTooBig = errors.New("the job is too big to explore")

// TooBig makes the error for a limit.
func TooBig(limit string) error {
	return fmt.Errorf("%w: %s; lower a count, or use simulate", ErrTooBig, limit)
}

// The limits that are met during a search.
var (
	errProposals  = TooBig("two agents can have more than 62 proposals in play at once")
	errReplies    = TooBig("two agents can have more than 64 replies that bear on the soundness of the next")
	errUtterances = TooBig("two agents can have commitments that rest on more than 32,000 utterances")
	errOutcomes   = TooBig("two agents can have more than 65,536 ways to take their next step")

	// Limits lists them.
	Limits = []error{errProposals, errReplies, errUtterances, errOutcomes}
)

const (
	maxOutcomes = 1 << 16
	maxVariety  = 1 << 14 // each of a link's commitments, utterances and offers
)

// ErrVariety is the limit that is met while a link is made.
var ErrVariety = TooBig("two roles have more than 16,384 commitments, messages or proposals between them, counting each combination of keys")

// Link is what all the pairs of agents of two roles have in common. The two agents of a pair are its sides.
type Link struct {
	Carried bool // its nodes are not interned: see [Worker.Revive]

	match [2]pfp.Match
	clock [2]int32
	needs

	// A commitment with keys counts as one for each combination of them.
	first     map[*job.Commitment]int
	once      []bool
	forgotten [2][]bool // in a crash of each side
	initial   []uint16

	utterances []*Utterance
	bySide     [2][]*Utterance // in the order of their codes
	offers     []offer
	counters   int
	facts      []placedFact
	widths     []int
	memo       memo
	news       newsDesk
}

// needs says how a link behaves, and so what its state must keep.
type needs struct {
	order      job.Order
	delay      int32 // or job.Unlimited
	admit      pfp.Admit
	ownScope   bool // an agent's own proposals are in the scope of some of its replies
	timedSent  bool
	admitSound bool
	soundness  bool // something reads whether a reply is sound
	named      bool // a reply names its referent
	dialogue   bool
	stamped    bool // a reply in flight is judged by its stamp
	exactAges  bool // the order of deadlines that have passed can still be read
	discharges bool // some message accepts a discharge
	entryNames bool // proposals keep the name of their utterance
	copyNames  bool // so do copies
}

// Utterance is a message with a value for each field that its tokens use as a key. The machine numbers the packets
// that a side can send, and those from Code up to Code+Codes are this utterance with each value of its other fields.
type Utterance struct {
	Message     *rule.Message
	Side        int // of the speaker
	Fields      []int
	Code, Codes int

	index    uint16
	replies  []reply
	oneSided []oneSided
	offers   []uint16
	named    bool  // it needs a name
	maxAge   int32 // past which its age in flight cannot be read, but for the network's delay
}

type operation struct {
	commitment uint16
	kind       model.OperationKind
}

type reply struct {
	op      operation
	accepts bool
	token   int
}

type oneSided struct {
	verb       model.Verb
	commitment uint16
}

// offer is a proposal token of an utterance.
type offer struct {
	op          operation
	message     int
	side        int
	group       uint64 // the offers of a group can share a scope
	endless     bool   // it has no deadline
	from, until int32
	horizon     [2]int32 // the age at which no new reply has it in scope, in each side's record
	counters    [2]struct{ agreed, refused, expired counter }
}

// counter is an index of [state.counts]. Counter 0 takes what nothing reads, and is not packed.
type counter int32

// NewLink makes the link of two different roles. The job's properties say what it must keep.
func NewLink(p *rule.Program, index int) (*Link, error) {
	j, roles := p.Job, p.Links[index]
	ends := [2]*job.Role{j.Roles[roles[0]], j.Roles[roles[1]]}
	l := &Link{needs: needsOf(j, ends), first: map[*job.Commitment]int{}, counters: 1}
	for side, role := range ends {
		l.match[side], l.clock[side] = role.Rules.Match, int32(role.Clock)
	}
	for _, c := range j.Commitments {
		if !slices.Contains(ends[:], c.Debtor) || !slices.Contains(ends[:], c.Creditor) {
			continue
		}
		l.first[c] = len(l.once)
		combinations := 1
		for _, key := range c.Terms.Keys {
			combinations = min(combinations*key.Domain.Size(), maxVariety+1)
		}
		if len(l.once)+combinations > maxVariety {
			return nil, ErrVariety
		}
		for range combinations {
			if c.Initially {
				l.initial = append(l.initial, uint16(len(l.once)))
			}
			l.once = append(l.once, c.Once)
			for side, role := range ends {
				l.forgotten[side] = append(l.forgotten[side], role.Crash != nil && slices.Contains(role.Crash.Commitments, c))
			}
		}
	}
	return l, nil
}

func needsOf(j *job.Job, ends [2]*job.Role) needs {
	checks := func(kind job.PropertyKind) bool {
		return slices.ContainsFunc(j.Properties, func(p *job.Property) bool { return p.Kind == kind })
	}
	rules := ends[0].Rules
	n := needs{
		order: j.Network.Order, delay: int32(j.Network.Delay),
		admit: rules.Admit, ownScope: rules.Admit.OwnInScope(false), admitSound: rules.Admit != pfp.AdmitRecorded,
		timedSent: rules.Timed == pfp.TimedSent, dialogue: rules.Match == pfp.MatchDialogue,
	}
	for _, m := range j.Messages {
		for _, token := range m.Say {
			if r := token.Reply; r != nil && slices.Contains(ends[:], m.From) && slices.Contains(ends[:], m.To) {
				n.discharges = n.discharges || r.Accepts && r.Operation.Kind == model.Discharge
			}
		}
	}
	n.soundness = n.admitSound || checks(job.SoundReplies)
	n.named = n.dialogue || rules.Match == pfp.MatchID
	n.stamped = n.timedSent && n.order != job.Sync
	n.exactAges = n.stamped && (rules.Match == pfp.MatchEarliestDeadline || ends[1].Rules.Match == pfp.MatchEarliestDeadline)
	// Only a message that is handled twice can put one utterance behind two copies.
	repeats := j.Network.Duplicate > 0 && rules.Match != pfp.MatchID
	n.copyNames = checks(job.SharedState) || checks(job.Consent) && repeats || n.named && n.discharges
	n.entryNames = n.copyNames || n.named || n.stamped
	return n
}

// onlyNamed reports whether all that matters of a reply's scope is the proposal that it names.
func (n *needs) onlyNamed() bool { return n.named && !n.dialogue && !n.soundness }

// Add takes in an utterance. Those of a side must come in the order of their codes.
func (l *Link) Add(u *Utterance) error {
	if len(l.utterances) >= maxVariety || len(l.offers) >= maxVariety {
		return ErrVariety
	}
	u.index = uint16(len(l.utterances))
	l.utterances, l.bySide[u.Side] = append(l.utterances, u), append(l.bySide[u.Side], u)
	operation := func(op job.Operation) operation {
		return operation{uint16(l.Commitment(op.Commitment, op.Keys.Values(u.Fields))), op.Kind}
	}
	for i, token := range u.Message.Say {
		if r := token.Reply; r != nil {
			u.replies = append(u.replies, reply{operation(r.Operation), r.Accepts, i})
			u.named = u.named || l.dialogue || r.Accepts && l.copyNames
			if l.stamped && !l.onlyNamed() { // a proposal that is made later may still contain the stamp
				u.maxAge = max(u.maxAge, l.clock[u.Side]-min(l.clock[0], l.clock[1])+1)
			}
		}
		if o := token.OneSided; o != nil {
			u.oneSided = append(u.oneSided, oneSided{o.Verb, uint16(l.Commitment(o.Commitment, o.Keys.Values(u.Fields)))})
			u.named = u.named || l.copyNames && !o.Commitment.Once
		}
		if p := token.Proposal; p != nil {
			o := l.newOffer(u, operation(p.Operation), p)
			u.offers, l.offers = append(u.offers, uint16(len(l.offers))), append(l.offers, o)
			u.named, u.maxAge = u.named || l.entryNames, max(u.maxAge, o.horizon[1-u.Side])
		}
	}
	return nil
}

func (l *Link) newOffer(u *Utterance, op operation, p *job.Proposal) offer {
	o := offer{op: op, message: u.Message.Index, side: u.Side, endless: p.Until == job.Unlimited}
	o.group = uint64(op.commitment)<<2 | uint64(op.kind)<<1
	if !l.ownScope {
		o.group |= uint64(u.Side)
	}
	if o.endless {
		return o
	}
	o.from, o.until = int32(p.From), int32(p.Until)
	for holder, slowest := range l.clock {
		if l.timedSent {
			slowest = min(l.clock[0], l.clock[1])
		}
		o.horizon[holder] = max(0, o.until+1+l.clock[u.Side]-slowest)
	}
	return o
}

// Commitment numbers a commitment with some values of its keys.
func (l *Link) Commitment(c *job.Commitment, keys []int) int {
	combination := 0
	for i, key := range c.Terms.Keys {
		position, _ := key.Domain.Find(keys[i])
		combination = combination*key.Domain.Size() + position
	}
	return l.first[c] + combination
}

// utterance finds the one that a packet is.
func (l *Link) utterance(side, code int) *Utterance {
	list := l.bySide[side]
	return list[sort.Search(len(list), func(i int) bool { return list[i].Code > code })-1]
}

// answers reports whether a reply by the speaker can have proposals of the offer in its scope.
func (l *Link) answers(speaker int, r reply, o *offer) bool {
	return o.op == r.op && (o.side != speaker || l.admit.OwnInScope(r.accepts))
}

// contains reports whether a proposal of the given age has in its window a time that reads `clock` at tick 0.
func (l *Link) contains(o *offer, age, clock int32) bool {
	elapsed := age + clock - l.clock[o.side]
	return o.endless || o.from <= elapsed && elapsed <= o.until
}

func (l *Link) open(holder int, e *entry) bool {
	o := &l.offers[e.offer]
	return !e.answered && (o.endless || e.age+l.clock[holder]-l.clock[o.side] <= o.until)
}

// LongestWindow is in ticks, and leaves out those that never end.
func (l *Link) LongestWindow() (longest int) {
	for _, o := range l.offers {
		if !o.endless {
			longest = max(longest, int(o.until))
		}
	}
	return longest
}

// KeepsLessThan compares the link with the same one of a job that has more properties.
func (l *Link) KeepsLessThan(other *Link) bool {
	return l.needs != other.needs || l.counters < other.counters
}

// Ages reports whether time makes any difference to the link's pairs.
func (l *Link) Ages() bool {
	return l.delay > 0 || slices.ContainsFunc(l.offers, func(o offer) bool { return !o.endless }) ||
		slices.ContainsFunc(l.utterances, func(u *Utterance) bool { return u.maxAge > 0 })
}

package machine

import (
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// link is what all the pairs of agents of two roles have in common. The two agents of a pair are its sides.
type link struct {
	index       int
	roles       [2]int
	first, cols int // the pair of agents i and j is number first + i*cols + j
	match       [2]pfp.Match
	clock       [2]int32
	commitments []*job.Commitment
	conditions  []cell // for each commitment
	moves       []*move
	terms       []term
	cells       int
	timers      []timer
	atoms       []func(*pair) int // the expressions that read one pair; a node has their values
	watched     []int             // the atoms that a `whenever` reads
	lanes       []lane
	timely      bool // some move is
	needs
}

// lane is a run of bits in a frame, one for each pair of a link, that say where an atom is true.
type lane struct{ atom, first int }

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
	discharges bool // some move accepts a discharge
	entryNames bool // proposals keep the name of their utterance
	copyNames  bool // so do copies
}

// cell is the index of a counter in a pair. Cell 0 takes what nothing reads, and is not part of the state.
type cell int32

// timer is the age of a move for one side: 0 if there was no utterance, else 1 + the age, which stops past the limit.
type timer struct {
	cell  cell
	limit int32
}

func (t timer) running(p *pair) bool { return p.cells[t.cell] != 0 && p.cells[t.cell]-1 <= t.limit }

// move is a move of the job, as one side of a pair makes it.
type move struct {
	*job.Move
	number         int    // in the job
	index          uint16 // in the link
	side           int
	replies        []reply
	terms          []uint16
	deed           uint16 // the commitment, if the move is a deed
	sent, received cell
	age            [2]cell
	named          bool  // its utterances need names
	maxAge         int32 // past which the age of its message cannot be read, but for the network's delay

	local func(*pair) int  // the part of the guard that reads only this pair, or nil
	guard func(*frame) int // the rest, or nil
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

// term is a proposal token of a move.
type term struct {
	op                       operation
	side                     int
	group                    uint64 // the terms of a group can share a scope
	from, until              int32
	horizon                  [2]int32 // the age at which no new reply has it in scope, in each side's record
	agreed, refused, expired [2]cell
}

func newLink(j *job.Job, index int, roles [2]int) *link {
	l := &link{index: index, roles: roles, cells: 1}
	ends := [2]*job.Role{j.Roles[roles[0]], j.Roles[roles[1]]}
	for side, role := range ends {
		l.match[side], l.clock[side] = role.Rules.Match, int32(role.Clock)
	}
	for _, c := range j.Commitments {
		if slices.Contains(ends[:], c.Debtor) && slices.Contains(ends[:], c.Creditor) {
			l.commitments, l.conditions = append(l.commitments, c), append(l.conditions, 0)
		}
	}
	l.needs = needsOf(j, ends)
	for number, m := range j.Moves {
		if side := slices.Index(ends[:], m.By); side >= 0 && m.To == ends[1-side] {
			l.addMove(j, &move{Move: m, number: number, index: uint16(len(l.moves)), side: side})
		}
	}
	return l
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
	for _, m := range j.Moves {
		for _, token := range m.Say {
			if r := token.Reply; r != nil && slices.Contains(ends[:], m.By) && slices.Contains(ends[:], m.To) {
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

func (l *link) addMove(j *job.Job, m *move) {
	l.moves, l.timely = append(l.moves, m), l.timely || m.Urgency == job.Timely
	if m.Do != nil {
		m.deed = l.commitment(m.Do.Commitment)
		l.need(&l.conditions[m.deed])
	}
	if m.Times != job.Unlimited {
		l.need(&m.sent)
	}
	for side, role := range l.roles {
		if limit, read := j.AgeLimit(j.Roles[role], m.Move); read {
			l.timers = append(l.timers, timer{l.need(&m.age[side]), int32(limit)})
		}
	}
	for i, token := range m.Say {
		if r := token.Reply; r != nil {
			m.replies = append(m.replies, reply{l.operation(r.Operation), r.Accepts, i})
			m.named = m.named || l.dialogue || r.Accepts && l.copyNames
			if l.stamped && !l.onlyNamed() { // a proposal that is made later may still contain the stamp
				m.maxAge = max(m.maxAge, l.clock[m.side]-min(l.clock[0], l.clock[1])+1)
			}
		}
		if p := token.Proposal; p != nil {
			t := l.newTerm(m.side, p)
			m.terms, l.terms = append(m.terms, uint16(len(l.terms))), append(l.terms, t)
			m.named, m.maxAge = m.named || l.entryNames, max(m.maxAge, t.horizon[1-m.side])
		}
	}
}

func (l *link) newTerm(side int, p *job.Proposal) term {
	t := term{op: l.operation(p.Operation), side: side, from: int32(p.From), until: int32(p.Until)}
	t.group = uint64(t.op.commitment)<<2 | uint64(t.op.kind)<<1
	if !l.ownScope {
		t.group |= uint64(side)
	}
	for holder, slowest := range l.clock {
		if l.timedSent {
			slowest = min(l.clock[0], l.clock[1])
		}
		t.horizon[holder] = max(0, t.until+1+l.clock[side]-slowest)
	}
	return t
}

// need gives a counter a cell of its own, if it has none.
func (l *link) need(c *cell) cell {
	if *c == 0 {
		*c = cell(l.cells)
		l.cells++
	}
	return *c
}

func (l *link) commitment(c *job.Commitment) uint16 { return uint16(slices.Index(l.commitments, c)) }

func (l *link) operation(op job.Operation) operation {
	return operation{l.commitment(op.Commitment), op.Kind}
}

// answers reports whether a reply by the speaker can have proposals of the term in its scope.
func (l *link) answers(speaker int, r reply, t *term) bool {
	return t.op == r.op && (t.side != speaker || l.admit.OwnInScope(r.accepts))
}

// contains reports whether a proposal of the given age has in its window a time that reads `clock` at tick 0.
func (l *link) contains(t *term, age, clock int32) bool {
	elapsed := age + clock - l.clock[t.side]
	return t.from <= elapsed && elapsed <= t.until
}

func (l *link) open(holder int, e *entry) bool {
	t := &l.terms[e.term]
	return !e.answered && e.age+l.clock[holder]-l.clock[t.side] <= t.until
}

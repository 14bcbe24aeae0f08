package observe

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
)

// strays finds loose ends that leave no commitment open: an answer to nothing, and a call to everyone that nobody
// answers. A healthy log may have either, if it starts late or nobody is interested, so they are only warned of.
type strays struct {
	observer   *casa.Observer
	past       recent
	standing   map[subscription]bool
	unanswered map[channel]acl.Error
}

func newStrays(o *casa.Observer) *strays {
	return &strays{observer: o, standing: map[subscription]bool{}, unanswered: map[channel]acl.Error{}}
}

// A channel is a digest of one direction of a conversation between two agents.
type channel uint64

// everyone is the debtor of what a call to everyone asks.
const everyone = ""

var seed = maphash.MakeSeed()

func channelOf(from, to, conversation string) channel {
	return channel(maphash.Comparable(seed, [...]string{caseless(from), caseless(to), conversation}))
}

// A subscription is a standing commitment, as an answer that gives no conversation names it.
type subscription struct {
	pair channel
	id   string
}

// A trace is what the last message of a channel has left behind.
type trace struct {
	id       uint32 // a digest of its reply-with
	settled  bool   // its sender has ended a debt, and has not been warned since
	optional bool   // it asked for no answer, but may get one, as a cancel or a call to everyone does
}

func digestOfID(id string) uint32 { return uint32(maphash.String(seed, id)) }

// recent holds the traces of at least the last maxRecent channels, so that memory does not grow with the log.
type recent struct{ newer, older map[channel]trace }

const maxRecent = 25_000

func (r *recent) get(c channel) trace {
	if t, found := r.newer[c]; found {
		return t
	}
	return r.older[c]
}

func (r *recent) put(c channel, t trace) {
	if r.newer == nil || len(r.newer) == maxRecent {
		r.newer, r.older = map[channel]trace{}, r.newer
	}
	r.newer[c] = t
}

// The performatives that make sense only as answers. Those of the second kind may answer any message.
var (
	decisions  = []string{"agree", "refuse", "accept-proposal", "reject-proposal", "sorry"}
	complaints = []string{"failure", "not-understood"}
)

// message takes note of a message, and gives a warning if it answers nothing.
func (x *strays) message(s *sighting) (warning string) {
	var answers, asks, calls bool
	for i := range s.Operators {
		op := &s.Operators[i]
		answers = answers || op.Delete && op.Debtor == s.Sender
		asks = asks || !op.Delete && op.Debtor != s.Sender
		calls = calls || !op.Delete && op.Debtor == everyone
	}
	x.trackStanding(&s.Effect)
	if calls {
		call := channelOf(s.Sender, everyone, s.ConversationID)
		x.past.put(call, trace{optional: true})
		x.unanswered[call] = acl.Error{File: s.File, Line: s.Line, Reason: "nobody answers this " + s.Performative + " to everyone"}
	}
	if s.CopyOf > 0 || s.Sender == "" {
		return ""
	}
	for _, to := range s.Receivers {
		out := channelOf(s.Sender, to, s.ConversationID)
		left := trace{id: digestOfID(s.ReplyWith), settled: answers && len(s.Ended) > 0, optional: !asks}
		if answers && len(s.Ended) == 0 && !x.invited(s, to) {
			expected := s.InReplyTo != "" || x.past.get(out).settled
			if expected && !asks || slices.Contains(decisions, s.Performative) || slices.Contains(complaints, s.Performative) {
				warning = fmt.Sprintf("this %s answers nothing: %s owes %s no answer that fits it",
					s.Performative, abridge(s.Sender, maxShownName), abridge(to, maxShownName))
			}
		}
		x.past.put(out, left)
	}
	return warning
}

func (x *strays) trackStanding(e *casa.Effect) {
	of := func(c *casa.Commitment) subscription { return subscription{channelOf(c.Debtor, c.Creditor, ""), c.ID} }
	for i := 0; i < len(e.Ended) && len(x.standing) > 0; i++ {
		delete(x.standing, of(&e.Ended[i]))
	}
	for i := range e.Added {
		if e.Added[i].State == casa.Standing {
			x.standing[of(&e.Added[i])] = true
		}
	}
}

// invited reports whether a message that has ended no commitment is still one that its receiver may expect.
func (x *strays) invited(s *sighting, to string) bool {
	if call := channelOf(to, everyone, s.ConversationID); x.unanswered[call].Line > 0 || x.past.get(call).optional {
		delete(x.unanswered, call)
		return true
	}
	if x.standing[subscription{channelOf(s.Sender, to, ""), s.InReplyTo}] {
		return true
	}
	for c := range x.observer.Owed(s.Sender, to, s.ConversationID) {
		if c.State == casa.Standing {
			return true
		}
	}
	back := channelOf(to, s.Sender, s.ConversationID)
	last := x.past.get(back)
	if !last.optional || slices.Contains(decisions, s.Performative) || s.InReplyTo != "" && digestOfID(s.InReplyTo) != last.id {
		return false
	}
	last.optional = false
	x.past.put(back, last)
	return true
}

// end gives a warning for each call that is still unanswered.
func (x *strays) end() []acl.Error {
	return slices.SortedFunc(maps.Values(x.unanswered), func(a, b acl.Error) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Reason, b.Reason))
	})
}

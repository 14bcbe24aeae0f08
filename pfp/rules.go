package pfp

// Rules are what the paper leaves open about handling a reply. The zero value is the paper's setting.
type Rules struct {
	Match Match
	Admit Admit
	Timed Timed
}

// Match is the rule for a reply that fits several proposals (§4.5).
type Match uint8

// The ways to match a reply.
const (
	MatchAny              Match = iota // any referent, whatever the other party takes
	MatchOldest                        // the first in the agent's record
	MatchNewest                        // the last in the agent's record
	MatchEarliestDeadline              // the one whose window ends first
	MatchID                            // the one that the message names
	MatchDialogue                      // the only one; with more, the addressee asks
)

func (m Match) String() string {
	return [...]string{"any", "oldest", "newest", "earliest-deadline", "id", "dialogue"}[m]
}

// Ordered reports whether the rule picks by the order of the agent's own record.
func (m Match) Ordered() bool {
	return m == MatchOldest || m == MatchNewest || m == MatchEarliestDeadline
}

// Admit is which replies an agent acts on.
type Admit uint8

// The ways to admit a reply.
const (
	AdmitRecorded    Admit = iota // any that has an unanswered proposal in its scope
	AdmitSound                    // only those that are also sound
	AdmitLiteral                  // sound ones, with the speaker's own proposals in scope, as §4.2 is printed
	AdmitRetractable              // sound ones; a speaker may reject or counter its own proposal but not accept it, as in Figure 2
)

func (a Admit) String() string { return [...]string{"recorded", "sound", "literal", "retractable"}[a] }

// OwnInScope reports whether a speaker's own proposals are in the scope of its acceptances, or of its other replies.
func (a Admit) OwnInScope(accepts bool) bool {
	return a == AdmitLiteral || a == AdmitRetractable && !accepts
}

// Timed is which time a reply is judged by.
type Timed uint8

// The times of a reply.
const (
	TimedReceived Timed = iota // the clock of the agent that handles it
	TimedSent                  // its stamp
)

func (t Timed) String() string { return [...]string{"received", "sent"}[t] }

package model

import "fmt"

// Token is a conversational token (§2.1): a [Propose], an [Accept], a [Reject] or a [Counter]. Beyond
// the paper, it can be [OneSided].
type Token interface {
	fmt.Stringer
	token()
}

// Reply is a token that answers a proposal: an [Accept], a [Reject] or a [Counter].
type Reply interface {
	Token
	// Answers is the operation whose proposal the token replies to: the paper's `replying`.
	Answers() Operation
}

// Propose puts an operation forward, and says when a reply is expected.
type Propose struct {
	Proposing Operation
	Reply     Interval
}

// Accept agrees to a proposed operation.
type Accept struct{ Replying Operation }

// Reject turns a proposed operation down.
type Reject struct{ Replying Operation }

// Counter rejects one operation and proposes another.
type Counter struct {
	Reject
	Propose
}

func (Propose) token() {}
func (Accept) token()  {}
func (Reject) token()  {}
func (Counter) token() {}

// Answers is the operation accepted.
func (a Accept) Answers() Operation { return a.Replying }

// Answers is the operation rejected.
func (r Reject) Answers() Operation { return r.Replying }

func (p Propose) String() string { return "propose " + p.Proposing.String() }
func (a Accept) String() string  { return "accept " + a.Replying.String() }
func (r Reject) String() string  { return "reject " + r.Replying.String() }
func (c Counter) String() string {
	return "counter " + c.Replying.String() + " with " + c.Proposing.String()
}

// ToSpeak is a communicative action: a speaker passes tokens to an addressee (§2.1). One with no tokens, which the
// paper does not have, is a plain message.
type ToSpeak struct {
	Speaker, Addressee AgentID
	Tokens             []Token
	Label              string // what the parties call this message, such as the name of a job's move
	Fields             []int  // the data that it carries, which the paper leaves open
}

// PerformedBy reports whether the agent is one of the paper's `performers`: the speaker or the addressee.
func (s ToSpeak) PerformedBy(agent AgentID) bool { return s.Speaker == agent || s.Addressee == agent }

// Proposal gives the proposing part of a token: a [Propose] itself, or the second half of a [Counter].
func Proposal(t Token) (Propose, bool) {
	switch t := t.(type) {
	case Propose:
		return t, true
	case Counter:
		return t.Propose, true
	}
	return Propose{}, false
}

// Utterance is the occurrence of a communicative action (§2.1). Utterances are events, so they are passed and
// compared as pointers, and never changed.
type Utterance struct {
	Time      Time // by the speaker's clock
	SpeechAct ToSpeak
}

package model

// OneSided is a token that changes a commitment without a reply. The paper has none: these are the operations of
// Singh's commitments.
type OneSided struct {
	Verb       Verb
	Commitment SocialCommitment
}

func (OneSided) token() {}

func (o OneSided) String() string { return o.Verb.String() + " " + string(o.Commitment.Action) }

// Verb is what a one-sided token does.
type Verb uint8

// The one-sided tokens.
const (
	Create  Verb = iota // adds a copy
	Cancel              // cancels every accepted copy
	Release             // the same, said by the creditor
)

func (v Verb) String() string { return [...]string{"create", "cancel", "release"}[v] }

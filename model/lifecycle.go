package model

// Status is a state of Figure 1.
type Status uint8

// The states of a commitment. Active, Fulfilled and Violated are accepted; Inactive and Cancelled are rejected.
const (
	Inactive Status = iota
	Active
	Fulfilled
	Violated
	Cancelled
	Conditional // accepted, but owed only once something else has happened. The paper has no such state
)

func (s Status) String() string {
	return [...]string{"inactive", "active", "fulfilled", "violated", "cancelled", "conditional"}[s]
}

// Accepted reports whether the agents are engaged in a commitment of this status.
func (s Status) Accepted() bool {
	return s == Active || s == Fulfilled || s == Violated || s == Conditional
}

// Condition is the state of a commitment's condition of satisfaction.
type Condition uint8

// A condition starts undecided and changes at most once.
const (
	Undecided Condition = iota
	Performed
	Failed
)

func (c Condition) String() string { return [...]string{"undecided", "performed", "failed"}[c] }

// Agreement is the two utterances behind a conversational transition. The zero value means that there was none. A
// [OneSided] token rests on no proposal, and stands as the Acceptance.
type Agreement struct {
	Proposal, Acceptance *Utterance
}

// State is a commitment's status, with the agreements that led to it. The zero value is inactive.
//
// Its methods are the transitions of Figure 1. Each leaves a state that it does not apply to as it is.
type State struct {
	Status           Status
	Adopt, Discharge Agreement
	Given            bool // it has no adoption: it was there from the start, or is all that an early discharge left
}

// Adopted is the adoption transition: an inactive commitment becomes accepted, in the way that its condition says.
func (s State) Adopted(by Agreement, c Condition) State {
	if s.Status != Inactive {
		return s
	}
	return State{Status: Active, Adopt: by}.Satisfied(c)
}

// Satisfied is the fulfilment and violation transitions: an undecided commitment follows its condition.
func (s State) Satisfied(c Condition) State {
	undecided := s.Status == Active || s.Status == Conditional
	switch {
	case undecided && c == Performed:
		s.Status = Fulfilled
	case undecided && c == Failed:
		s.Status = Violated
	}
	return s
}

// Discharged is the discharge transition: an accepted commitment becomes cancelled.
func (s State) Discharged(by Agreement) State {
	if s.Status.Accepted() {
		s.Status, s.Discharge = Cancelled, by
	}
	return s
}

// SocialCommitmentState is a commitment in a state (§3). An agent that adopts a commitment twice holds two.
type SocialCommitmentState struct {
	Commitment SocialCommitment
	State      State
}

package model

import "fmt"

// AgentID is the name of an agent.
type AgentID string

// Action is what a debtor is responsible for. The paper leaves its content open, so it is known by name.
type Action string

// SocialCommitment makes the debtor responsible to the creditor for an action (§2). It has no identifier: two
// commitments with the same three parts are identical (§3).
type SocialCommitment struct {
	Debtor, Creditor AgentID
	Action           Action
}

// Involves reports whether the agent is the debtor or the creditor.
func (c SocialCommitment) Involves(agent AgentID) bool {
	return c.Debtor == agent || c.Creditor == agent
}

// Between reports whether a and b, in either order, are the debtor and the creditor.
func (c SocialCommitment) Between(a, b AgentID) bool {
	return c.Debtor == a && c.Creditor == b || c.Debtor == b && c.Creditor == a
}

func (c SocialCommitment) String() string {
	return fmt.Sprintf("%s owes %s %s", c.Debtor, c.Creditor, c.Action)
}

// OperationKind tells the two conversational transitions apart.
type OperationKind uint8

// The kinds of operation. The paper's schemas call a discharge Delete.
const (
	Adopt OperationKind = iota
	Discharge
)

func (k OperationKind) String() string { return [...]string{"adopt", "discharge"}[k] }

// Operation is a change that two agents can agree to make to a commitment (§2.1).
type Operation struct {
	Kind       OperationKind
	Commitment SocialCommitment
}

func (o Operation) String() string { return o.Kind.String() + " " + string(o.Commitment.Action) }

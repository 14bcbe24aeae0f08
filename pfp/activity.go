package pfp

import (
	"slices"

	"github.com/sccheck/sccheck/model"
)

// Role is a part that an agent plays in a joint activity (§4.4).
type Role string

// The roles of the contract net.
const (
	Manager Role = "manager"
	Bidder  Role = "bidder"
)

// ActionType is what sort of thing an action is, whatever the parties call it.
type ActionType string

// The contract net's types of action. The paper names only the first.
const (
	ToOfferPerformance ActionType = "offer performance" // to produce a bid
	ToEvaluate         ActionType = "evaluate"          // to evaluate a bid
	ToPerform          ActionType = "perform"           // to carry out a bid that has become a contract
)

// JointAction is an action that an agent of one role produces for an agent of another.
type JointAction struct {
	Type               ActionType
	Producer, Receiver Role
	DependsOn          model.Action // the action between the same two agents whose result this one uses, if any
}

// Activity is a joint activity: who plays which role, and what the names of actions stand for. Reconstructed from
// §4.4, as are its parts.
type Activity struct {
	Roles   map[model.AgentID]Role
	Actions map[model.Action]JointAction
}

// ContractNet is the activity of §4.4, reconstructed from the prose. A bidder produces a "bid", the manager's
// "evaluation" is of that bid, and the bidder's "work" carries out the bid that was evaluated.
func ContractNet(manager model.AgentID, bidders ...model.AgentID) Activity {
	roles := map[model.AgentID]Role{manager: Manager}
	for _, bidder := range bidders {
		roles[bidder] = Bidder
	}
	return Activity{Roles: roles, Actions: map[model.Action]JointAction{
		"bid":        {Type: ToOfferPerformance, Producer: Bidder, Receiver: Manager},
		"evaluation": {Type: ToEvaluate, Producer: Manager, Receiver: Bidder, DependsOn: "bid"},
		"work":       {Type: ToPerform, Producer: Bidder, Receiver: Manager, DependsOn: "evaluation"},
	}}
}

// Includes reports whether a commitment is to an action of the activity, with a debtor who plays the action's
// producer and a creditor who plays its receiver.
func (a Activity) Includes(c model.SocialCommitment) bool {
	act, ok := a.Actions[c.Action]
	return ok && a.Roles[c.Debtor] == act.Producer && a.Roles[c.Creditor] == act.Receiver
}

// Ready reports whether the activity includes a commitment, and its action can be performed: the action that it
// depends on, if any, is that of a fulfilled commitment between the same two agents.
func (a Activity) Ready(c model.SocialCommitment, held []model.SocialCommitmentState) bool {
	needed := a.Actions[c.Action].DependsOn
	supplies := func(sc model.SocialCommitmentState) bool {
		return sc.Commitment.Action == needed && sc.State.Status == model.Fulfilled &&
			sc.Commitment.Between(c.Debtor, c.Creditor) && a.Includes(sc.Commitment)
	}
	return a.Includes(c) && (needed == "" || slices.ContainsFunc(held, supplies))
}

// CallforProposals is the part of [RequestingAdoption] in which a manager of the ground's activity asks a bidder to
// produce a bid for it (§4.4). This follows the prose: the printed schema also takes in a request for any action
// that is not a bid.
func CallforProposals(u *model.Utterance, g Ground) []model.SocialCommitmentState {
	activity := g.Activity
	if activity.Roles[u.SpeechAct.Speaker] != Manager || activity.Roles[u.SpeechAct.Addressee] != Bidder {
		return nil
	}
	return where(RequestingAdoption(u, g), func(sc model.SocialCommitmentState) bool {
		return activity.Actions[sc.Commitment.Action].Type == ToOfferPerformance && activity.Includes(sc.Commitment)
	})
}

package model_test

import (
	"fmt"

	"github.com/sccheck/sccheck/model"
)

// A commitment goes through Figure 1. Each conversational transition rests on two utterances.
func Example() {
	task := model.SocialCommitment{Debtor: "bob", Creditor: "alice", Action: "task"}
	agree := func(kind model.OperationKind, step int) model.Agreement {
		op, now := model.Operation{Kind: kind, Commitment: task}, model.Time{Step: step}
		return model.Agreement{
			Proposal: &model.Utterance{Time: now, SpeechAct: model.ToSpeak{
				Speaker: "alice", Addressee: "bob",
				Tokens: []model.Token{model.Propose{Proposing: op, Reply: model.Window(now, 0, 2)}},
			}},
			Acceptance: &model.Utterance{Time: model.Time{Step: step + 1}, SpeechAct: model.ToSpeak{
				Speaker: "bob", Addressee: "alice", Tokens: []model.Token{model.Accept{Replying: op}},
			}},
		}
	}

	var inactive model.State
	active := inactive.Adopted(agree(model.Adopt, 1), model.Undecided)
	fulfilled := active.Satisfied(model.Performed)
	cancelled := fulfilled.Discharged(agree(model.Discharge, 3))
	fmt.Println(task)
	fmt.Println(inactive.Status, active.Status, fulfilled.Status, cancelled.Status)
	fmt.Println(cancelled.Discharge.Acceptance.SpeechAct.Tokens)
	// Output:
	// bob owes alice task
	// inactive active fulfilled cancelled
	// [accept discharge task]
}

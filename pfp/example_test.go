package pfp_test

import (
	"fmt"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Bob keeps a record of his conversation with Alice, and asks what each utterance amounts to as it is made.
func Example() {
	task := model.SocialCommitment{Debtor: "bob", Creditor: "alice", Action: "task"}
	adopt := model.Operation{Kind: model.Adopt, Commitment: task}
	discharge := model.Operation{Kind: model.Discharge, Commitment: task}

	record, now := pfp.Record{Self: "bob", Peer: "alice"}, model.Time{Step: 1}
	say := func(speaker, addressee model.AgentID, token model.Token) {
		act := model.ToSpeak{Speaker: speaker, Addressee: addressee, Tokens: []model.Token{token}}
		m := pfp.Message{Utterance: &model.Utterance{Time: now, SpeechAct: act}}
		fmt.Printf("%s: %s %v\n", speaker, token, pfp.Meanings(m.Utterance, record.Ground()))
		record = record.Witness(m, now, record.Survey(m, now))
		now.Step++
	}
	say("bob", "alice", model.Propose{Proposing: adopt, Reply: model.Window(now, 0, 2)})
	say("alice", "bob", model.Accept{Replying: adopt})
	say("bob", "alice", model.Propose{Proposing: discharge, Reply: model.Window(now, 0, 2)})
	say("alice", "bob", model.Reject{Replying: discharge})
	say("alice", "bob", model.Accept{Replying: discharge})
	fmt.Println(task, "is", record.Copies(task)[0].Status)
	// Output:
	// bob: propose adopt task [offer]
	// alice: accept adopt task [acceptance]
	// bob: propose discharge task [withdrawal]
	// alice: reject discharge task [rejection]
	// alice: accept discharge task [unsound acceptance]
	// bob owes alice task is active
}

// Within the contract net, a manager's request for a bid means more than a request.
func ExampleCallforProposals() {
	now := model.Time{Step: 1}
	bid := model.Operation{Commitment: model.SocialCommitment{Debtor: "bob", Creditor: "alice", Action: "bid"}}
	u := &model.Utterance{Time: now, SpeechAct: model.ToSpeak{
		Speaker: "alice", Addressee: "bob",
		Tokens: []model.Token{model.Propose{Proposing: bid, Reply: model.Window(now, 0, 2)}},
	}}

	inNet := pfp.Ground{Activity: pfp.ContractNet("alice", "bob", "carol")}
	fmt.Println(pfp.CallforProposals(u, inNet)[0].Commitment)
	fmt.Println(pfp.Meanings(u, pfp.Ground{}), pfp.Meanings(u, inNet))
	// Output:
	// bob owes alice bid
	// [request] [call for proposals]
}

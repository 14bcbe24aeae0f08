package model_test

import (
	"fmt"

	"github.com/sccheck/sccheck/model"
)

func ExampleUtterance_String() {
	now := model.Time{Tick: 2, Step: 5}
	ship := model.Operation{Kind: model.Adopt, Commitment: model.SocialCommitment{Debtor: "shop", Creditor: "ann", Action: "ship"}}
	offer := &model.Utterance{Time: now, SpeechAct: model.ToSpeak{
		Speaker: "shop", Addressee: "ann", Tokens: []model.Token{model.Propose{Proposing: ship, Reply: model.Window(now, 0, 2)}},
	}}
	fmt.Println(offer)
	fmt.Printf("%#v\n", model.Agreement{Proposal: offer})
	// Output:
	// shop to ann at tick 2, step 5: propose adopt ship (shop owes ann ship) in [2,4]
	// model.Agreement{Proposal:"shop to ann at tick 2, step 5: propose adopt ship (shop owes ann ship) in [2,4]", Acceptance:"no utterance"}
}

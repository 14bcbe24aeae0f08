package images_test

import (
	"fmt"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/model"
)

// An utterance is shared once both its speaker and its addressee have witnessed it.
func Example() {
	hello := &model.Utterance{SpeechAct: model.ToSpeak{Speaker: "alice", Addressee: "bob"}}
	var heard, nothing images.Image
	heard.Witnessed = []*model.Utterance{hello}
	holding := func(self, peer model.AgentID, ofPeer images.Image) images.Agent {
		return images.NewAgent(self, []model.AgentID{peer}, func(model.AgentID) images.Image { return ofPeer })
	}

	alice := holding("alice", "bob", heard)
	fmt.Println("in flight:", images.SharedUtterance(hello, alice, holding("bob", "alice", nothing)))
	fmt.Println("arrived:", images.SharedUtterance(hello, alice, holding("bob", "alice", heard)))
	// Output:
	// in flight: false
	// arrived: true
}

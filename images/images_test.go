package images_test

import (
	"slices"
	"testing"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/model"
)

func said(step int, speaker, addressee model.AgentID) *model.Utterance {
	return &model.Utterance{Time: model.Time{Step: step}, SpeechAct: model.ToSpeak{Speaker: speaker, Addressee: addressee}}
}

type (
	heard = []*model.Utterance
	held  = []model.SocialCommitmentState
)

func image(witnessed heard, commitments ...model.SocialCommitmentState) images.Image {
	var i images.Image
	i.Witnessed, i.Commitments = witnessed, commitments
	return i
}

func agent(self, peer model.AgentID, ofPeer images.Image) images.Agent {
	return images.NewAgent(self, []model.AgentID{peer}, func(model.AgentID) images.Image { return ofPeer })
}

var (
	u1, u2, u3, u4 = said(1, "alice", "bob"), said(2, "bob", "alice"), said(3, "alice", "bob"), said(4, "bob", "alice")
	all            = heard{u1, u2, u3, u4}
	task           = model.SocialCommitment{Debtor: "bob", Creditor: "alice", Action: "task"}
)

func adopted(proposal, acceptance *model.Utterance) model.SocialCommitmentState {
	by := model.Agreement{Proposal: proposal, Acceptance: acceptance}
	return model.SocialCommitmentState{Commitment: task, State: model.State{}.Adopted(by, model.Undecided)}
}

func discharged(sc model.SocialCommitmentState) model.SocialCommitmentState {
	sc.State = sc.State.Discharged(model.Agreement{Proposal: u3, Acceptance: u4})
	return sc
}

func TestSection3Invariants(t *testing.T) {
	first := adopted(u1, u2)
	between := func(debtor, creditor model.AgentID) model.SocialCommitmentState {
		return model.SocialCommitmentState{Commitment: model.SocialCommitment{Debtor: debtor, Creditor: creditor}}
	}
	for _, tt := range []struct {
		name                 string
		ofBob                images.Image
		image, holder, agent bool // which invariants hold
	}{
		{"empty", image(nil), true, true, true},
		{"independent copies", image(all, first, adopted(u3, u4)), true, true, true},
		{"discharged", image(all, discharged(first)), true, true, true},
		{"simultaneous utterances", image(heard{u1, said(1, "bob", "alice")}), false, false, false},
		{"one proposal, two copies", image(all, first, adopted(u1, u4)), false, false, false},
		{"one acceptance, two copies", image(all, first, adopted(u3, u2)), false, false, false},
		{"one discharge, two copies", image(all, discharged(first), discharged(adopted(u3, u4))), false, false, false},
		{"utterance without bob", image(heard{said(1, "alice", "carol")}), true, false, false},
		{"commitment without bob", image(nil, between("alice", "carol")), true, false, false},
		{"adoption not witnessed", image(heard{u1}, first), true, false, false},
		{"discharge not witnessed", image(heard{u1, u2, u4}, discharged(first)), true, false, false},
		{"utterance without alice", image(heard{said(1, "bob", "carol")}), true, true, false},
		{"commitment without alice", image(nil, between("bob", "carol")), true, true, false},
	} {
		holder := images.ImageHolder{AwareOf: map[model.AgentID]images.Image{"bob": tt.ofBob}}
		got := [3]bool{tt.ofBob.Invariant(), holder.Invariant(), images.Agent{Self: "alice", ImageHolder: holder}.Invariant()}
		if want := [3]bool{tt.image, tt.holder, tt.agent}; got != want {
			t.Errorf("%s: Image, ImageHolder and Agent are %v, want %v", tt.name, got, want)
		}
	}
}

func TestSection3_1SharedUtterances(t *testing.T) {
	alice, bob := agent("alice", "bob", image(heard{u1, u2, u3})), agent("bob", "alice", image(heard{u1, u2, u4}))
	if got := images.SharedUtterances(alice, bob); !slices.Equal(got, heard{u1, u2}) {
		t.Errorf("got %v, want the two that both have witnessed", got)
	}
	forgetful := agent("bob", "alice", image(all))
	delete(forgetful.AwareOf, "bob")
	eavesdropper := images.Agent{Self: "carol", ImageHolder: bob.ImageHolder}
	for name, other := range map[string]images.Agent{
		"herself": alice, "an agent with no image of itself": forgetful, "an eavesdropper": eavesdropper,
	} {
		if images.SharedUtterance(u1, alice, other) {
			t.Errorf("alice shares an utterance with %s", name)
		}
	}
}

func TestSection3_1SharedSocialCommitments(t *testing.T) {
	first, second := adopted(u1, u2), adopted(u3, u4)
	for _, tt := range []struct {
		name             string
		alice, bob, want held
	}{
		{"in either order", held{first, second}, held{second, first}, held{first, second}},
		{"held by one", held{first, second}, held{second}, held{second}},
		{"on different proposals", held{adopted(u1, u4)}, held{second}, nil},
		{"in different states", held{first}, held{discharged(first)}, nil},
		{"held twice by one", held{first, first}, held{first}, held{first}},
	} {
		alice, bob := agent("alice", "bob", image(all, tt.alice...)), agent("bob", "alice", image(all, tt.bob...))
		if got := images.SharedSocialCommitments(alice, bob); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}

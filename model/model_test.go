package model_test

import (
	"testing"

	"github.com/sccheck/sccheck/model"
)

func TestSection2Figure1(t *testing.T) {
	adoption := model.Agreement{Proposal: &model.Utterance{}, Acceptance: &model.Utterance{}}
	discharge := model.Agreement{Proposal: &model.Utterance{}, Acceptance: &model.Utterance{}}
	const I, A, F, V, C = model.Inactive, model.Active, model.Fulfilled, model.Violated, model.Cancelled
	adopt := func(c model.Condition) func(model.State) model.State {
		return func(s model.State) model.State { return s.Adopted(adoption, c) }
	}
	satisfy := func(c model.Condition) func(model.State) model.State {
		return func(s model.State) model.State { return s.Satisfied(c) }
	}
	from := [5]model.Status{I, A, F, V, C}
	for _, tt := range []struct {
		name       string
		transition func(model.State) model.State
		to         [5]model.Status
	}{
		{"adoption", adopt(model.Undecided), [5]model.Status{A, A, F, V, C}},
		{"adoption after performance", adopt(model.Performed), [5]model.Status{F, A, F, V, C}},
		{"adoption after failure", adopt(model.Failed), [5]model.Status{V, A, F, V, C}},
		{"no news", satisfy(model.Undecided), from},
		{"fulfilment", satisfy(model.Performed), [5]model.Status{I, F, F, V, C}},
		{"violation", satisfy(model.Failed), [5]model.Status{I, V, F, V, C}},
		{"discharge", func(s model.State) model.State { return s.Discharged(discharge) }, [5]model.Status{I, C, C, C, C}},
	} {
		for i, status := range from {
			want := model.State{Status: tt.to[i]}
			if status == I && want.Status != I {
				want.Adopt = adoption
			}
			if status != C && want.Status == C {
				want.Discharge = discharge
			}
			if got := tt.transition(model.State{Status: status}); got != want {
				t.Errorf("%s from %s: got %+v, want %+v", tt.name, status, got, want)
			}
		}
	}
	for i, want := range []bool{false, true, true, true, false} {
		if from[i].Accepted() != want {
			t.Errorf("%s: Accepted is not %t", from[i], want)
		}
	}
}

func TestSection2Parties(t *testing.T) {
	c := model.SocialCommitment{Debtor: "bob", Creditor: "alice", Action: "task"}
	act := model.ToSpeak{Speaker: "alice", Addressee: "bob"}
	for agent, want := range map[model.AgentID]bool{"alice": true, "bob": true, "carol": false} {
		if c.Involves(agent) != want || act.PerformedBy(agent) != want {
			t.Errorf("%s: Involves and PerformedBy should be %t", agent, want)
		}
	}
	for pair, want := range map[[2]model.AgentID]bool{
		{"alice", "bob"}: true, {"bob", "alice"}: true, {"bob", "bob"}: false, {"alice", "carol"}: false,
	} {
		if c.Between(pair[0], pair[1]) != want {
			t.Errorf("Between%v is not %t", pair, want)
		}
	}
}

func TestSection2_1Windows(t *testing.T) {
	spoken := model.Time{Tick: 1, Step: 5}
	for _, tt := range []struct {
		name          string
		from, until   model.Tick
		at            model.Time
		exact, byTick bool
	}{
		{"the utterance itself", 0, 1, spoken, false, true},
		{"the next step", 0, 0, model.Time{Tick: 1, Step: 6}, true, true},
		{"late in the last tick", 0, 1, model.Time{Tick: 2, Step: 1000}, true, true},
		{"after the last tick", 0, 1, model.Time{Tick: 3, Step: 7}, false, false},
		{"before a late opening", 1, 2, model.Time{Tick: 1, Step: 6}, false, false},
		{"at a late opening", 1, 2, model.Time{Tick: 2, Step: 6}, true, true},
		{"on a clock that is behind", 0, 1, model.Time{Tick: 0, Step: 6}, false, false},
	} {
		w := model.Window(spoken, tt.from, tt.until)
		if exact, byTick := w.Contains(tt.at), w.ContainsTick(tt.at.Tick); exact != tt.exact || byTick != tt.byTick {
			t.Errorf("%s: Contains = %t, ContainsTick = %t", tt.name, exact, byTick)
		}
	}
	if at := model.At(spoken); !at.Contains(spoken) || at.Contains(model.Time{Tick: 1, Step: 6}) {
		t.Error("At should contain its time and no other")
	}
}

func TestSection2_1Tokens(t *testing.T) {
	adopt := model.Operation{Kind: model.Adopt, Commitment: model.SocialCommitment{Action: "task"}}
	discharge := model.Operation{Kind: model.Discharge, Commitment: model.SocialCommitment{Action: "pay"}}
	propose, reject := model.Propose{Proposing: discharge}, model.Reject{Replying: adopt}
	for _, tt := range []struct {
		token             model.Token
		text              string
		proposes, replies bool
	}{
		{propose, "propose discharge pay", true, false},
		{model.Accept{Replying: adopt}, "accept adopt task", false, true},
		{reject, "reject adopt task", false, true},
		{model.Counter{Reject: reject, Propose: propose}, "counter adopt task with discharge pay", true, true},
	} {
		if got := tt.token.String(); got != tt.text {
			t.Errorf("got %q, want %q", got, tt.text)
		}
		if p, ok := model.Proposal(tt.token); ok != tt.proposes || ok && p != propose {
			t.Errorf("%s: Proposal = %v, %t", tt.text, p, ok)
		}
		if r, ok := tt.token.(model.Reply); ok != tt.replies || ok && r.Answers() != adopt {
			t.Errorf("%s: as a reply it is %v, %t", tt.text, r, ok)
		}
	}
}

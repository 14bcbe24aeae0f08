package pfp_test

import (
	"fmt"
	"testing"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

func TestSection4_1Compositional(t *testing.T) {
	type counts struct{ propose, reply, accept, reject, counter, offer, request int }
	for line, want := range map[string]counts{
		"alice: propose +task 0 1":                     {propose: 1, request: 1},
		"alice: propose -task 0 1":                     {propose: 1, request: 1},
		"alice: propose +pay 0 1":                      {propose: 1, offer: 1},
		"alice: propose +gift 0 1, accept +gift":       {},
		"bob: accept +task, reject +pay":               {reply: 2, accept: 1, reject: 1},
		"bob: accept +task, accept +task":              {reply: 1, accept: 1},
		"bob: accept +task, reject -task":              {},
		"bob: counter +task +bid 0 1":                  {propose: 1, reply: 1, counter: 1, offer: 1},
		"bob: counter +task +gift 0 1":                 {reply: 1},
		"bob: counter +task +pay 0 1, accept +task":    {propose: 1, request: 1},
		"bob: accept +task, propose -task 0 1":         {propose: 1, reply: 1, accept: 1, offer: 1},
		"bob: accept +task, reject +task, accept +pay": {reply: 1, accept: 1},
	} {
		s := utterance(line, model.Time{}).SpeechAct
		got := counts{
			len(pfp.ToPropose(s)), len(pfp.ToReply(s)), len(pfp.ToAccept(s)), len(pfp.ToReject(s)),
			len(pfp.ToCounter(s)), len(pfp.ToOffer(s)), len(pfp.ToRequest(s)),
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestSection4_2SharedProposalsAndReplies(t *testing.T) {
	c := converse(pfp.Rules{}, "alice: propose +task 0 1", "bob: counter +task +task 0 1", "alice: propose -task 0 1",
		"tick", "alice: accept +task").shared().Conversation
	op := model.Operation{Kind: model.Adopt, Commitment: commitment("task")}
	for _, tt := range []struct{ first, last, proposals, replies int }{{0, 3, 2, 2}, {0, 0, 1, 0}, {1, 2, 1, 1}, {2, 3, 0, 1}} {
		i := model.Interval{From: c[tt.first].At, Until: c[tt.last].At}
		if p, r := len(pfp.SharedProposals(i, c, op)), len(pfp.SharedReplies(i, c, op)); p != tt.proposals || r != tt.replies {
			t.Errorf("%+v: got %d proposals and %d replies", tt, p, r)
		}
	}
}

var (
	requested = []string{"alice: propose +task 0 1"}
	agreed    = then(requested, "bob: accept +task")
	offered   = []string{"bob: propose +task 0 1", "alice: accept +task"}
)

func TestSection4_2Conversational(t *testing.T) {
	type counts struct{ proposing, replying, accepting, rejecting, countering, offering, requesting int }
	accepting := counts{replying: 1, accepting: 1}
	for _, tt := range []struct {
		name   string
		before []string
		line   string
		want   counts
	}{
		{"request", nil, "alice: propose +task 0 0", counts{proposing: 1, requesting: 1}},
		{"offer", nil, "bob: propose +task 1 2", counts{proposing: 1, offering: 1}},
		{"empty window", nil, "alice: propose +task 2 1", counts{}},
		{"window already open", nil, "alice: propose +task -1 1", counts{}},
		{"acceptance", requested, "bob: accept +task", accepting},
		{"rejection", requested, "bob: reject +task", counts{replying: 1, rejecting: 1}},
		{"counter", requested, "bob: counter +task +bid 0 1", counts{proposing: 1, replying: 1, countering: 1, offering: 1}},
		{"counter to nothing", nil, "bob: counter +task +bid 0 1", counts{proposing: 1, offering: 1}},
		{"counter with an empty window", requested, "bob: counter +task +bid 2 1", counts{replying: 1}},
		{"another operation", requested, "bob: accept -task", counts{}},
		{"own proposal", requested, "alice: accept +task", counts{}},
		{"last tick", then(requested, "tick"), "bob: accept +task", accepting},
		{"too late", then(requested, "tick", "tick"), "bob: accept +task", counts{}},
		{"too early", []string{"alice: propose +task 1 1"}, "bob: accept +task", counts{}},
		{"unsound proposal", []string{"alice: propose +task -1 1"}, "bob: accept +task", counts{}},
		{"second window", []string{"alice: propose +task 1 1, propose +task 0 0"}, "bob: accept +task", accepting},
		{"answered", agreed, "bob: accept +task", counts{}},
		{"one of two answered", then(requested, agreed...), "bob: accept +task", accepting},
		{
			"the open one may have been answered",
			then([]string{"alice: propose +task 0 0"}, then(agreed, "tick")...), "bob: accept +task", counts{},
		},
		{
			"both answered, one in each tick",
			then(requested, "alice: propose +task 0 1", "bob: reject +task", "tick", "bob: reject +task"),
			"bob: accept +task", counts{},
		},
	} {
		talk := converse(pfp.Rules{}, tt.before...)
		u, g := talk.next(tt.line), talk.shared()
		got := counts{
			len(pfp.Proposing(u, g)), len(pfp.Replying(u, g)), len(pfp.Accepting(u, g)), len(pfp.Rejecting(u, g)),
			len(pfp.Countering(u, g)), len(pfp.Offering(u, g)), len(pfp.Requesting(u, g)),
		}
		if got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}

func TestSection4_2ReplyInAConversationThatHasIt(t *testing.T) {
	g := converse(pfp.Rules{}, then(agreed, "bob: accept +task")...).shared()
	for i, want := range []int{0, 1, 0} {
		if got := len(pfp.Replying(g.Conversation[i].Utterance, g)); got != want {
			t.Errorf("utterance %d has %d sound replies, want %d", i+1, got, want)
		}
	}
}

func TestSection4_3CommitmentState(t *testing.T) {
	type counts struct{ discharge, withdrawal, release, adoption int }
	for _, tt := range []struct {
		name   string
		before []string
		line   string
		want   counts
	}{
		{"request", agreed, "alice: propose +task 0 1, propose +task 0 2", counts{adoption: 1}},
		{"offer", nil, "bob: propose +task 0 1", counts{}},
		{"nothing adopted", requested, "alice: propose -task 0 1", counts{}},
		{"by the creditor, who asked", agreed, "alice: propose -task 0 1", counts{1, 1, 1, 0}},
		{"by the debtor, who was asked", agreed, "bob: propose -task 0 1", counts{discharge: 1}},
		{"by the debtor, who offered", offered, "bob: propose -task 0 1", counts{discharge: 1, withdrawal: 1}},
		{"by the creditor, who did not ask", offered, "alice: propose -task 0 1", counts{discharge: 1, release: 1}},
		{"fulfilled", then(offered, "fulfil task"), "bob: propose -task 0 1", counts{discharge: 1}},
		{"violated", then(agreed, "violate task"), "alice: propose -task 0 1", counts{discharge: 1, release: 1}},
		{"cancelled", then(agreed, "bob: propose -task 0 1", "alice: accept -task"), "bob: propose -task 0 1", counts{}},
		{"two copies", then(agreed, offered...), "bob: propose -task 0 1", counts{discharge: 2, withdrawal: 1}},
		{"unsound", agreed, "alice: propose -task 2 1", counts{}},
		{"another commitment", agreed, "alice: propose -pay 0 1", counts{}},
	} {
		talk := converse(pfp.Rules{}, tt.before...)
		u, g := talk.next(tt.line), talk.shared()
		got := counts{
			len(pfp.ProposingStateDischarge(u, g)), len(pfp.Withdrawal(u, g)), len(pfp.Release(u, g)),
			len(pfp.RequestingAdoption(u, g)),
		}
		if got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}

func TestSection4_4CallforProposals(t *testing.T) {
	net := pfp.ContractNet("alice", "bob")
	backward := pfp.ContractNet("alice", "bob")
	backward.Actions["bid"] = pfp.JointAction{Type: pfp.ToOfferPerformance, Producer: pfp.Manager, Receiver: pfp.Bidder}
	for _, tt := range []struct {
		activity pfp.Activity
		line     string
		calls    int
		meanings string
	}{
		{net, "alice: propose +bid 0 1", 1, "[call for proposals]"},
		{net, "alice: propose +work 0 1, propose +bid 0 1", 1, "[request call for proposals]"},
		{net, "alice: propose +task 0 1", 0, "[request]"},
		{net, "alice: propose +bid 2 1", 0, "[unsound request]"},
		{net, "bob: propose +bid 0 1", 0, "[offer]"},
		{backward, "alice: propose +bid 0 1", 0, "[request]"},
		{pfp.ContractNet("alice", "carol"), "alice: propose +bid 0 1", 0, "[request]"},
		{pfp.Activity{}, "alice: propose +bid 0 1", 0, "[request]"},
	} {
		u, g := utterance(tt.line, model.Time{Step: 1}), pfp.Ground{Activity: tt.activity}
		calls, meanings := len(pfp.CallforProposals(u, g)), fmt.Sprint(pfp.Meanings(u, g))
		if calls != tt.calls || meanings != tt.meanings {
			t.Errorf("%s in %v: %d calls, and %s", tt.line, tt.activity, calls, meanings)
		}
	}
}

func TestSection4_4DependentActions(t *testing.T) {
	net := pfp.ContractNet("alice", "bob", "carol")
	talk := converse(pfp.Rules{}, "alice: propose +bid 0 1, propose +evaluation 0 1", "bob: accept +bid, accept +evaluation")
	carolsWork := model.SocialCommitment{Debtor: "carol", Creditor: "alice", Action: "work"}
	for done, action := range []string{"bid", "evaluation", "work"} {
		held := talk.alice.Image.Commitments
		for i, next := range []string{"bid", "evaluation", "work"} {
			if got := net.Ready(commitment(next), held); got != (i <= done) {
				t.Errorf("before %s: Ready(%s) = %t", action, next, got)
			}
		}
		if net.Ready(carolsWork, held) || net.Ready(commitment("task"), held) {
			t.Errorf("before %s: another bidder's work, or an action outside the activity, is ready", action)
		}
		talk.play("fulfil " + action)
	}
}

func TestSection4Meanings(t *testing.T) {
	for _, tt := range []struct {
		before     []string
		line, want string
	}{
		{nil, "alice: propose +task 0 1, propose +pay 0 1", "[request offer]"},
		{nil, "alice: propose +gift 0 1", "[]"},
		{requested, "bob: accept +task, reject +pay", "[acceptance unsound rejection]"},
		{requested, "bob: accept +task, reject +task", "[]"},
		{requested, "bob: counter +task +bid 0 1", "[counterproposal offer]"},
		{requested, "bob: counter +task +gift 0 1", "[rejection]"},
		{agreed, "alice: propose -task 0 1", "[withdrawal release]"},
		{agreed, "alice: propose -task 0 1, propose -task 2 1", "[withdrawal release unsound proposal to discharge]"},
		{agreed, "bob: propose -task 0 1", "[proposal to discharge]"},
		{offered, "bob: propose -task 0 1", "[withdrawal]"},
		{offered, "alice: propose -task 0 1", "[release]"},
	} {
		talk := converse(pfp.Rules{}, tt.before...)
		u := talk.next(tt.line)
		speaker, _ := talk.parties(u)
		for name, g := range map[string]pfp.Ground{"shared": talk.shared(), "speaker's": speaker.Ground()} {
			if got := fmt.Sprint(pfp.Meanings(u, g)); got != tt.want {
				t.Errorf("%s after %v, on the %s ground: got %s, want %s", tt.line, tt.before, name, got, tt.want)
			}
		}
	}
}

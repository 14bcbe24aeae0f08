package pfp_test

import (
	"fmt"
	"testing"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// summary gives a record's marks on its proposals, and the statuses of its copies of task.
func summary(r pfp.Record) string {
	var marks []pfp.Answer
	for _, p := range r.Proposals {
		marks = append(marks, p.Answer)
	}
	var copies []model.Status
	for _, state := range r.Copies(commitment("task")) {
		copies = append(copies, state.Status)
	}
	return fmt.Sprint(marks, copies)
}

func TestSection2_2AndSection4_5Records(t *testing.T) {
	three := []string{"alice: propose +task 0 2", "alice: propose +task 0 0", "alice: propose +task 0 1", "bob: accept +task"}
	twoCopies := then(agreed, then(agreed, "alice: propose -task 0 1", "bob: accept -task")...)
	strict := then([]string{"alice: propose +task 0 0"}, then(agreed, "tick", "bob: accept +task")...)
	for _, tt := range []struct {
		name              string
		rules             pfp.Rules
		lines             []string
		want              string
		unsound, oneSided bool
	}{
		{name: "acceptance", lines: agreed, want: "[agreed] [active]"},
		{name: "rejection", lines: then(requested, "bob: reject +task", "bob: accept +task"), want: "[refused] []"},
		{
			name: "counter", lines: then(requested, "bob: counter +task +task 0 1", "alice: accept +task"),
			want: "[refused agreed] [active]",
		},
		{
			name: "late counter", lines: then(requested, "tick", "tick", "bob: counter +task +bid 0 1"),
			want: "[unanswered unanswered] []",
		},
		{name: "condition first", lines: then([]string{"fulfil task"}, agreed...), want: "[agreed] [fulfilled]"},
		{name: "condition is final", lines: then(agreed, "violate task", "fulfil task"), want: "[agreed] [violated]"},
		{name: "oldest", rules: pfp.Rules{Match: pfp.MatchOldest}, lines: three, want: "[agreed unanswered unanswered] [active]"},
		{name: "newest", rules: pfp.Rules{Match: pfp.MatchNewest}, lines: three, want: "[unanswered unanswered agreed] [active]"},
		{
			name: "deadline", rules: pfp.Rules{Match: pfp.MatchEarliestDeadline}, lines: three,
			want: "[unanswered agreed unanswered] [active]",
		},
		{
			name: "newest copy", rules: pfp.Rules{Match: pfp.MatchNewest}, lines: twoCopies,
			want: "[agreed agreed agreed] [active cancelled]",
		},
		{
			name: "named copy", rules: pfp.Rules{Match: pfp.MatchID}, lines: twoCopies,
			want: "[agreed agreed agreed] [cancelled active]",
		},
		{name: "unsound but recorded", lines: strict, want: "[agreed agreed] [active active]", unsound: true},
		{name: "unsound", rules: pfp.Rules{Admit: pfp.AdmitSound}, lines: strict, want: "[agreed unanswered] [active]"},
		{name: "own proposal", lines: then(requested, "alice: accept +task"), want: "[unanswered] []"},
		{
			name: "own proposal, as printed", rules: pfp.Rules{Admit: pfp.AdmitLiteral},
			lines: then(requested, "alice: accept +task"), want: "[agreed] [active]", oneSided: true,
		},
		{
			name: "own proposal accepted, as in Figure 2", rules: pfp.Rules{Admit: pfp.AdmitRetractable},
			lines: then(requested, "alice: accept +task"), want: "[unanswered] []",
		},
		{
			name: "own proposal retracted, as in Figure 2", rules: pfp.Rules{Admit: pfp.AdmitRetractable},
			lines: then(requested, "alice: reject +task", "bob: accept +task"), want: "[refused] []",
		},
	} {
		talk := converse(tt.rules, tt.lines...)
		for _, r := range []pfp.Record{talk.alice, talk.bob} {
			if got := summary(r); got != tt.want || r.Sound() == tt.unsound || r.Consensual() == tt.oneSided {
				t.Errorf("%s: %s has %s, sound %t, consensual %t", tt.name, r.Self, got, r.Sound(), r.Consensual())
			}
		}
	}
}

// Bob takes the later of two requests, which alice would not guess.
func TestSection4_5Remedies(t *testing.T) {
	// The ordered rules leave Bob no choice.
	//exhaustive:ignore
	wants := map[pfp.Match]string{
		pfp.MatchAny:      "[agreed unanswered] [active]",
		pfp.MatchID:       "[unanswered agreed] [active]",
		pfp.MatchDialogue: "[unanswered agreed] [active]",
	}
	for match, want := range wants {
		talk := converse(pfp.Rules{Match: match}, then(requested, requested...)...)
		m := pfp.Message{Utterance: talk.next("bob: accept +task")}
		handlings := talk.bob.Survey(m, talk.now)
		handlings[0].Taken = handlings[0].Options[1]
		talk.bob = talk.bob.Witness(m, talk.now, handlings)
		talk.witness(&talk.alice, talk.bob.Send(m.Utterance))
		for from, to := &talk.alice, &talk.bob; len(from.Owed) > 0; from, to = to, from {
			talk.witness(to, from.Owed[0])
			*from = from.Pay(0)
		}
		if got := summary(talk.alice); got != want || len(talk.alice.Held) > 0 {
			t.Errorf("%s: alice has %s and holds %d replies, want %s", match, got, len(talk.alice.Held), want)
		}
	}
}

func TestLateAndRepeatedArrival(t *testing.T) {
	for rules, want := range map[pfp.Rules]string{
		{}:                     "[unanswered unanswered] []",
		{Timed: pfp.TimedSent}: "[agreed agreed] [active active]",
		{Timed: pfp.TimedSent, Match: pfp.MatchID}: "[agreed unanswered] [active]",
	} {
		talk := converse(rules, then(requested, requested...)...)
		u := talk.next("bob: accept +task")
		talk.witness(&talk.bob, pfp.Message{Utterance: u})
		before := talk.alice
		for range 2 {
			talk.now = model.Time{Tick: 2, Step: talk.now.Step + 1}
			talk.witness(&talk.alice, talk.bob.Send(u))
		}
		if got := summary(talk.alice); got != want {
			t.Errorf("%+v: alice has %s, want %s", rules, got, want)
		}
		if got := summary(before); got != "[unanswered unanswered] []" {
			t.Errorf("%+v: an earlier record has changed to %s", rules, got)
		}
	}
}

package propstest

import (
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Runs draws runs of a job. A run is its last state, whose History has the earlier ones. Each run leans toward other
// moves, agents and kinds of step, and most go on to a final state. Rapid shrinks one by ending it sooner and by
// leaving out steps. For a role of any number of agents, each run has from one to four.
func Runs(j *job.Job) *rapid.Generator[*world.State] {
	if j.AnyRole() != nil {
		var each []*rapid.Generator[*world.State]
		for n := 1; n <= 4; n++ {
			if fixed, err := j.WithAgents(n); err == nil {
				each = append(each, Runs(fixed))
			}
		}
		return rapid.OneOf(each...)
	}
	start, styles := simulate.Must(world.Start(j)), simulate.Styles(j)
	return rapid.Custom(func(t *rapid.T) *world.State {
		whole := simulate.Walk(start, styles.Draw(t, "style"), rand.New(rand.NewPCG(seeds.Draw(t, "seed"), 0)))
		// The draws below only take away from the whole run, and take most when they are least.
		script := simulate.ScriptOf(whole)
		if !mostly.Draw(t, "whole") {
			script = script[:rapid.IntRange(0, len(script)).Draw(t, "length")]
		}
		return simulate.Follow(start, slices.DeleteFunc(script, func(simulate.Cue) bool { return !nearlyAlways.Draw(t, "keep") }))
	})
}

// These shrink to false. They are made of fair bits, since rapid's integers favour the ends of their range.
var mostly, nearlyAlways = anyOfBits(2), anyOfBits(8)

func anyOfBits(n int) *rapid.Generator[bool] {
	return rapid.Map(rapid.SliceOfN(rapid.Bool(), n, n), func(bits []bool) bool { return slices.Contains(bits, true) })
}

// Utterances draws utterances between two agents, either way, about the given actions. Each is well formed: it has one
// to three tokens, its commitments are between the two, no two of its replies are about one commitment, and no two of
// its proposals are of one operation. It may answer nothing, so it suits code that must stand any message. For
// utterances that make a conversation, draw [Runs].
func Utterances(a, b model.AgentID, actions ...model.Action) *rapid.Generator[*model.Utterance] {
	if a == b || len(actions) == 0 {
		panic("propstest.Utterances needs two different agents, and at least one action")
	}
	parties := rapid.SampledFrom([][2]model.AgentID{{a, b}, {b, a}})
	operations := rapid.Custom(func(t *rapid.T) model.Operation {
		p := parties.Draw(t, "debtor and creditor")
		return model.Operation{
			Kind:       rapid.SampledFrom([]model.OperationKind{model.Adopt, model.Discharge}).Draw(t, "kind"),
			Commitment: model.SocialCommitment{Debtor: p[0], Creditor: p[1], Action: rapid.SampledFrom(actions).Draw(t, "action")},
		}
	})
	return rapid.Custom(func(t *rapid.T) *model.Utterance {
		p := parties.Draw(t, "speaker and addressee")
		u := &model.Utterance{
			Time:      model.Time{Tick: model.Tick(rapid.IntRange(0, 20).Draw(t, "tick")), Step: rapid.IntRange(1, 1000).Draw(t, "step")},
			SpeechAct: model.ToSpeak{Speaker: p[0], Addressee: p[1]},
		}
		for _, token := range rapid.SliceOfN(tokens(u.Time, operations), 1, 3).Draw(t, "tokens") {
			if !slices.ContainsFunc(u.SpeechAct.Tokens, func(earlier model.Token) bool { return clash(earlier, token) }) {
				u.SpeechAct.Tokens = append(u.SpeechAct.Tokens, token)
			}
		}
		return u
	})
}

func tokens(now model.Time, operations *rapid.Generator[model.Operation]) *rapid.Generator[model.Token] {
	proposals := rapid.Custom(func(t *rapid.T) model.Propose {
		from, length := rapid.IntRange(0, 2).Draw(t, "from"), rapid.IntRange(0, 4).Draw(t, "length")
		return model.Propose{Proposing: operations.Draw(t, "operation"), Reply: model.Window(now, model.Tick(from), model.Tick(from+length))}
	})
	return rapid.OneOf(
		rapid.Map(proposals, func(p model.Propose) model.Token { return p }),
		rapid.Map(operations, func(op model.Operation) model.Token { return model.Accept{Replying: op} }),
		rapid.Map(operations, func(op model.Operation) model.Token { return model.Reject{Replying: op} }),
		rapid.Custom(func(t *rapid.T) model.Token {
			return model.Counter{Reject: model.Reject{Replying: operations.Draw(t, "rejected")}, Propose: proposals.Draw(t, "proposal")}
		}),
	)
}

// clash reports whether two tokens cannot be in one utterance.
func clash(a, b model.Token) bool {
	p, proposes := model.Proposal(a)
	q, alsoProposes := model.Proposal(b)
	r, replies := a.(model.Reply)
	s, alsoReplies := b.(model.Reply)
	return proposes && alsoProposes && p.Proposing == q.Proposing ||
		replies && alsoReplies && r.Answers().Commitment == s.Answers().Commitment
}

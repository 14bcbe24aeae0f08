package propstest_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/props/propstest"
	"github.com/sccheck/sccheck/props/propstest/internal/faketest"
)

func TestUtterancesAreWellFormedAndOfEveryKind(t *testing.T) {
	kinds, utterances := map[string]bool{}, propstest.Utterances("ann", "bob", "pay", "ship")
	for seed := range 300 {
		act := utterances.Example(seed).SpeechAct
		about := map[any]bool{}
		for _, reply := range pfp.ToReply(act) {
			about[reply.Answers().Commitment] = true
		}
		for _, proposal := range pfp.ToPropose(act) {
			about[proposal.Proposing] = true
		}
		// ToReply and ToPropose give nothing for an utterance that breaks their schemas.
		if len(about) != len(pfp.ToReply(act))+len(pfp.ToPropose(act)) || len(about) < len(act.Tokens) || len(act.Tokens) == 0 {
			t.Errorf("ill formed: %v", act)
		}
		kinds[fmt.Sprintf("%T by %s", act.Tokens[0], act.Speaker)] = true
	}
	if len(kinds) != 8 {
		t.Errorf("drew only %v", kinds)
	}
}

func TestRunsHaveEveryKindOfStepAndNumberOfAgents(t *testing.T) {
	runs := propstest.Runs(propstest.Load(t, "testdata/errand.yaml", propstest.Variant("tangled"), propstest.Set("roles.runner=any"),
		propstest.Set("replies.match=dialogue"), propstest.Set("network={order: fifo, lose: 1, duplicate: 1}")))
	kinds, casts, final := map[string]bool{}, map[int]bool{}, 0
	for seed := range 100 {
		end := runs.Example(seed)
		casts[len(end.Agents())], final = true, final+one(end.Final())
		for _, s := range end.History()[1:] {
			kinds[s.Event().Step.Kind.String()] = true
		}
	}
	if len(kinds) != 8 || len(casts) != 4 || final <= 50 {
		t.Errorf("steps %v, agents %v, and %d of 100 final", kinds, casts, final)
	}
}

func TestRapidShrinksARun(t *testing.T) {
	runs := propstest.Runs(propstest.Load(t, "testdata/errand.yaml", propstest.Set("moves.order.times=2")))
	var last int
	faketest.Failure(t, func(fake testing.TB) {
		rapid.Check(fake, func(t *rapid.T) {
			if end := runs.Draw(t, "run"); len(end.Record("boss", "runner").Image.Commitments) > 1 {
				last = end.Len()
				t.Fatal("two copies")
			}
		})
	})
	if last != 4 {
		t.Errorf("shrunk to %d steps, want 4", last)
	}
}

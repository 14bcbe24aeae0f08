package audit

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

const alice, bob, carol model.AgentID = "alice", "bob", "carol"

var (
	adoptTask = model.Operation{Commitment: model.SocialCommitment{Debtor: bob, Creditor: alice, Action: "task"}}
	adoptPay  = model.Operation{Commitment: model.SocialCommitment{Debtor: alice, Creditor: bob, Action: "pay"}}
)

// talk is a conversation of alice and bob in the paper's setting, in which they may say what no job would allow.
// Time is the paper's, a plain count: the n-th entry happens at time n. An entry without tokens is a silence.
type talk []*model.Utterance

func moment(n int) model.Time { return model.Time{Tick: model.Tick(n), Step: n} }

// window is an interval around time n, with ends that are relative to it.
func window(n, from, until int) model.Interval {
	return model.Interval{From: moment(n + from), Until: moment(n + until)}
}

func (t talk) last() *model.Utterance { return t[len(t)-1] }

func (t talk) then(act model.ToSpeak) talk {
	return append(slices.Clip(t), &model.Utterance{Time: moment(len(t) + 1), SpeechAct: act})
}

func (t talk) shared() pfp.Conversation { return pfp.Shared(t) }

func says(speaker, addressee model.AgentID, tokens ...model.Token) model.ToSpeak {
	return model.ToSpeak{Speaker: speaker, Addressee: addressee, Tokens: tokens}
}

var silence model.ToSpeak

// byEither is each token alone in a message, from alice to bob and from bob to alice.
func byEither(tokens ...model.Token) []model.ToSpeak {
	var acts []model.ToSpeak
	for _, token := range tokens {
		acts = append(acts, says(alice, bob, token), says(bob, alice, token))
	}
	return acts
}

// talks is the talks in which each entry is one of those that the function lists for the talk so far.
type talks func(talk) []model.ToSpeak

// upTo looks for a fault in each of the talks that has at most so many entries.
func (acts talks) upTo(steps int, fault func(talk) string) Check {
	next := func(t talk) []talk {
		var longer []talk
		for _, act := range acts(t) {
			longer = append(longer, t.then(act))
		}
		return longer
	}
	return func(ctx context.Context) (Evidence, error) {
		return space[talk]{depth: steps, next: next, show: talk.show}.search(ctx, fault)
	}
}

func (t talk) show(fault string) *Counterexample {
	c := chart.Chart{Caption: fault, Lanes: []string{string(alice), string(bob)}}
	for i, u := range t {
		row := chart.Row{Step: i + 1, Time: strconv.Itoa(i + 1), Kind: chart.Tick, Fault: u == t.last()}
		if act := u.SpeechAct; len(act.Tokens) > 0 {
			row.Kind, row.From, row.To, row.Text = chart.Instant, string(act.Speaker), string(act.Addressee), verb(act)
			for _, token := range act.Tokens {
				row.Notes = append(row.Notes, describe(token))
			}
		}
		c.Rows = append(c.Rows, row)
	}
	return &Counterexample{Chart: c}
}

func verb(act model.ToSpeak) string {
	if len(act.Tokens) > 1 {
		return "say"
	}
	word, _, _ := strings.Cut(act.Tokens[0].String(), " ")
	return word
}

func describe(token model.Token) string {
	if p, ok := model.Proposal(token); ok {
		return fmt.Sprintf("%s, answer from %d until %d", token, p.Reply.From.Tick, p.Reply.Until.Tick)
	}
	return token.String()
}

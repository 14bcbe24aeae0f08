package model

import (
	"fmt"
	"strings"
)

// String gives an utterance on one line: its parties, its time, its label and its tokens.
func (u *Utterance) String() string {
	if u == nil {
		return "no utterance"
	}
	act := u.SpeechAct
	parts := []string{fmt.Sprintf("%s to %s at tick %d, step %d", act.Speaker, act.Addressee, u.Time.Tick, u.Time.Step)}
	if len(act.Fields) > 0 {
		parts = append(parts, fmt.Sprint(act.Label, act.Fields))
	} else if act.Label != "" {
		parts = append(parts, act.Label)
	}
	var tokens []string
	for _, token := range act.Tokens {
		text := token.String()
		if p, proposes := Proposal(token); proposes {
			text += fmt.Sprintf(" (%s) in [%d,%d]", p.Proposing.Commitment, p.Reply.From.Tick, p.Reply.Until.Tick)
		} else if reply, replies := token.(Reply); replies {
			text += fmt.Sprintf(" (%s)", reply.Answers().Commitment)
		}
		tokens = append(tokens, text)
	}
	if len(tokens) > 0 {
		parts = append(parts, strings.Join(tokens, ", "))
	}
	return strings.Join(parts, ": ")
}

// GoString is String in quotes. Without it, %#v shows an utterance within another value as an address.
func (u *Utterance) GoString() string { return fmt.Sprintf("%q", u.String()) }

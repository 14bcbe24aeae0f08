package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/logchart"
)

// A figureRow is a message of the meeting, its operators, and the commitments that are left after it.
type figureRow struct {
	performative, sender, inReplyTo string
	operators, record               []string
}

const (
	toAttend  = "(Bob, Alice, perform(m2))"
	toReport  = "(Bob, Alice, propose-discharge(m2))"
	toConfirm = "(Alice, Bob, reply-propose-discharge(m4))"
)

var figure5 = []figureRow{
	{"request", "Alice", "",
		[]string{"P-request: add (Bob, Alice, reply)", "P-inform: add (Bob, Alice, ack)"},
		[]string{"(Bob, Alice, reply(m1))", "(Bob, Alice, ack(m1))"}},
	{"agree", "Bob", "m1",
		[]string{
			"P-reply: delete (Bob, Alice, reply)", "P-ack: delete (Bob, Alice, ack)", "P-agree: add (Bob, Alice, perform)",
			"P-agree: add (Bob, Alice, propose-discharge)", "P-inform: add (Alice, Bob, ack)",
		},
		[]string{toAttend, toReport, "(Alice, Bob, ack(m2))"}},
	{"ack", "Alice", "m2", []string{"P-ack: delete (Alice, Bob, ack)"}, []string{toAttend, toReport}},
	{"propose-discharge", "Bob", "",
		[]string{
			"P-propose-discharge: delete (Bob, Alice, propose-discharge)",
			"P-propose-discharge: add (Alice, Bob, reply-propose-discharge)", "P-inform: add (Alice, Bob, ack)",
		},
		[]string{toAttend, toConfirm, "(Alice, Bob, ack(m4))"}},
	{"ack", "Alice", "m4", []string{"P-ack: delete (Alice, Bob, ack)"}, []string{toAttend, toConfirm}},
	{"confirm", "Alice", "m4",
		[]string{
			"P-done: delete (Bob, Alice, perform)", "P-reply-propose-discharge: delete (Alice, Bob, reply-propose-discharge)",
			"P-inform: add (Bob, Alice, ack)",
		},
		[]string{"(Bob, Alice, ack(m6))"}},
	{"ack", "Bob", "m6", []string{"P-ack: delete (Bob, Alice, ack)"}, nil},
}

var figure6 = []figureRow{
	{"request", "Alice", "", []string{"P-request: add (Bob, Alice, reply)"}, []string{"(Bob, Alice, reply(m1))"}},
	{"done", "Bob", "m1",
		[]string{"P-reply: delete (Bob, Alice, reply)", "P-propose-discharge: add (Alice, Bob, reply-propose-discharge)"},
		[]string{"(Alice, Bob, reply-propose-discharge(m2))"}},
	{"confirm", "Alice", "m2", []string{"P-reply-propose-discharge: delete (Alice, Bob, reply-propose-discharge)"}, nil},
}

// aboutMeeting is a message between Alice and Bob.
func aboutMeeting(performative, sender string) acl.Message {
	receiver := "Bob"
	if sender == receiver {
		receiver = "Alice"
	}
	return acl.Message{Performative: performative, Sender: sender, Receivers: []string{receiver}, Content: "attend(Bob, x)"}
}

func operatorText(op casa.Operator) string {
	verb := "add"
	if op.Delete {
		verb = "delete"
	}
	return fmt.Sprintf("%s: %s (%s, %s, %s)", op.Policy, verb, op.Debtor, op.Creditor, op.Action)
}

// followsFigure compares each row with what apply and commit give. A terse figure omits deletes that match nothing.
func followsFigure(p *casa.Policies, figure []figureRow, terse bool) Check {
	return func(context.Context) (Evidence, error) {
		var run []acl.Message
		var record []casa.Commitment
		for i, row := range figure {
			m := aboutMeeting(row.performative, row.sender)
			m.ReplyWith, m.InReplyTo = fmt.Sprintf("m%d", i+1), row.inReplyTo
			run = append(run, m)
			applied := p.Apply(i+1, m)
			var operators, held []string
			for _, op := range applied {
				if !terse || !op.Delete || p.Match(op.Commitment, record) != nil {
					operators = append(operators, operatorText(op))
				}
			}
			record = p.Commit(record, applied)
			for _, c := range record {
				held = append(held, logchart.Triple(c))
			}
			for _, column := range [][2][]string{{row.operators, operators}, {row.record, held}} {
				if printed, got := sortedList(column[0]), sortedList(column[1]); printed != got {
					return refuted(i+1, p, run, fmt.Sprintf("The figure has %s; the policies give %s.", printed, got)), nil
				}
			}
		}
		return Evidence{Cases: len(figure)}, nil
	}
}

func sortedList(items []string) string {
	return "{" + strings.Join(slices.Sorted(slices.Values(items)), ", ") + "}"
}

func refuted(cases int, p *casa.Policies, run []acl.Message, cause string) Evidence {
	return Evidence{cases, &Counterexample{Chart: logchart.Of(p, run, cause)}}
}

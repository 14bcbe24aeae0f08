package area

import (
	"strconv"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
)

// An outcome is what the coordinator or a domain has to say to a message.
type outcome struct {
	performative string // as FIPA has it, or empty to say only what the policies demand
	content      string
}

// repertoire lists the performatives among which the policies choose. Those that say all in one message come first.
func (o outcome) repertoire() []string {
	switch o.performative {
	case inform:
		return []string{"done", inform, "agree", "propose-discharge", ack}
	case "":
		return []string{refuse, ack}
	}
	return []string{o.performative, ack}
}

// maxAnswers bounds the answers to one message, under policies in which each makes another due.
const maxAnswers = 8

// answer has the coordinator or a domain react to a message, as a reactive agent does under the policies in force.
func (a *Area) answer(self string, m acl.Message, o outcome) {
	m.Receivers = []string{self}
	policies := a.config.Policies
	agent := casa.Agent{Name: self, Repertoire: o.repertoire()}.Witness(policies, 1, m)
	answered := false
	for number := 2; number < 2+maxAnswers; number++ {
		moves := agent.Moves(policies)
		if len(moves) == 0 {
			break
		}
		move := moves[0]
		if move.Performative != ack {
			move.Content, answered = o.content, true
		}
		agent = agent.Witness(policies, number, a.say(move, m))
	}
	if !answered && o.performative != "" { // the policies demand no answer, but the agent waits for one
		a.say(acl.Message{
			Performative: o.performative, Sender: self, Receivers: []string{m.Sender},
			Content: o.content, ConversationID: m.ConversationID, InReplyTo: m.ReplyWith,
		}, m)
	}
}

// say sends a message of the coordinator or of a domain, in answer to another, and returns it as it was sent.
func (a *Area) say(m, answered acl.Message) acl.Message {
	a.answers++
	m.ReplyWith, m.Protocol = m.Sender+"-"+strconv.Itoa(a.answers), answered.Protocol
	e := acl.Envelope{Message: m}
	a.record(&e)
	a.deliver(&e, []party{a.find(m.Receivers[0])})
	return m
}

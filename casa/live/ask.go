package live

import (
	"context"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/wire"
)

// A question is a message whose answer is awaited.
type question struct {
	id     string
	answer *acl.Envelope
}

func (q *question) offer(e *acl.Envelope) {
	if q.answer == nil && e.Performative != ack {
		q.answer = e
	}
}

// Ask sends a message, and returns the first that is in reply to it and is more than an ack. If that is a refusal, a
// failure or a not-understood, from the receiver or from the area, there is an error too.
func (a *Agent) Ask(ctx context.Context, m acl.Message) (acl.Message, error) {
	return a.ask(ctx, a.addressed(m))
}

func (a *Agent) ask(ctx context.Context, e acl.Envelope) (acl.Message, error) {
	q := new(question)
	defer a.update(func() { delete(a.questions, q.id) })
	if err := a.send(e, q); err != nil {
		return acl.Message{}, err
	}
	if err := a.await(ctx, func() bool { return q.answer != nil }); err != nil {
		return acl.Message{}, err
	}
	answer := q.answer.Message
	if casa.CASA().Performatives().Subsumes("negative-reply", answer.Performative) && answer.Performative != "disconfirm" {
		return answer, fmt.Errorf("live: %s answered %s with %s: %s", answer.Sender, a.config.Name, answer.Performative, answer.Content)
	}
	return answer, nil
}

func request(receiver, content string) acl.Envelope {
	return acl.Envelope{Message: acl.Message{Performative: "request", Receivers: []string{receiver}, Content: content}}
}

// Join makes the agent a member of a cooperation domain.
func (a *Agent) Join(ctx context.Context, domain string) error {
	if _, err := a.ask(ctx, request(domain, wire.Join)); err != nil {
		return err
	}
	a.update(func() { a.domains = append(a.domains, wire.Fold(domain)) })
	return nil
}

// Withdraw takes the agent out of a domain.
func (a *Agent) Withdraw(ctx context.Context, domain string) error {
	a.update(func() {
		a.domains = slices.DeleteFunc(a.domains, func(name string) bool { return name == wire.Fold(domain) })
	})
	_, err := a.ask(ctx, request(domain, wire.Withdraw))
	return err
}

// Members lists those of a domain, in the order in which they joined.
func (a *Agent) Members(ctx context.Context, domain string) ([]string, error) {
	answer, err := a.ask(ctx, request(domain, wire.Members))
	if err != nil {
		return nil, err
	}
	return wire.SplitNames(answer.Content), nil
}

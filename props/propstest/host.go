package propstest

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/sccheck/sccheck/internal/conform"
	"github.com/sccheck/sccheck/job"
)

// host makes an [Agent] for each run, and puts the run's events to it.
type host struct {
	job      *job.Job
	newAgent func(peers []string) Agent
	peers    []string
	config   conformConfig
	thread   *thread // of the current run
}

func (h *host) Answer(ctx context.Context, e conform.Event, limit time.Duration) (conform.Answer, error) {
	if e.Kind == conform.Start {
		h.thread = startThread(h.config, e.Now)
	}
	var answer conform.Answer
	err := h.thread.do(ctx, limit, func(t *thread) {
		t.settle(e.Now)
		switch e.Kind {
		case conform.Start:
			t.enter("the function that makes it")
			t.agent = h.newAgent(slices.Clone(h.peers))
		case conform.Arrival:
			t.enter("Receive")
			t.agent.Receive(e.Now, h.received(e.Message))
		case conform.Restart:
			t.enter("Restart")
			t.agent.(Crasher).Restart(e.Now)
		case conform.Tick:
		}
		t.settle(e.Now)
		answer = poll(t, e.Now)
	})
	if err != nil {
		return conform.Answer{}, err // a call that is still blocked may yet write to the answer
	}
	return answer, nil
}

func poll(t *thread, now int) conform.Answer {
	_, crashes := t.agent.(Crasher)
	answer := conform.Answer{Deeds: true, NoCrashes: !crashes}
	t.enter("Poll")
	for _, m := range t.agent.Poll(now) {
		answer.Send = append(answer.Send, sent(m))
	}
	if failer, ok := t.agent.(Failer); ok {
		t.enter("Err")
		if err := failer.Err(); err != nil {
			Fail("%v", err)
		}
	}
	if _, unlisted := t.agent.(interface{ unlisted() }); !unlisted {
		t.enter("Commitments")
		answer.ListsHolds = true
		for _, c := range t.agent.Commitments() {
			answer.Holds = append(answer.Holds, conform.Commitment(c))
		}
	}
	if inspectable, ok := t.agent.(Inspectable); ok {
		t.enter("Variables")
		answer.Vars = conform.Values(inspectable.Variables())
	}
	return answer
}

func (h *host) Crash(ctx context.Context, limit time.Duration) error {
	return h.thread.do(ctx, limit, func(t *thread) {
		t.enter("Crash")
		t.agent.(Crasher).Crash()
	})
}

func (h *host) End(ctx context.Context, limit time.Duration) error { return h.thread.end(ctx, limit) }

func (h *host) received(m conform.Message) Message {
	received := Message{Move: m.Name, Peer: m.Peer, ID: m.ID, Sent: m.Sent, Ask: m.Ask, Tell: m.Tell}
	if len(m.With) > 0 {
		received.With = Values(m.With)
	}
	proposes := func(t job.Token) bool { return t.Proposal != nil }
	switch {
	case m.ReplyBy != nil:
		received.ReplyBy = *m.ReplyBy
	case !m.Deed && m.Ask+m.Tell == "" && slices.ContainsFunc(h.job.Message(m.Name).Say, proposes):
		received.ReplyBy = math.MaxInt
	}
	for _, r := range m.Replies {
		received.Replies = append(received.Replies, Reply{r.Commitment, r.Proposal, Adoption(r.Copy)})
	}
	return received
}

func sent(m Message) conform.Message {
	s := conform.Message{Name: m.Move, Peer: m.Peer, ID: m.ID, With: conform.Values(m.With), Ask: m.Ask, Tell: m.Tell}
	for _, r := range m.Replies {
		s.Replies = append(s.Replies, conform.Reply{Commitment: r.Commitment, Proposal: r.Proposal, Copy: conform.Adoption(r.Copy)})
	}
	return s
}

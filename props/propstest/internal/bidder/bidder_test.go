package bidder

import (
	"testing"

	"github.com/sccheck/sccheck/props/propstest"
)

// wrapped translates between the bidder's letters and the moves of the job.
type wrapped struct{ *Bidder }

func (w wrapped) Receive(now int, m propstest.Message) {
	w.Handle(now, Letter{ID: m.ID, Kind: m.Move, Manager: m.Peer, Deadline: m.ReplyBy})
}

func (w wrapped) Poll(now int) (moves []propstest.Message) {
	for _, l := range w.Flush(now) {
		m := propstest.Message{Move: l.Kind, Peer: l.Manager}
		if l.InReplyTo != "" {
			m.Replies = []propstest.Reply{{Proposal: l.InReplyTo}}
		}
		moves = append(moves, m)
	}
	return moves
}

func (w wrapped) Commitments() (held []propstest.Commitment) {
	for _, d := range w.Duties() {
		held = append(held, propstest.Commitment{Name: d.What, Peer: d.Manager})
	}
	return held
}

func newAgent([]string) propstest.Agent { return wrapped{New(1)} }

func TestTheProtocolIsSound(t *testing.T) { propstest.Check(t, "bidder.yaml") }

func TestTheBidderConforms(t *testing.T) { propstest.Conform(t, "bidder.yaml", "bidder", newAgent) }

func TestTheBidderConformsWhenBusy(t *testing.T) {
	propstest.Conform(t, "bidder.yaml", "bidder", newAgent, propstest.Set("roles={manager: 2, bidder: 1}"), propstest.Set("properties=null"))
}

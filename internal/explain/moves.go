package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// verb is the forms of the word for making a move.
type verb struct{ base, present, past string }

func verbFor(m *job.Move) verb {
	switch {
	case m.IsHandler():
	case m.Message != nil:
		return verb{"say", "says", "said"}
	case m.Do != nil:
		return verb{"do", "does", "did"}
	}
	return verb{"run", "runs", "ran"}
}

// naming names a move with its peer: "award to bidder2", or "submit".
func (r *run) naming(m *job.Move, name string, peer model.AgentID) string {
	switch {
	case m.IsHandler():
		return name
	case m.Message != nil:
		return toward(r.end, name, "to", peer)
	}
	return toward(r.end, name, "for", peer)
}

// making is the verb and object for a step that is a move: "say award to bidder2", or "do submit".
func (r *run) making(step world.Step) string {
	m := r.end.Job().Move(step.Move)
	return verbFor(m).base + " " + r.naming(m, m.Name, step.Peer)
}

// object is the move of a step, with its parameters and its peer or what it handled.
func (r *run) object(e world.Event) string {
	return r.naming(e.Move, applied(e.Move.Name, e.Move.With, e.Step.With), e.Step.Peer) + r.trigger(e)
}

// did says what move a step made: "ran begin on pay(key=1) (step 4)". An act is best known by what it sent.
func (r *run) did(e world.Event) string {
	again := ""
	if repeats(e) {
		again = " again"
	}
	if e.Step.Kind == world.Act && len(e.Sent) > 0 {
		sent := each(e.Sent, func(p world.Packet) string { return toward(r.end, r.label(p), "to", p.To) })
		return fmt.Sprintf("sent %s (%s%s, step %d)", some(distinct(sent)), e.Move.Name, again, e.Number)
	}
	name := r.naming(e.Move, applied(e.Move.Name, e.Move.With, e.Step.With), e.Step.Peer)
	return fmt.Sprintf("%s %s%s%s (step %d)", verbFor(e.Move).past, name, again, r.trigger(e), e.Number)
}

// repeats reports whether an agent has made the move of a step before, with the same parameters and on the same fields.
func repeats(e world.Event) bool {
	if e.Judged.Made(e.Step.Agent, e.Step.Peer, e.Move) == 0 {
		return false
	}
	for s := e.Judged; s != nil; s = s.Previous() {
		earlier := s.Event()
		same := earlier.Number < e.Number && earlier.Move == e.Move && earlier.Step.Agent == e.Step.Agent && earlier.Step.Peer == e.Step.Peer
		if same && slices.Equal(earlier.Step.With, e.Step.With) &&
			(!evidence.Arrives(e) || slices.Equal(earlier.Packet.Utterance.SpeechAct.Fields, e.Packet.Utterance.SpeechAct.Fields)) {
			return true
		}
	}
	return false
}

func (r *run) does(e world.Event) string {
	return fmt.Sprintf("%s %s (step %d)", verbFor(e.Move).present, r.object(e), e.Number)
}

// trigger says what gave a handler its chance. It is empty for any other step.
func (r *run) trigger(e world.Event) string {
	switch {
	case e.Step.Kind == world.Restart:
		return " on restarting"
	case evidence.Arrives(e):
		return " on " + toward(r.end, r.label(*e.Packet), "from", e.Packet.From)
	}
	return ""
}

// label names a message with its fields.
func (r *run) label(p world.Packet) string {
	if p.Kind != pfp.Said {
		return fmt.Sprintf("%s about %s", p.Kind, p.Utterance.SpeechAct.Label)
	}
	return Message(r.end.Job(), p.Utterance)
}

// mention names a message with its sender and its step: "client's pay(key=1) (step 3)".
func (r *run) mention(p world.Packet) string { return r.mentionBy("", p) }

// mentionBy does not name an agent that the sentence has just named.
func (r *run) mentionBy(subject model.AgentID, p world.Packet) string {
	whose := string(p.From) + "'s"
	if p.From == subject {
		whose = "its"
	}
	return fmt.Sprintf("%s %s (step %d)", whose, r.label(p), p.Sent.Step)
}

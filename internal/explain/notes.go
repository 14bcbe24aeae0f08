package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// notes says what the step that led to a state did, in a phrase for each thing. The chart itself words variables.
func (r *run) notes(s *world.State) (notes []string) {
	switch e := s.Event(); e.Step.Kind {
	case world.Tick:
		return append(expiries(s), advances(s)...)
	case world.Ask:
		return []string{fmt.Sprintf("what does %s answer?", cite(e.Packet.Utterance))}
	case world.Tell:
		name := first(e.Packet.Names, func(n pfp.Name) bool { return n.Token == e.Packet.Token })
		return append([]string{cite(e.Packet.Utterance) + " answers " + cite(name.Proposal)}, r.effects(e)...)
	case world.Lose, world.Crash:
		return nil
	case world.Deliver, world.Duplicate:
		switch {
		case e.Vanished:
			return nil
		case e.Receipts[0].Recognised:
			return []string{"known to be a repeat: ignored"}
		}
		return slices.Concat(r.effects(e), r.received(e), r.outcome(s))
	case world.Say, world.Do, world.Act, world.Restart:
		return append(r.effects(e), r.outcome(s)...)
	default:
		panic(fmt.Sprintf("explain: no notes for a step of kind %d", e.Step.Kind))
	}
}

// outcome notes what came of a step's move, or that it had none.
func (r *run) outcome(s *world.State) (notes []string) {
	e := s.Event()
	for _, p := range e.Sent {
		notes = append(notes, r.proposed(p.Utterance)...)
	}
	notes = append(notes, advances(s)...)
	if e.Unhandled {
		notes = append(notes, "no handler is enabled")
	}
	for _, f := range e.Failed {
		notes = append(notes, "fails: "+shortened(f.Statement.String()))
	}
	if e.Overflow != nil {
		notes = append(notes, "overflows: "+overflow(e.Overflow))
	}
	return distinct(notes)
}

// overflow says which value did not fit where.
func overflow(o *world.Overflow) string {
	value := o.Domain.Format(o.Value)
	switch o.Place {
	case world.InVariable:
		return fmt.Sprintf("%s would be %s, outside %s", o.Name, value, o.Domain)
	case world.InIndex:
		return fmt.Sprintf("an index of %s would be %s, outside %s", o.Name, value, o.Domain)
	case world.InField:
		return fmt.Sprintf("the field %s would be %s, outside %s", o.Name, value, o.Domain)
	case world.InAddressee:
		if o.Value != expr.NoAgent {
			value = "its own sender"
		}
		return fmt.Sprintf("%s would go to %s", o.Name, value)
	}
	panic(fmt.Sprintf("explain: no words for an overflow of kind %d", o.Place))
}

// advances names the accepted copies whose status a deed, a message or a deadline moved on in a step.
func advances(s *world.State) (notes []string) {
	e, before := s.Event(), s.Previous().Pairs()
	for i, pair := range s.Pairs() {
		if pair == before[i] {
			continue
		}
		var moved [2][]model.SocialCommitmentState
		for side, record := range pair.Records {
			for k, old := range before[i].Records[side].Image.Commitments {
				if sc := record.Image.Commitments[k]; sc.State.Status != old.State.Status && sc.State.Status.Accepted() {
					moved[side] = append(moved[side], model.SocialCommitmentState{Commitment: sc.Commitment, State: model.State{Status: sc.State.Status}})
				}
			}
		}
		for side, record := range pair.Records {
			for _, sc := range moved[side] {
				viewer, suffix := record.Self, " for "+string(record.Self)
				switch {
				case record.Self == e.Step.Agent:
					suffix = ""
				case record.Peer == e.Step.Agent && slices.Contains(moved[1-side], sc):
					continue
				}
				notes = append(notes, fmt.Sprintf("%s is %s%s", instanceName(s, sc.Commitment, viewer), sc.State.Status, suffix))
			}
		}
	}
	return distinct(notes)
}

func (r *run) proposed(u *model.Utterance) []string {
	return each(pfp.ToPropose(u.SpeechAct), func(p model.Propose) string {
		if p.Reply == model.Ever() {
			return "propose " + p.Proposing.String()
		}
		answer := fmt.Sprintf("by %d", p.Reply.Until.Tick)
		if p.Reply.From.Tick > u.Time.Tick {
			answer = fmt.Sprintf("from %d to %d", p.Reply.From.Tick, p.Reply.Until.Tick)
		}
		if speaker := u.SpeechAct.Speaker; r.end.Role(speaker).Clock != 0 {
			answer += fmt.Sprintf(" (%s's clock reads %d)", speaker, u.Time.Tick)
		}
		return fmt.Sprintf("%s, answer %s", p, answer)
	})
}

// received notes what is out of the ordinary about the proposals of a message that arrives.
func (r *run) received(e world.Event) (notes []string) {
	if e.Packet.Kind != pfp.Said {
		return nil
	}
	u, now := e.Packet.Utterance, r.states[e.Number].Clock(r.end.Role(e.Step.Agent))
	for _, p := range pfp.ToPropose(u.SpeechAct) {
		switch {
		case now > p.Reply.Until.Tick:
			notes = append(notes, fmt.Sprintf("the window %s has already ended", window(p.Reply)))
		case r.arrivals(u)[0] < e.Number:
			notes = append(notes, "counts as a new proposal")
		}
	}
	return distinct(notes)
}

// expiries names the unanswered proposals whose windows end with a tick.
func expiries(s *world.State) []string {
	var holders []string // as in " for manager", or "" for both parties
	ended := map[string][]string{}
	for _, pair := range s.Pairs() {
		ends := [2][]string{expiring(s, &pair.Records[0]), expiring(s, &pair.Records[1])}
		for side := range ends {
			for _, what := range ends[side] {
				holder := " for " + string(pair.Records[side].Self)
				if slices.Contains(ends[1-side], what) {
					holder = ""
				}
				holders, ended[holder] = append(holders, holder), append(ended[holder], what)
			}
		}
	}
	return each(distinct(holders), func(holder string) string {
		names := distinct(ended[holder])
		return some(names) + number(len(names), " expires", " expire") + holder
	})
}

func expiring(s *world.State, record *pfp.Record) []string {
	return each(evidence.Expiring(s, record), func(p pfp.Proposal) string { return cite(p.Utterance) })
}

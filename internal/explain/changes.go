package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// changes says what a step changed, in a phrase for each thing.
func (r *run) changes(e world.Event) []string {
	switch e.Step.Kind {
	case world.Tick:
		return r.expiries(e.Number)
	case world.Do:
		return []string{r.deed(e.Step)}
	case world.Say:
		return append(r.effects(e), r.proposed(e.Packet.Utterance)...)
	case world.Ask:
		return []string{fmt.Sprintf("what does %s answer?", cite(e.Packet.Utterance))}
	case world.Tell:
		name := first(e.Packet.Names, func(n pfp.Name) bool { return n.Token == e.Packet.Token })
		return append([]string{cite(e.Packet.Utterance) + " answers " + cite(name.Proposal)}, r.effects(e)...)
	case world.Lose:
		return nil
	}
	if e.Receipts[0].Recognised {
		return []string{"known to be a repeat: ignored"}
	}
	return append(r.effects(e), r.received(e)...)
}

func (r *run) deed(step world.Step) string {
	deed := r.end.Job().Move(step.Move).Do
	status := model.State{Status: model.Active}.Satisfied(deed.Outcome).Status
	return fmt.Sprintf("%s is %s", r.toward(deed.Commitment.Name, "with", step.Peer), status)
}

func (r *run) proposed(u *model.Utterance) []string {
	return each(pfp.ToPropose(u.SpeechAct), func(p model.Propose) string {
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
func (r *run) expiries(step int) []string {
	s := r.states[step]
	var holders []string // as in " for manager", or "" for both parties
	ended := map[string][]string{}
	for _, pair := range r.pairs {
		ends := [2][]string{expiring(s, pair[0], pair[1]), expiring(s, pair[1], pair[0])}
		for side, agent := range pair {
			for _, what := range ends[side] {
				holder := " for " + string(agent)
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

func expiring(s *world.State, holder, peer model.AgentID) []string {
	now := s.Clock(s.Role(holder))
	ending := where(s.Record(holder, peer).Proposals, func(p pfp.Proposal) bool { return p.Open(now-1) && !p.Open(now) })
	return each(ending, func(p pfp.Proposal) string { return cite(p.Utterance) })
}

// effects says what came of each reply that was handled in a step. It names the agents where two handled it.
func (r *run) effects(e world.Event) (notes []string) {
	acts := where(r.acts, func(a *act) bool { return a.step == e.Number })
	for _, a := range acts {
		twin := first(acts, func(b *act) bool { return b != a && b.of == a.of })
		switch phrase := r.effect(a); {
		case twin == nil && e.Step.Agent == a.agent:
			notes = append(notes, phrase)
		case twin != nil && r.effect(twin) == phrase:
			verb, rest, _ := strings.Cut(phrase, " ")
			notes = append(notes, "both "+strings.TrimSuffix(verb, "s")+" "+rest)
		default:
			notes = append(notes, string(a.agent)+" "+phrase)
		}
	}
	return distinct(notes)
}

// effect starts with a verb whose subject is the agent.
func (r *run) effect(a *act) string {
	it := "it"
	if len(pfp.ToReply(a.Utterance.SpeechAct)) > 1 || len(pfp.ToPropose(a.Utterance.SpeechAct)) > 0 {
		it = noun(a) + " of " + string(a.commitment().Action)
	} else if a.released {
		it = cite(a.Utterance)
	}
	switch a.Outcome {
	case pfp.Held:
		return fmt.Sprintf("holds %s, to ask what it answers", it)
	case pfp.Ignored:
		return fmt.Sprintf("ignores %s: %s", it, briefly(a))
	}
	taken, what := a.referent(), string(a.commitment().Action)
	proposal, answering := taken.proposal.SpeechAct.Label, ""
	if len(a.proposals()) > 1 {
		proposal = cite(taken.proposal)
		answering = ", as proposed in " + steps(taken.proposal.Time.Step)
	}
	switch {
	case !a.accepts():
		return "marks " + proposal + " as refused"
	case a.adopts() && held(a.before, a.commitment()) > 0:
		return "adopts another " + what + answering
	case a.adopts():
		return "adopts " + what + answering
	case !a.cancels():
		return "finds no " + what + " to cancel"
	case len(a.before.Copies(a.commitment())) > 1:
		return fmt.Sprintf("cancels the %s agreed in %s%s", what, agreed(taken.copy), answering)
	}
	return "cancels " + what + answering
}

// proposals is those of the reply's operation that the agent had on record, and that the reply may be about.
func (a *act) proposals() []pfp.Proposal {
	return where(a.before.Proposals, func(p pfp.Proposal) bool {
		theirs := p.Utterance.SpeechAct.Speaker == a.Utterance.SpeechAct.Addressee
		return p.Proposing == a.Reply.Answers() && p.At.Step < a.At.Step && (theirs || a.before.Rules.Admit == pfp.AdmitLiteral)
	})
}

// briefly says in a few words why a reply was ignored.
func briefly(a *act) string {
	meant := first(a.proposals(), func(p pfp.Proposal) bool { return p.Utterance == a.of.said.referent().proposal })
	switch {
	case meant.Utterance == nil:
		return "no such proposal"
	case a.Time > meant.Reply.Until.Tick:
		return "too late"
	case a.Time < meant.Reply.From.Tick:
		return "too early"
	case meant.Answer != pfp.Unanswered:
		return "already answered"
	}
	return "not sound"
}

package explain

import (
	"fmt"
	"strings"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// recorded says what the tokens of a step did to the record of its agent.
func (t *teller) recorded(step int) remark {
	effects := distinct(each(copyEffects(t.states[step]), pastOf))
	return remark{fmt.Sprintf("%s %s (step %d)", t.event(step).Step.Agent, some(effects), step), step}
}

// copyEffects says what the tokens of a step did to the record of the agent that took it.
func copyEffects(s *world.State) (phrases []string) {
	for _, h := range hearings(s) {
		if h.Agent == s.Event().Step.Agent {
			h.acts = where(h.acts, func(a *act) bool { return a.applies(model.Adopt) || a.applies(model.Discharge) })
			phrases = append(phrases, h.effects()...)
		}
	}
	return each(phrases, func(phrase string) string {
		phrase, _, _ = strings.Cut(phrase, ", as proposed in") // steps have other numbers in a trial
		return phrase
	})
}

// pastOf puts the verb of an effect in the past tense.
func pastOf(effect string) string {
	verb, rest, _ := strings.Cut(effect, " ")
	irregular := map[string]string{"finds": "found", "holds": "held", "keeps": "kept", "cancels": "cancelled"}
	if irregular[verb] != "" {
		return irregular[verb] + " " + rest
	}
	return strings.TrimSuffix(verb, "s") + "ed " + rest
}

// results says what a move's statements changed and sent.
func (t *teller) results(e world.Event) string {
	switch set := settings(e); {
	case set != "":
		return ", which set " + set + t.sent(e)
	case fruitless(e):
		return " to no effect"
	}
	return t.sent(e)
}

// mainResults leaves out what a move set if it sent something, which says more.
func (t *teller) mainResults(e world.Event) string {
	if len(e.Sent) > 0 {
		return t.sent(e)
	}
	return t.results(e)
}

// settings lists the new values of the cells that a step changed.
func settings(e world.Event) string {
	return some(each(changes(e), func(c chart.Change) string { return c.Name + " = " + c.New }))
}

// fruitless reports whether a step's move has statements, and they did nothing but write what was there already.
func fruitless(e world.Event) bool {
	changed := len(changes(e)) > 0
	e.Changes = nil
	return culprit.Idle(e) && len(e.Move.Then) > 0 && !changed
}

// sent says what a move's statements sent, unless [run.did] does.
func (t *teller) sent(e world.Event) string {
	others := where(e.Sent, func(p world.Packet) bool { return p.Utterance.SpeechAct.Label != e.Move.Name })
	if len(others) == 0 || e.Step.Kind == world.Act {
		return ""
	}
	return " and sent " + some(distinct(each(others, t.label)))
}

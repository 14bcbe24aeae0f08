package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// Chart describes the run as a sequence chart, with a lane for each agent that takes part.
func (a Account) Chart() chart.Chart { return a.chart(newRun(a.End)) }

func (a Account) chart(r *run) chart.Chart {
	c := chart.Chart{Title: a.Title, Caption: a.Cause, Witness: a.Witness, Rows: make([]chart.Row, 0, a.End.Len())}
	takesPart := map[model.AgentID]bool{a.Pair[0]: true, a.Pair[1]: true}
	blamed := r.blamedMessages(a.Culprits)
	for _, s := range r.states[1:] {
		e, row := s.Event(), r.row(s)
		row.Fault = slices.Contains(a.Marked, e.Number)
		_, row.Aside = slices.BinarySearch(a.Aside, e.Number)
		row.Blameless = row.Fault && len(a.Culprits) > 0 && evidence.Arrives(e) && !blamed[e.Packet.Sent]
		takesPart[e.Step.Agent], takesPart[e.Step.Peer] = true, true
		for part, p := range e.Sent {
			takesPart[p.To] = true
			if blamed[p.Sent] {
				row.Blamed = append(row.Blamed, part)
			}
		}
		c.Rows = append(c.Rows, row)
	}
	for _, agent := range where(a.End.Agents(), func(agent model.AgentID) bool { return takesPart[agent] }) {
		c.Lanes = append(c.Lanes, string(agent))
	}
	return c
}

// blamedMessages gives, by when they were sent, the messages that had a mishap or took part in a race.
func (r *run) blamedMessages(culprits []culprit.Culprit) map[model.Time]bool {
	blamed := map[model.Time]bool{}
	for _, c := range where(culprits, func(c culprit.Culprit) bool { return c.Packet != nil }) {
		blamed[c.Packet.Sent] = true
		if c.Kind == culprit.Overtaken {
			for _, arrival := range c.Steps {
				blamed[r.event(arrival).Packet.Sent] = true
			}
		}
		if out := r.crosser(c); c.Kind == culprit.Crossed && out.Utterance != nil {
			blamed[out.Sent] = true
		}
	}
	return blamed
}

// row describes the step that led to a state.
func (r *run) row(s *world.State) chart.Row {
	e := s.Event()
	row := chart.Row{Step: e.Number, Time: fmt.Sprint(s.Tick()), Handler: e.Step.Handler, Notes: r.notes(s)}
	if e.Move != nil {
		row.Fields, row.Changes = fields(e.Move.With, e.Step.With), changes(e)
	}
	others := each(e.Sent, func(p world.Packet) chart.Message { return message(s, p) })
	switch agent := string(e.Step.Agent); e.Step.Kind {
	case world.Tick:
		row.Kind = chart.Tick
	case world.Do:
		row.Kind, row.From, row.Text = chart.Act, agent, e.Step.Move
	case world.Act:
		row.Kind, row.From, row.Text = chart.Private, agent, e.Step.Move
	case world.Crash:
		row.Kind, row.From, row.Forgets = chart.Crash, agent, forgotten(s)
	case world.Restart:
		row.Kind, row.From = chart.Restart, agent
	case world.Deliver, world.Duplicate, world.Lose:
		sent := slices.IndexFunc(r.event(e.Packet.Sent.Step).Sent, func(p world.Packet) bool { return p.Sent == e.Packet.Sent })
		row.Kind, row.Sent, row.Part, row.Ignored = arrivalKind(e), e.Packet.Sent.Step, sent, ignored(e, *e.Packet)
	case world.Say, world.Ask, world.Tell:
		own := others[0]
		row.Kind, row.From, row.To, row.Text, row.Ignored = chart.Send, agent, own.To, own.Text, own.Ignored
		row.Label, others = label(s), others[1:]
		if own.Instant {
			row.Kind = chart.Instant
		}
	default:
		panic(fmt.Sprintf("explain: no row for a step of kind %d", e.Step.Kind))
	}
	if len(others) > 0 {
		row.Sends = others
	}
	return row
}

func arrivalKind(e world.Event) chart.Kind {
	switch {
	case e.Vanished:
		return chart.Vanish
	case e.Step.Kind == world.Lose:
		return chart.Lose
	case e.Step.Kind == world.Duplicate:
		return chart.Duplicate
	}
	return chart.Receive
}

// message describes a packet that the step before a state sent.
func message(s *world.State, p world.Packet) chart.Message {
	m := chart.Message{To: string(p.To), Text: p.Kind.String(), Instant: s.Job().Network.Order == job.Sync}
	if act := p.Utterance.SpeechAct; p.Kind == pfp.Said {
		m.Text, m.Fields = act.Label, fields(s.Job().Message(act.Label).With, act.Fields)
	}
	m.Ignored = ignored(s.Event(), p)
	return m
}

// ignored reports whether a message reached its addressee in a step, who took no notice of it or of one of its replies.
func ignored(e world.Event, p world.Packet) bool {
	return slices.ContainsFunc(e.Receipts, func(r world.Receipt) bool {
		unread := r.Recognised || e.Unhandled && len(r.Utterance.SpeechAct.Tokens) == 0
		return r.Agent == p.To && r.Utterance == p.Utterance &&
			(unread || slices.ContainsFunc(r.Replies, func(h pfp.Handling) bool { return h.Outcome == pfp.Ignored }))
	})
}

func fields(declared []job.Field, values []int) (named []chart.Field) {
	for i, value := range values {
		named = append(named, chart.Field{Name: declared[i].Name, Value: declared[i].Domain.Format(value)})
	}
	return named
}

// changes lists the cells that a step left with another value, each once.
func changes(e world.Event) []chart.Change {
	var all []chart.Change
	place := map[string]int{}
	for _, c := range e.Changes {
		name := c.Variable.CellName(c.Index)
		if _, again := place[name]; !again {
			place[name], all = len(all), append(all, chart.Change{Name: name, Old: c.Variable.Domain.Format(c.From)})
		}
		all[place[name]].New = c.Variable.Domain.Format(c.To)
	}
	return where(all, func(c chart.Change) bool { return c.Old != c.New })
}

// forgotten names what the crash that led to a state took from its agent.
func forgotten(s *world.State) (names []string) {
	e := s.Event()
	for _, c := range changes(e) {
		names = append(names, c.Name)
	}
	for _, sc := range e.Forgotten {
		names = append(names, instanceName(s, sc.Commitment, e.Step.Agent))
	}
	return distinct(names)
}

package observe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/report"
)

// maxPictures bounds the conversations that are drawn: those with a violation, those with something open, and the
// others. Nobody reads more, and a long log would fill the disk.
const maxPictures = 100

// A thread names a conversation: by its id, or for want of one by its two agents.
type thread struct{ id, one, other string }

func threadOf(id, one, other string) thread {
	if id != "" {
		return thread{id: id}
	}
	one, other = caseless(one), caseless(other)
	return thread{"", min(one, other), max(one, other)}
}

// A Gallery collects the conversations of a log. Once it has enough settled ones, it forgets each as it is settled.
type Gallery struct {
	of        *Observation
	names     shortNames
	pictures  map[thread]*picture
	spared    int
	forgotten bool
	warnings  []string
}

// Draw has the observation draw the conversations.
func (o *Observation) Draw() *Gallery {
	o.gallery = &Gallery{of: o, names: shortNames{}, pictures: map[thread]*picture{}}
	return o.gallery
}

func (g *Gallery) message(s *sighting) {
	receivers := s.addressees()
	if len(receivers) == 0 {
		receivers = []string{""}
	}
	arrowTo := map[string]int{}
	for i, to := range slices.Backward(receivers) {
		arrowTo[caseless(to)] = i
	}
	// A change goes with the arrow to its other party, or with the first if that is none of the receivers.
	changes := make([][]*casa.Commitment, len(receivers))
	for _, changed := range [][]casa.Commitment{s.Ended, s.Added} {
		for i := range changed {
			c, other := &changed[i], changed[i].Creditor
			if caseless(other) == caseless(s.Sender) {
				other = c.Debtor
			}
			k := arrowTo[caseless(other)]
			changes[k] = append(changes[k], c)
		}
	}
	var touched []thread
	for i, to := range receivers {
		touched = append(touched, g.arrow(s, to, changes[i]))
	}
	for _, t := range touched {
		g.release(t)
	}
}

// addressees returns the receivers of a message, and those for whom it counts although it is to everyone.
func (s *sighting) addressees() []string {
	agents, listed := slices.Clip(s.Receivers), map[string]bool{everyone: true}
	for _, to := range agents {
		listed[to] = true
	}
	for i := range s.Operators {
		op := &s.Operators[i]
		other := op.Creditor
		if other == s.Sender {
			other = op.Debtor
		}
		if !listed[other] {
			agents, listed[other] = append(agents, other), true
		}
	}
	return agents
}

// arrow draws a message to one receiver, in the conversation of the commitments that it changes.
func (g *Gallery) arrow(s *sighting, to string, changes []*casa.Commitment) thread {
	t := threadOf(s.ConversationID, s.Sender, to)
	if len(changes) > 0 {
		t = threadOf(changes[0].Conversation, changes[0].Debtor, changes[0].Creditor)
	}
	a := arrow{Row: chart.Row{
		Step: s.number, Kind: chart.Instant, From: orUnknown(g.names.of(s.Sender)), To: orUnknown(g.names.of(to)),
		Text: abridge(s.Performative, maxShownName), Label: fmt.Sprintf("%s:%d", s.File, s.Line),
	}}
	p, contentShown := g.picture(t, s.number, s.Sender, to), s.Content == ""
	for _, c := range changes {
		note := g.names.debt(c)
		own := g.picture(threadOf(c.Conversation, c.Debtor, c.Creditor), s.number, c.Debtor, c.Creditor)
		if c.Ended == 0 {
			own.held++
			a.held++
			contentShown = contentShown || c.Content == s.Content
		} else {
			g.end(c, own, s)
			note = c.State.String() + ": " + note
		}
		a.violation = a.violation || c.State == casa.Violated
		a.Notes = append(a.Notes, note)
	}
	switch {
	case a.violation && s.Content != "":
		a.Notes = slices.Insert(a.Notes, 0, reason(&s.Message))
	case !contentShown:
		a.Notes = slices.Insert(a.Notes, 0, excerpt(s.Content))
	}
	a.Fault = a.violation
	p.add(a)
	return t
}

// end notes in its picture that a message has ended a commitment.
func (g *Gallery) end(c *casa.Commitment, p *picture, by *sighting) {
	p.held--
	if origin := p.origin(c.Added, g.names.of(c.Debtor)); origin != nil {
		origin.held--
		origin.violation = origin.violation || c.State == casa.Violated
	}
	if c.State == casa.Violated {
		p.violated = true
		p.blame(fmt.Sprintf("Violated at message %d: %s, until the %s.", by.number, g.names.debt(c), reason(&by.Message)))
	}
}

func (g *Gallery) picture(t thread, number int, one, other string) *picture {
	if g.pictures[t] == nil {
		name := abridge(t.id, maxShownName)
		if t.id == "" {
			if caseless(one) != t.one {
				one, other = other, one
			}
			name = orUnknown(g.names.of(one)) + " and " + orUnknown(g.names.of(other))
		}
		g.pictures[t] = &picture{name: name, first: number}
	}
	return g.pictures[t]
}

func (g *Gallery) release(t thread) {
	switch p := g.pictures[t]; {
	case p == nil || p.held > 0 || p.violated || p.spared:
	case g.spared < maxPictures:
		p.spared = true
		g.spared++
	default:
		delete(g.pictures, t)
		g.forgotten = true
	}
}

// markOpen points at the messages whose commitments are still open.
func (g *Gallery) markOpen(record []casa.Commitment) {
	for i := range record {
		c := &record[i]
		if c.State != casa.Open {
			continue
		}
		p := g.pictures[threadOf(c.Conversation, c.Debtor, c.Creditor)]
		p.open = true
		p.blame(fmt.Sprintf("Open since message %d: %s.", c.Added, g.names.debt(c)))
		if origin := p.origin(c.Added, g.names.of(c.Debtor)); origin != nil {
			origin.Fault = true
		}
	}
}

// Report gives the page, with a result for each conversation that is drawn, the worst first. It is called once, at
// the end.
func (g *Gallery) Report(summary string) report.Report {
	o := g.of
	g.markOpen(o.record)
	var groups [settled + 1][]*picture
	for _, p := range slices.SortedFunc(maps.Values(g.pictures), func(a, b *picture) int {
		return cmp.Or(a.first-b.first, strings.Compare(a.name, b.name))
	}) {
		kind := p.outcome()
		if kind == standing {
			kind = settled
		}
		groups[kind] = append(groups[kind], p)
	}
	section := report.Section{Job: "Conversations", Stats: o.Totals()}
	warn := func(format string, args ...any) {
		section.Warnings = append(section.Warnings, fmt.Sprintf(format, args...))
	}
	for _, kind := range []outcome{violated, open, settled} {
		pictures := groups[kind]
		for _, p := range pictures[:min(maxPictures, len(pictures))] {
			section.Results = append(section.Results, p.result())
		}
		if kind != settled && len(pictures) > maxPictures {
			warn("%s have something %s; the first %d are drawn.", english.Counted(len(pictures), "conversation"), kind, maxPictures)
		}
	}
	if g.forgotten || len(groups[settled]) > maxPictures {
		warn("only %d of the settled conversations are drawn. Any other is drawn from where it last had nothing owed.", maxPictures)
	}
	if o.unread > 0 {
		warn("%s not understood.", english.Counted(o.unread, "message"))
	}
	section.Warnings = append(section.Warnings, g.warnings...)
	return report.Report{Title: "sccheck observe", Summary: summary, Counts: o.counts(), Sections: []report.Section{section}}
}

func (o *Observation) counts() (counts []report.Count) {
	verdicts := map[casa.State]report.Verdict{
		casa.Violated: report.Violated, casa.Open: report.Unknown, casa.Fulfilled: report.Holds,
		casa.Standing: "", casa.Cancelled: "",
	}
	for _, state := range []casa.State{casa.Violated, casa.Open, casa.Standing, casa.Cancelled, casa.Fulfilled} {
		if n := o.states[state]; n > 0 {
			counts = append(counts, report.Count{Number: n, Of: state.String(), Verdict: verdicts[state]})
		}
	}
	return counts
}

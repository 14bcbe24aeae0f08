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

// What --out draws at most. Nobody reads more, and a long log would fill the disk.
const (
	maxPictures = 100 // of conversations with something open or violated, and as many again of the others
	maxArrows   = 200 // in one picture
	maxCauses   = 5   // in its caption
)

// A thread names a conversation: by its id, or for want of one by its two agents.
type thread struct{ id, one, other string }

func threadOf(id, one, other string) thread {
	if id != "" {
		return thread{id: id}
	}
	one, other = caseless(one), caseless(other)
	return thread{"", min(one, other), max(one, other)}
}

// A picture is a conversation on its way to being drawn.
type picture struct {
	name     string
	first    int // the number of its first message
	rows     []chart.Row
	omitted  int // arrows
	held     int // commitments that have not ended
	violated bool
	open     bool
	causes   []string
	spared   bool // it is among the settled ones that are kept
}

// A Gallery collects the conversations of a log. Once it has enough settled ones, it forgets each as it is settled.
type Gallery struct {
	of        *Observation
	names     shortNames
	pictures  map[thread]*picture
	spared    int
	forgotten bool
}

// Draw has the observation draw the conversations.
func (o *Observation) Draw() *Gallery {
	o.gallery = &Gallery{of: o, names: shortNames{}, pictures: map[thread]*picture{}}
	return o.gallery
}

func (g *Gallery) message(s *sighting) {
	receivers := s.Receivers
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

// arrow draws a message to one receiver, in the conversation of the commitments that it changes.
func (g *Gallery) arrow(s *sighting, to string, changes []*casa.Commitment) thread {
	t := threadOf(s.ConversationID, s.Sender, to)
	if len(changes) > 0 {
		t = threadOf(changes[0].Conversation, changes[0].Debtor, changes[0].Creditor)
	}
	row := chart.Row{
		Step: s.number, Kind: chart.Instant, From: orUnknown(g.names.of(s.Sender)), To: orUnknown(g.names.of(to)),
		Text: abridge(s.Performative, maxShownName), Label: fmt.Sprintf("%s:%d", s.File, s.Line),
	}
	p := g.picture(t, s.number, s.Sender, to)
	for _, c := range changes {
		note := g.names.debt(c)
		own := g.picture(threadOf(c.Conversation, c.Debtor, c.Creditor), s.number, c.Debtor, c.Creditor)
		if c.Ended == 0 {
			own.held++
		} else {
			own.held--
			note = c.State.String() + ": " + note
		}
		if c.State == casa.Violated {
			row.Fault, own.violated = true, true
			own.blame(fmt.Sprintf("Violated at message %d: %s.", s.number, g.names.debt(c)))
		}
		row.Notes = append(row.Notes, note)
	}
	if len(p.rows) < maxArrows {
		p.rows = append(p.rows, row)
	} else {
		p.omitted++
	}
	return t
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

func (p *picture) blame(cause string) {
	if len(p.causes) < maxCauses {
		p.causes = append(p.causes, cause)
	} else {
		p.causes = append(p.causes[:maxCauses], "And more.")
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
		debtor := g.names.of(c.Debtor)
		for k := range p.rows {
			if row := &p.rows[k]; row.Step == c.Added && (row.From == debtor || row.To == debtor) {
				row.Fault = true
			}
		}
	}
}

// Section gives a result for each conversation that is drawn. It is called once, at the end.
func (g *Gallery) Section() report.Section {
	o := g.of
	g.markOpen(o.record)
	var troubled, settled []*picture
	for _, p := range slices.SortedFunc(maps.Values(g.pictures), func(a, b *picture) int {
		return cmp.Or(a.first-b.first, strings.Compare(a.name, b.name))
	}) {
		if p.open || p.violated {
			troubled = append(troubled, p)
		} else {
			settled = append(settled, p)
		}
	}
	section := report.Section{Job: "Conversations", Stats: o.Totals()}
	if len(troubled) > maxPictures {
		section.Warnings = append(section.Warnings, fmt.Sprintf("%s have something open or violated; the first %d are drawn.", english.Counted(len(troubled), "conversation"), maxPictures))
	}
	if g.forgotten || len(settled) > maxPictures {
		section.Warnings = append(section.Warnings, fmt.Sprintf("only %d of the settled conversations are drawn. Any other is drawn from where it last had nothing owed.", maxPictures))
	}
	if o.unread > 0 {
		section.Warnings = append(section.Warnings, english.Counted(o.unread, "message")+" not understood.")
	}
	for _, p := range slices.Concat(troubled[:min(maxPictures, len(troubled))], settled[:min(maxPictures, len(settled))]) {
		section.Results = append(section.Results, p.result())
	}
	return section
}

func (p *picture) result() report.Result {
	r, outcome := report.Result{Name: p.name, Verdict: report.Violated}, "violated"
	switch {
	case p.violated:
	case p.open:
		outcome = "open"
	case p.held > 0:
		r.Verdict, outcome = report.Holds, "standing"
	default:
		r.Verdict, outcome = report.Holds, "settled"
	}
	causes := p.causes
	if p.omitted > 0 {
		causes = append(causes, fmt.Sprintf("Only the first %d of its %s arrows are drawn.", maxArrows, english.Grouped(maxArrows+p.omitted)))
	}
	r.Wording = outcome
	r.Run = &report.Run{Chart: chart.Chart{Title: p.name + ": " + outcome, Caption: strings.Join(causes, "\n"), Rows: p.rows}}
	return r
}

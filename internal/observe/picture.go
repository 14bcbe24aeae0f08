package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/report"
)

const (
	maxArrows = 200 // in one picture
	maxCauses = 5   // in its caption
	leadUp    = 5   // the arrows before a violation that are drawn in preference to others
)

// An outcome is how a conversation stands. The worst comes first.
type outcome uint8

const (
	violated outcome = iota
	open
	standing
	settled
)

func (o outcome) String() string { return [...]string{"violated", "open", "standing", "settled"}[o] }

// A picture is a conversation on its way to being drawn.
type picture struct {
	name     string
	first    int // the number of its first message
	arrows   []arrow
	total    int // arrows, with those that have been dropped
	held     int // commitments that have not ended
	violated bool
	open     bool
	causes   []string
	spared   bool // it is among the settled ones that are kept
}

// An arrow is a message to one receiver.
type arrow struct {
	chart.Row
	place     int  // among all of its picture's, from 0
	held      int  // commitments that it added, and that have not ended
	violation bool // it violates a commitment, or added one that is violated
	leadsUp   bool // it comes just before a violation
}

func (p *picture) add(a arrow) {
	if a.violation {
		for i := max(0, len(p.arrows)-leadUp); i < len(p.arrows); i++ {
			p.arrows[i].leadsUp = true
		}
	}
	a.place = p.total
	p.arrows, p.total = append(p.arrows, a), p.total+1
	if len(p.arrows) == 2*maxArrows {
		p.thin()
	}
}

// thin keeps the arrows that matter most, and of the others those nearest to the start and the end.
func (p *picture) thin() {
	if len(p.arrows) <= maxArrows {
		return
	}
	rank := func(a arrow) (kind, distance int) {
		kind = slices.Index([]bool{a.violation, a.leadsUp, a.Fault, a.held > 0, true}, true)
		return kind, min(a.place, p.total-1-a.place)
	}
	slices.SortStableFunc(p.arrows, func(a, b arrow) int {
		aKind, aDistance := rank(a)
		bKind, bDistance := rank(b)
		return cmp.Or(aKind-bKind, aDistance-bDistance)
	})
	p.arrows = slices.Delete(p.arrows, maxArrows, len(p.arrows))
	slices.SortFunc(p.arrows, func(a, b arrow) int { return a.place - b.place })
}

// origin finds the arrow of a message that holds a debtor's commitment, unless it has been dropped.
func (p *picture) origin(number int, debtor string) *arrow {
	i, _ := slices.BinarySearchFunc(p.arrows, number, func(a arrow, number int) int { return a.Step - number })
	for ; i < len(p.arrows) && p.arrows[i].Step == number; i++ {
		if a := &p.arrows[i]; a.held > 0 && (a.From == debtor || a.To == debtor) {
			return a
		}
	}
	return nil
}

func (p *picture) blame(cause string) {
	if len(p.causes) < maxCauses {
		p.causes = append(p.causes, cause)
	} else {
		p.causes = append(p.causes[:maxCauses], "And more.")
	}
}

func (p *picture) outcome() outcome {
	switch {
	case p.violated:
		return violated
	case p.open:
		return open
	case p.held > 0:
		return standing
	}
	return settled
}

func (p *picture) result() report.Result {
	p.thin()
	r := report.Result{Name: p.name, Verdict: report.Holds, Wording: p.outcome().String()}
	switch {
	case p.violated:
		r.Verdict = report.Violated
	case p.open:
		r.Verdict = report.Unknown // as its count is, so that a violation stands out among many
	}
	causes := p.causes
	if p.total > len(p.arrows) {
		causes = append(causes, fmt.Sprintf("Only %d of its %s arrows are drawn.", len(p.arrows), english.Grouped(p.total)))
	}
	r.Run = &report.Run{Unit: "message", Chart: chart.Chart{Title: p.name + ": " + r.Wording, Caption: strings.Join(causes, "\n"), Rows: p.rows()}}
	return r
}

func (p *picture) rows() (rows []chart.Row) {
	next := 0
	gap := func(until int) {
		if until > next {
			rows = append(rows, chart.Row{Kind: chart.Gap, Text: english.Counted(until-next, "arrow") + " left out"})
		}
	}
	for _, a := range p.arrows {
		gap(a.place)
		rows, next = append(rows, a.Row), a.place+1
	}
	gap(p.total)
	return rows
}

// Package stress checks a job under assumptions that are harsher than its own, alone and in pairs.
package stress

import (
	"slices"
	"strings"

	"github.com/sccheck/sccheck/job"
)

// Row is the job under some assumptions.
type Row struct {
	Assumptions []Assumption // none for the job as it is, and at most two
	Set         []string     // the settings that bring them about
	Job         *job.Job
	Verdicts    []job.Verdict // for each property
}

// Words names the row's assumptions.
func (r Row) Words() string {
	if len(r.Assumptions) == 0 {
		return "as it is"
	}
	var words []string
	for _, a := range r.Assumptions {
		words = append(words, a.Words)
	}
	return strings.Join(words, " together with ")
}

// Survey is all the rows of a job.
type Survey struct {
	Base    Row
	Singles []Row
	Pairs   []Row
	Invalid []Assumption // under which the job is not valid, as with a second agent in a role that it names
}

// Checker is what a survey needs from its caller.
type Checker interface {
	Read(set ...string) (*job.Job, error) // gives the job with further settings
	Decide(Row) []job.Verdict

	// Decided follows each Decide. A row is telling unless it is a pair that breaks nothing more than its two parts.
	Decided(row Row, telling bool)
}

// Run surveys a job. A pair is tried if some property holds as the job is, and under each of the two alone.
func Run(base *job.Job, c Checker) *Survey {
	s := &Survey{Base: Row{Job: base}}
	s.Base.Verdicts = c.Decide(s.Base)
	c.Decided(s.Base, true)
	tried := map[string]bool{"": true}
	try := func(rows *[]Row, assumptions ...Assumption) (valid bool) {
		row := Row{Assumptions: assumptions, Set: settings(base, assumptions)}
		key := strings.Join(row.Set, "\n")
		if tried[key] {
			return true
		}
		tried[key] = true
		edited, err := c.Read(row.Set...)
		if err != nil {
			return false
		}
		row.Job = edited
		row.Verdicts = c.Decide(row)
		*rows = append(*rows, row)
		c.Decided(row, len(assumptions) == 1 || len(s.Surprises(row, job.Violated)) > 0)
		return true
	}
	for _, a := range assumptions(base) {
		if !try(&s.Singles, a) {
			s.Invalid = append(s.Invalid, a)
		}
	}
	for i, first := range s.Singles {
		for _, second := range s.Singles[i+1:] {
			if len(survivors(s.Base, first, second)) > 0 {
				try(&s.Pairs, first.Assumptions[0], second.Assumptions[0])
			}
		}
	}
	return s
}

// survivors lists the properties that hold in all the rows.
func survivors(rows ...Row) []int {
	var holding []int
	for p := range rows[0].Verdicts {
		if !slices.ContainsFunc(rows, func(r Row) bool { return r.Verdicts[p] != job.Holds }) {
			holding = append(holding, p)
		}
	}
	return holding
}

// Surprises lists the properties that a pair's row gives this verdict, though they survive each of the two alone.
func (s *Survey) Surprises(pair Row, verdict job.Verdict) []int {
	rows := []Row{s.Base}
	for _, a := range pair.Assumptions {
		rows = append(rows, s.Singles[slices.IndexFunc(s.Singles, func(r Row) bool { return r.Words() == a.Words })])
	}
	return slices.DeleteFunc(survivors(rows...), func(p int) bool { return pair.Verdicts[p] != verdict })
}

package report

import (
	"fmt"
	"net/url"
	"slices"
)

// A page is a report as the template reads it.
type page struct {
	Report
	Sections []*sectionView
}

type sectionView struct {
	Section
	anchor
	Results []*resultView
}

type resultView struct {
	Result
	anchor
	Section *sectionView
}

// An anchor names a part of the page by what it shows, so that a link keeps its meaning when jobs come and go.
type anchor struct{ ID string }

// Link leads to the anchor.
func (a anchor) Link() string { return "#" + a.ID }

// anchors counts the uses of each id.
type anchors map[string]int

func (taken anchors) claim(id string) anchor {
	taken[id]++
	if n := taken[id]; n > 1 {
		return anchor{fmt.Sprintf("%s&copy=%d", id, n)}
	}
	return anchor{id}
}

func newPage(r Report) page {
	p, taken := page{Report: r}, anchors{}
	for _, s := range r.Sections {
		id := "job=" + url.QueryEscape(s.Job)
		if s.Variant != "" {
			id += "&variant=" + url.QueryEscape(s.Variant)
		}
		section := &sectionView{Section: s, anchor: taken.claim(id)}
		for _, result := range s.Results {
			at := taken.claim(section.ID + "&property=" + url.QueryEscape(result.Name))
			section.Results = append(section.Results, &resultView{result, at, section})
		}
		p.Sections = append(p.Sections, section)
	}
	return p
}

// A figure is a count with its look.
type figure struct {
	Number   int
	Of       string
	Standing Standing
}

// Figures are the report's own counts, or else those of its verdicts.
func (p page) Figures() []figure {
	var figures []figure
	for _, c := range p.Counts {
		f := figure{Number: c.Number, Of: c.Of}
		if c.Verdict != "" && c.Number > 0 {
			f.Standing = Result{Verdict: c.Verdict}.Standing()
		}
		figures = append(figures, f)
	}
	if figures != nil || p.single() {
		return figures
	}
	for _, s := range p.Sections {
		for _, r := range s.Results {
			i := slices.IndexFunc(figures, func(f figure) bool { return f.Of == r.class() })
			if i < 0 {
				i, figures = len(figures), append(figures, figure{Of: r.class(), Standing: r.Standing()})
			}
			figures[i].Number++
		}
	}
	slices.SortStableFunc(figures, func(a, b figure) int { return worseFirst(a.Standing, b.Standing) })
	return figures
}

// class is what a result is counted as.
func (r Result) class() string {
	switch {
	case r.Unexpected():
		return "not as expected"
	case r.Standing() == Known:
		return "violated, as expected"
	case r.Verdict == Holds:
		return "holding"
	}
	return string(r.Verdict)
}

// single says whether the page has one result, which then needs no overview.
func (p page) single() bool { return len(p.Sections) == 1 && len(p.Sections[0].Results) == 1 }

// A matrix sets a job's sections against its properties.
type matrix struct {
	Job     string
	Columns []string
	Rows    []*sectionView
}

// Matrices has one for each job, if the report asks for them.
func (p page) Matrices() []*matrix {
	if !p.Tabulate {
		return nil
	}
	var matrices []*matrix
	for _, s := range p.Sections {
		i := slices.IndexFunc(matrices, func(m *matrix) bool { return m.Job == s.Job })
		if i < 0 {
			i, matrices = len(matrices), append(matrices, &matrix{Job: s.Job})
		}
		m := matrices[i]
		m.Rows = append(m.Rows, s)
		for _, r := range s.Results {
			if !slices.Contains(m.Columns, r.Name) {
				m.Columns = append(m.Columns, r.Name)
			}
		}
	}
	return matrices
}

// Result finds a result by its name, or gives nil.
func (s *sectionView) Result(name string) *resultView {
	if i := slices.IndexFunc(s.Results, func(r *resultView) bool { return r.Name == name }); i >= 0 {
		return s.Results[i]
	}
	return nil
}

// Brief is the outcome for a matrix's cell, whose sign says what was expected.
func (r *resultView) Brief() string {
	brief := r.Result
	brief.Expected = ""
	return brief.Outcome()
}

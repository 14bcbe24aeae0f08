package report

import (
	"cmp"
	"slices"
	"strings"
)

// mostRepeats is how often the overview gives one cause for a section's results.
const mostRepeats = 5

// Troubled lists the sections in which not everything holds, the worst first.
func (p page) Troubled() []*sectionView {
	if p.Tabulate || p.single() {
		return nil
	}
	troubled := slices.DeleteFunc(slices.Clone(p.Sections), func(s *sectionView) bool { return s.Standing() == Good })
	slices.SortStableFunc(troubled, func(a, b *sectionView) int { return worseFirst(a.Standing(), b.Standing()) })
	return troubled
}

// An entry is a line of the overview.
type entry struct {
	*resultView
	Likewise []*resultView // later results with the same cause
}

// Entries lists the section's results likewise. Many with one cause share a line, lest they hide the other causes.
func (s *sectionView) Entries() []entry {
	troubled := slices.DeleteFunc(slices.Clone(s.Results), func(r *resultView) bool { return r.Standing() == Good })
	slices.SortStableFunc(troubled, func(a, b *resultView) int { return worseFirst(a.Standing(), b.Standing()) })
	type kind struct {
		standing Standing
		cause    string
	}
	alike := map[kind][]*resultView{}
	for _, r := range troubled {
		k := kind{r.Standing(), r.cause()}
		alike[k] = append(alike[k], r)
	}
	var entries []entry
	for _, r := range troubled {
		group := alike[kind{r.Standing(), r.cause()}]
		switch {
		case r.cause() == "" || len(group) <= mostRepeats:
			entries = append(entries, entry{resultView: r})
		case r == group[0]:
			entries = append(entries, entry{r, group[1:]})
		}
	}
	return entries
}

// cause is the first sentence of what went wrong in the result's run, if anything did.
func (r *resultView) cause() string {
	if r.Run == nil || r.Verdict == Holds {
		return ""
	}
	return firstSentence(r.Run.Chart.Caption)
}

// ErrorLine is the start of the section's error.
func (s *sectionView) ErrorLine() string { return firstSentence(s.Error) }

// Gist is the first sentence of the cause, or else what is known without a run.
func (r *resultView) Gist() string {
	if r.cause() != "" {
		label := r.Wording
		if r.Section.Variant != "" && strings.HasPrefix(label, r.Section.Variant) {
			label = "" // the heading says as much
		}
		return labelled(label, r.cause())
	}
	return labelled(r.Outcome(), firstSentence(cmp.Or(r.Claim, r.Detail)))
}

// labelled puts a label before a text, unless the text starts with it.
func labelled(label, text string) string {
	switch {
	case text == "":
		return label
	case strings.HasPrefix(strings.ToLower(text), strings.ToLower(label)):
		return text
	}
	return label + ": " + text
}

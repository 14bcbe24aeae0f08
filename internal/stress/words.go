package stress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/job"
)

// Line is a line of the table: one row, or several that have a stem and their verdicts in common.
type Line struct {
	Words    string
	Verdicts []job.Verdict
}

// Table has the job as it is, each single assumption, and the pairs that break what neither does alone.
func (s *Survey) Table() []Line {
	lines := []Line{{s.Base.Words(), s.Base.Verdicts}}
	for _, rows := range merge(s.Singles, func(a, b Row) bool { return slices.Equal(a.Verdicts, b.Verdicts) }) {
		lines = append(lines, Line{together(rows), rows[0].Verdicts})
	}
	for _, row := range s.breaking() {
		lines = append(lines, Line{row.Words(), row.Verdicts})
	}
	return lines
}

// breaking lists the pairs that break a property which survives each of the two alone.
func (s *Survey) breaking() []Row {
	return slices.DeleteFunc(slices.Clone(s.Pairs), func(r Row) bool { return len(s.Surprises(r, job.Violated)) == 0 })
}

// undecided counts the pairs in which a limit hid the verdict on a property that survives each of the two alone.
func (s *Survey) undecided() int {
	n := 0
	for _, r := range s.Pairs {
		n += min(1, len(s.Surprises(r, job.Unknown)))
	}
	return n
}

// merge groups the rows of single assumptions that have a stem in common and are alike.
func merge(rows []Row, alike func(a, b Row) bool) [][]Row {
	var groups [][]Row
	for _, row := range rows {
		stem := row.Assumptions[0].Stem
		i := slices.IndexFunc(groups, func(g []Row) bool { return stem != "" && g[0].Assumptions[0].Stem == stem && alike(g[0], row) })
		if i < 0 {
			groups = append(groups, []Row{row})
		} else {
			groups[i] = append(groups[i], row)
		}
	}
	return groups
}

func together(rows []Row) string {
	stem := rows[0].Assumptions[0].Stem
	var subjects []string
	for _, r := range rows {
		subjects = append(subjects, strings.TrimPrefix(r.Words(), stem))
	}
	return stem + english.Or(subjects)
}

// Sentences says what each property survives. Properties that fare alike share a sentence.
func (s *Survey) Sentences() []string {
	var fates []string
	names := map[string][]string{}
	for p, property := range s.Base.Job.Properties {
		fate := s.fate(p)
		if names[fate] == nil {
			fates = append(fates, fate)
		}
		names[fate] = append(names[fate], property.Name)
	}
	var sentences []string
	for _, fate := range fates {
		subject := english.And(names[fate])
		if len(names[fate]) > 1 {
			subject = "Each of " + subject
		}
		sentences = append(sentences, subject+" "+fate+".")
	}
	return sentences
}

// fate is the rest of a sentence that starts with the name of a property.
func (s *Survey) fate(p int) string {
	switch s.Base.Verdicts[p] {
	case job.Violated:
		return "is violated already"
	case job.Unknown:
		return "is unknown even as the job is"
	case job.Holds:
	}
	survived, broken, unknown := s.singles(p, job.Holds), s.singles(p, job.Violated), s.singles(p, job.Unknown)
	milderBreaks := func(r Row) bool {
		return slices.ContainsFunc(broken, func(milder Row) bool { return milder.Words() == r.Assumptions[0].milder })
	}
	harms := phrases(slices.DeleteFunc(slices.Clone(broken), milderBreaks))
	// What a crash breaks can hold under a crash for ever, which leaves no agent to be wrong. That is no survival.
	survived = slices.DeleteFunc(slices.Clone(survived), func(r Row) bool {
		return milderBreaks(r) || slices.ContainsFunc(survived, func(harsher Row) bool { return harsher.Assumptions[0].milder == r.Words() })
	})
	var undecided []string
	if len(unknown) > 0 {
		undecided = append(undecided, english.Counted(len(unknown), "row"))
	}
	if pairs := s.surprising(p, job.Unknown); len(pairs) > 0 {
		undecided = append(undecided, english.Counted(len(pairs), "pair"))
	}
	var fate, further string
	if pairs := s.surprising(p, job.Violated); len(pairs) > 0 && len(harms) == 0 {
		harms = []string{pairPhrase(pairs)}
	} else if len(pairs) > 0 {
		further = ". Nor does it survive " + pairPhrase(pairs)
	}
	switch {
	case len(harms) == 0 && undecided == nil:
		return "survives everything that was tried"
	case len(harms) == 0:
		fate = "survives all that could be decided"
	case len(survived) == 0:
		fate = "does not survive " + some(harms, english.Or)
	default:
		fate = fmt.Sprintf("survives %s, but not %s", some(phrases(survived), english.And), some(harms, english.Or))
	}
	if undecided != nil {
		fate += "; a limit left it unknown in " + english.And(undecided)
	}
	return fate + further
}

// surprising lists the pairs that give a property the verdict, though it survives each of the two alone.
func (s *Survey) surprising(p int, verdict job.Verdict) []Row {
	return slices.DeleteFunc(slices.Clone(s.Pairs), func(r Row) bool { return !slices.Contains(s.Surprises(r, verdict), p) })
}

// pairPhrase names the assumption that is in the most pairs, with its partners, and counts the rest.
func pairPhrase(pairs []Row) string {
	var commonest string
	partners := map[string][]string{}
	for _, r := range pairs {
		for i, a := range r.Assumptions {
			partners[a.Words] = append(partners[a.Words], r.Assumptions[1-i].Words)
			if len(partners[a.Words]) > len(partners[commonest]) {
				commonest = a.Words
			}
		}
	}
	phrase := commonest + " together with " + some(partners[commonest], english.Or)
	if rest := len(pairs) - len(partners[commonest]); rest > 0 {
		phrase += ", or " + english.Counted(rest, "other pair")
	}
	return phrase
}

func (s *Survey) singles(p int, verdict job.Verdict) []Row {
	return slices.DeleteFunc(slices.Clone(s.Singles), func(r Row) bool { return r.Verdicts[p] != verdict })
}

func phrases(rows []Row) []string {
	var all []string
	for _, group := range merge(rows, func(Row, Row) bool { return true }) {
		all = append(all, together(group))
	}
	return all
}

// some keeps a list short enough for a sentence, since the table has it all.
func some(items []string, join func([]string) string) string {
	const most = 4
	if len(items) > most {
		items = append(items[:most-1:most-1], fmt.Sprintf("%d others", len(items)-most+1))
	}
	return join(items)
}

// Notes says what the table leaves out.
func (s *Survey) Notes() []string {
	var notes []string
	if n := len(s.Pairs); n > 0 {
		note := fmt.Sprintf("Of %s, %d broke something new", english.Counted(n, "pair"), len(s.breaking()))
		if undecided := s.undecided(); undecided > 0 {
			note += fmt.Sprintf(", and %d hit a limit", undecided)
		}
		notes = append(notes, note+".")
	}
	var invalid []Row
	for _, a := range s.Invalid {
		invalid = append(invalid, Row{Assumptions: []Assumption{a}})
	}
	if len(invalid) > 0 {
		notes = append(notes, fmt.Sprintf("Not tried, as the job would not be valid: %s.", strings.Join(phrases(invalid), "; ")))
	}
	return notes
}

package report

import "github.com/sccheck/sccheck/internal/english"

// Outcome words the verdict, and how it stands to what was expected.
func (r Result) Outcome() string {
	if r.Wording != "" {
		return r.Wording
	}
	text := string(r.Verdict)
	if r.Run != nil {
		if r.Verdict == Holds {
			text += ", shown"
		}
		text += " in " + english.Counted(len(r.Run.Chart.Rows), "step")
	}
	switch {
	case r.Expected == "" || r.Verdict == Unknown:
		return text
	case !r.Unexpected():
		return text + " (as expected)"
	case r.Expected == Holds:
		return text + " (expected to hold)"
	}
	return text + " (expected to be violated)"
}

// A Standing is how a verdict is marked: by a sign and a colour. The values double as CSS classes.
type Standing string

// The standings.
const (
	Good      Standing = "good"
	Known     Standing = "known" // violated, as expected: no failure, but no good news either
	Undecided Standing = "unknown"
	Bad       Standing = "bad"
)

// Sign tells the standings apart without colour.
func (s Standing) Sign() string {
	return map[Standing]string{Good: "✓", Known: "!", Undecided: "?", Bad: "✗"}[s]
}

// Standing says how to mark the result.
func (r Result) Standing() Standing {
	switch {
	case r.Verdict == Unknown:
		return Undecided
	case r.Unexpected(), r.Expected == "" && r.Verdict == Violated:
		return Bad
	case r.Verdict == Violated:
		return Known
	}
	return Good
}

// worseFirst orders standings by how soon a reader should hear of them.
func worseFirst(a, b Standing) int {
	rank := map[Standing]int{Bad: 0, Undecided: 1, Known: 2, Good: 3}
	return rank[a] - rank[b]
}

// Standing is the worst of the section's.
func (s Section) Standing() Standing {
	if s.Error != "" {
		return Bad
	}
	worst := Good
	for _, r := range s.Results {
		if worseFirst(r.Standing(), worst) < 0 {
			worst = r.Standing()
		}
	}
	return worst
}

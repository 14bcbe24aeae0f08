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

package report

import "fmt"

// Outcome words the verdict, and how it stands to what was expected.
func (r Result) Outcome() string {
	if r.Wording != "" {
		return r.Wording
	}
	text := string(r.Verdict)
	if r.Run != nil {
		steps := fmt.Sprintf("%d steps", len(r.Run.Chart.Rows))
		if len(r.Run.Chart.Rows) == 1 {
			steps = "1 step"
		}
		if r.Verdict == Holds {
			text += ", shown"
		}
		text += " in " + steps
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

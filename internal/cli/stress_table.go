package cli

import (
	"fmt"
	"strings"

	"github.com/sccheck/sccheck/internal/plaintext"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/internal/stress"
	"github.com/sccheck/sccheck/job"
)

var verdictStandings = map[job.Verdict]report.Standing{job.Holds: report.Good, job.Violated: report.Bad, job.Unknown: report.Undecided}

// stressTable has a narrow column for each property, with the names on steps above, so that it fits any screen.
func (c *console) stressTable(s *stress.Survey) {
	properties := s.Base.Job.Properties
	for i, p := range properties {
		fmt.Fprintln(c.to, indent+strings.Repeat("│ ", i)+plaintext.Escape(p.Name))
	}
	margin := len(indent) + 2*len(properties) + 1
	for _, line := range s.Table() {
		signs := indent
		for _, verdict := range line.Verdicts {
			standing := verdictStandings[verdict]
			signs += c.paint(standingStyles[standing], standing.Sign()) + " "
		}
		words := plaintext.Wrap(line.Words, max(c.width-margin, 20))
		fmt.Fprintln(c.to, signs+" "+strings.Join(words, "\n"+strings.Repeat(" ", margin)))
	}
}

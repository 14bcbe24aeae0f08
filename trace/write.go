package trace

import (
	"fmt"
	"io"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/report"
)

// Format is a way to show a run.
type Format string

// The formats. All have the cause, and all but ITF have a sequence chart.
const (
	Text    Format = "text"    // for a terminal, with no limit on its width
	DOT     Format = "dot"     // for Graphviz
	SVG     Format = "svg"     // drawn without Graphviz
	HTML    Format = "html"    // one self-contained page, on which to step through the agents' records
	Mermaid Format = "mermaid" // for Markdown
	ITF     Format = "itf"     // Apalache's Informal Trace Format: every state, as JSON
)

// Write shows the run in a format. The same run always gives the same bytes.
func (r *Run) Write(w io.Writer, f Format) error {
	account := explain.Property(r.Property, r.End)
	var text string
	switch f {
	case Text:
		text = account.Chart().Text(0)
	case DOT:
		text = account.Chart().DOT()
	case SVG:
		text = account.Chart().SVG()
	case Mermaid:
		text = account.Chart().Mermaid()
	case HTML:
		page, err := r.page(account).HTML()
		if err != nil {
			return err
		}
		text = string(page)
	case ITF:
		return writeITF(w, account)
	default:
		known := []string{string(Text), string(DOT), string(SVG), string(HTML), string(Mermaid), string(ITF)}
		return fmt.Errorf("unknown format %q%s", f, nearmiss.Hint(string(f), known))
	}
	_, err := io.WriteString(w, text)
	return err
}

func (r *Run) page(account explain.Account) report.Report {
	result := report.Result{Name: r.Property.Name, Verdict: report.Unknown, Run: account.Report()}
	if r.Shows() {
		result.Verdict = report.Verdict(r.Property.Decide(true).String())
		result.Expected = report.Verdict(r.Property.Expect.String())
	}
	j := r.End.Job()
	section := report.Section{Job: j.Name, About: j.About, Results: []report.Result{result}}
	return report.Report{Title: account.Title, Sections: []report.Section{section}}
}

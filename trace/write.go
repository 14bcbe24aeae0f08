package trace

import (
	"fmt"
	"io"
	"slices"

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

// ParseFormat gives the format with a name. Its error suggests what was meant.
func ParseFormat(name string) (Format, error) {
	known := []string{string(Text), string(DOT), string(SVG), string(HTML), string(Mermaid), string(ITF)}
	if !slices.Contains(known, name) {
		return "", fmt.Errorf("unknown format %q%s", name, nearmiss.Hint(name, known))
	}
	return Format(name), nil
}

// Write shows the run in a format. The same run always gives the same bytes.
func (r *Run) Write(w io.Writer, f Format) error {
	data, err := r.render(f)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

func (r *Run) render(f Format) ([]byte, error) {
	account := explain.Property(r.Property, r.End)
	switch f {
	case Text:
		return []byte(account.Chart().Text(0)), nil
	case DOT:
		return []byte(account.Chart().DOT()), nil
	case SVG:
		return []byte(account.Chart().SVG()), nil
	case Mermaid:
		return []byte(account.Chart().Mermaid()), nil
	case HTML:
		return r.page(account).HTML()
	case ITF:
		return itf(account)
	}
	_, err := ParseFormat(string(f))
	return nil, err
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

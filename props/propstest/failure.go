package propstest

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/outdir"
	"github.com/sccheck/sccheck/internal/plaintext"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/trace"
)

// chartWidth leaves room for the indent that go test adds.
const chartWidth = 112

func (s subject) unexpected(t testing.TB, o props.Outcome) string {
	headline := o.Property.Name + " is violated, but is expected to hold"
	if o.Verdict == job.Holds {
		headline = o.Property.Name + " holds, but is expected to be violated"
	}
	switch {
	case o.Run != nil:
		return s.tell(t, headline, o.Run)
	case o.Verdict == job.Violated:
		headline += ": no run reaches it"
	}
	return fmt.Sprintf("%s: %s", s, headline)
}

// tell words a failure that a run shows, and leaves its files.
func (s subject) tell(t testing.TB, headline string, run *trace.Run) string {
	var files []file
	if saved := new(bytes.Buffer); run.Shows() && run.Save(saved) == nil {
		files = append(files, file{".json", saved.Bytes()})
	}
	return s.draw(t, headline, "", run.Property.Name, explain.Property(run.Property, run.End).Chart(), files...)
}

type file struct {
	suffix string
	data   []byte
}

// draw words a failure with its chart, and leaves the chart and any other files under a stem.
func (s subject) draw(t testing.TB, headline, detail, stem string, c chart.Chart, others ...file) string {
	paths, err := s.leave(t, stem, append([]file{{".dot", []byte(c.DOT())}}, others...))
	left := "Saved: " + strings.Join(paths, ", ")
	if err != nil {
		left = "Not saved: " + err.Error()
	}
	cause := strings.Join(plaintext.Lines(fmt.Sprintf("%s: %s\n%s\n%s", s, headline, c.Caption, detail)), "\n")
	c.Title, c.Caption = "", ""
	return fmt.Sprintf("%s\n\n%s\n%s", cause, c.Text(chartWidth), plaintext.Escape(left))
}

func (s subject) leave(t testing.TB, stem string, files []file) (paths []string, err error) {
	dir, err := outdir.New(s.config.out)
	if err != nil {
		return nil, err
	}
	variant := s.variant
	if settings := s.config.settings; settings != nil { // one test may try several
		variant = fmt.Sprintf("%s-%08x", cmp.Or(variant, "set"), crc32.ChecksumIEEE([]byte(strings.Join(settings, "\n"))))
	}
	stem = dir.Folder(t.Name()+"/"+s.name, variant).Stem(stem)
	for _, f := range files {
		if err := dir.Write(stem+f.suffix, f.data); err != nil {
			return nil, err
		}
		paths = append(paths, dir.Path(stem+f.suffix))
	}
	return paths, nil
}

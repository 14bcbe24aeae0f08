package report

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/plaintext"
)

const junitColumns = 120

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Time  string      `xml:"time,attr"`
	Cases []junitCase `xml:"testcase"`
	Out   *junitText  `xml:"system-out"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Failure *junitText `xml:"failure"`
	Error   *junitText `xml:"error"`
	Skipped *junitText `xml:"skipped"`
}

type junitText struct {
	Message string `xml:"message,attr,omitempty"`
	Body    string `xml:",cdata"`
}

// JUnit returns the report as JUnit XML, with a suite for each section and a case for each result. An unexpected
// verdict is a failure, with its cause and chart. An unknown one is an error, and so is a section's Error.
func (r Report) JUnit() ([]byte, error) {
	all := junitSuites{Name: "sccheck"}
	uses := map[string]int{} // a CI system shows one of several suites that have the same name
	for _, section := range r.Sections {
		name := plaintext.Escape(section.Name())
		uses[name]++
		if n := uses[name]; n > 1 {
			name = fmt.Sprintf("%s #%d", name, n)
		}
		suite := section.junit(name, r.SkipUnknown)
		for _, c := range suite.Cases {
			suite.count(c)
			all.count(c)
		}
		all.Suites = append(all.Suites, suite)
	}
	body, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("writing JUnit XML: %w", err)
	}
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), nil
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

func (s Section) junit(name string, skipUnknown bool) junitSuite {
	suite := junitSuite{Name: name, Time: fmt.Sprintf("%.3f", s.Seconds)}
	if out := paragraphs(slices.Concat(s.Bounds, s.Warnings, []string{s.Stats})...); out != "" {
		suite.Out = &junitText{Body: out}
	}
	if s.Error != "" {
		problem := &junitText{Message: plaintext.Lines(s.Error)[0], Body: paragraphs(s.Error)}
		suite.Cases = append(suite.Cases, junitCase{Name: "job", Class: suite.Name, Error: problem})
	}
	for _, result := range s.Results {
		c := junitCase{Name: plaintext.Escape(result.Name), Class: suite.Name}
		switch {
		case result.Verdict == Unknown && skipUnknown:
			c.Skipped = result.junit()
		case result.Verdict == Unknown:
			c.Error = result.junit()
		case result.Unexpected():
			c.Failure = result.junit()
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite
}

func (r Result) junit() *junitText {
	body := paragraphs(r.Outcome(), r.Detail)
	if r.Run != nil {
		steps := r.Run.Chart
		steps.Title, steps.Caption = "", "" // the cause goes unwrapped, so that it can be searched for
		body = paragraphs(body, r.Run.Chart.Caption) + "\n\n" + steps.Text(junitColumns)
	}
	return &junitText{Message: r.Outcome(), Body: body}
}

// paragraphs escapes texts but for their line ends, and joins those that are not empty.
func paragraphs(texts ...string) string {
	var lines []string
	for _, text := range texts {
		lines = append(lines, plaintext.Lines(text)...)
	}
	return strings.Join(lines, "\n")
}

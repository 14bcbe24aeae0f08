package report_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/internal/report/reporttest"
)

// An element is any XML element, so that the tests do not take the writer's word for the format.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

func readJUnit(t *testing.T, r report.Report) element {
	t.Helper()
	var root element
	data, err := r.JUnit()
	if err == nil {
		err = xml.Unmarshal(data, &root)
	}
	if err != nil {
		t.Fatalf("%v in:\n%s", err, data)
	}
	return root
}

// outline lists the elements with their attributes, and apart from that all their text.
func (e element) outline(indent string) (tags, text string) {
	tags, text = indent+e.XMLName.Local, e.Text
	for _, a := range e.Attrs {
		tags += fmt.Sprintf(" %s=%s", a.Name.Local, a.Value)
	}
	tags += "\n"
	for _, child := range e.Children {
		moreTags, moreText := child.outline(indent + "  ")
		tags, text = tags+moreTags, text+moreText
	}
	return tags, text
}

func TestJUnit(t *testing.T) {
	want := `testsuites name=sccheck tests=6 failures=1 errors=2 skipped=0
  testsuite name=contract-net tests=4 failures=1 errors=0 skipped=0 time=0.020
    testcase name=same_commitments classname=contract-net
      failure message=violated in 14 steps (expected to hold)
    testcase name=consent classname=contract-net
    testcase name=one_contractor classname=contract-net
    testcase name=starts classname=contract-net
    system-out
  testsuite name=contract-net (big) tests=1 failures=0 errors=1 skipped=0 time=0.000
    testcase name=consent classname=contract-net (big)
      error message=unknown
  testsuite name=broken tests=1 failures=0 errors=1 skipped=0 time=0.000
    testcase name=job classname=broken
      error message=broken.yaml:1:1: unknown key
`
	tags, text := readJUnit(t, reporttest.Sample()).outline("")
	if diff := cmp.Diff(want, tags); diff != "" {
		t.Errorf("JUnit (-want +got):\n%s", diff)
	}
	charttest.WantShown(t, text, "bidder1 holds bid, manager does not.", "receives join", "out of time", "rolez:", "fifo, delay 1")
}

func TestJUnitMaySkipWhatIsUnknown(t *testing.T) {
	r := reporttest.Sample()
	r.SkipUnknown = true
	tags, _ := readJUnit(t, r).outline("")
	charttest.WantShown(t, tags, "tests=6 failures=1 errors=1 skipped=1", "classname=contract-net (big) skipped message=unknown")
}

func TestUsersTextStaysTextInJUnit(t *testing.T) {
	tags, text := readJUnit(t, reporttest.Everywhere(charttest.Hostile)).outline("")
	for field := range strings.FieldsSeq("job variant bounds warning stats error name detail caption") {
		charttest.WantShown(t, tags+text, field+charttest.Shown)
	}
}

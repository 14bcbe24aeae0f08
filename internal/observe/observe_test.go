package observe

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/logfile"
	"github.com/sccheck/sccheck/internal/report"
)

// observe reads messages such as "agree b a c=1 re=q id=r", with a semicolon between them. It gives the page, and the
// numbers of the messages that are warned of.
func observe(t *testing.T, messages string) (page report.Report, warned []int) {
	t.Helper()
	parameters := strings.NewReplacer("c=", ":conversation-id ", "re=", ":in-reply-to ", "id=", ":reply-with ", "on=", ":content ")
	var log, out strings.Builder
	for line := range strings.SplitSeq(messages, ";") {
		words := strings.Fields(line)
		fmt.Fprintf(&log, "(%s :sender %s :receiver %s %s)\n", words[0], words[1], words[2], parameters.Replace(strings.Join(words[3:], " ")))
	}
	o := New(casa.FIPA())
	view, gallery := o.PrintJSON(&out, false), o.Draw()
	if err := o.Read(t.Context(), logfile.Logs{Names: []string{logfile.Stdin}, Stdin: strings.NewReader(log.String())}); err != nil {
		t.Fatal(err)
	}
	view.Finish()
	var printed struct{ Warnings []struct{ Line int } }
	if err := json.Unmarshal([]byte(out.String()), &printed); err != nil {
		t.Fatal(err)
	}
	for _, w := range printed.Warnings {
		warned = append(warned, w.Line)
	}
	return gallery.Report(""), warned
}

func TestWarnings(t *testing.T) {
	for messages, want := range map[string][]int{
		"request a b id=q; inform b a re=q; inform b a re=q":                 {3},
		"request a b c=1; inform b a c=1; inform B A c=1":                    {3},
		"request a b; inform b a; inform b a; inform b a":                    {3},
		"request a b c=1; agree b a c=1; inform b a c=1; failure b a c=1":    {4},
		"request a b id=q; inform b a re=p":                                  {2},
		"propose b a; reject-proposal a b; accept-proposal a b":              {3},
		"inform a b; refuse b a":                                             {2},
		"subscribe a b c=1; cancel a b c=1; inform b a c=1; failure b a c=1": {4},
		"cfp m all c=1; cfp m all c=2; refuse w m c=2; refuse v m c=2":       {1},

		"inform a b; inform a b; inform b a":                                      nil,
		"request a b c=1; inform b a c=1; inform b a c=2":                         nil,
		"inform a b id=n; confirm b a re=n; not-understood a b":                   nil,
		"subscribe a b c=1 id=q; agree b a c=1; inform b a c=1; inform b a re=q":  nil,
		"request a b c=1; cancel a b c=1 id=x; inform b a c=1 re=x":               nil,
		"propose b a id=p; reject-proposal a b re=p id=r; inform b a re=r":        nil,
		"cfp a b; refuse b a; cfp a b; propose b a; reject-proposal a b; cfp a b": nil,
		"request a b c=1 id=q; failure ams a c=1 re=q":                            nil,
		"request a b id=q; request a b id=q; inform b a re=q; inform b a re=q":    nil,
	} {
		if _, got := observe(t, messages); !slices.Equal(got, want) {
			t.Errorf("%s: warned of %v, want %v", messages, got, want)
		}
	}
}

func TestOpenConversationsDoNotPushOutAViolatedOne(t *testing.T) {
	var messages strings.Builder
	for i := range maxPictures + 1 {
		fmt.Fprintf(&messages, "request a b c=%d;", i)
	}
	page, _ := observe(t, messages.String()+"request a b c=last; agree b a c=last; failure b a c=last on=no-stock")
	results := page.Sections[0].Results
	if len(results) != maxPictures+1 || results[0].Name != "last" {
		t.Fatalf("%d results, and the first is %s", len(results), results[0].Name)
	}
	if results[0].Verdict != report.Violated || results[1].Verdict != report.Unknown {
		t.Errorf("the violated one is marked %s, and an open one %s", results[0].Verdict, results[1].Verdict)
	}
	run := results[0].Run
	last := run.Chart.Rows[2]
	if !strings.Contains(run.Chart.Caption, `message 104: b owed a: perform, until the failure "no-stock"`) ||
		last.Step != 104 || last.Notes[0] != `failure "no-stock"` || run.Unit != "message" {
		t.Errorf("%+v", run)
	}
}

func TestAnAnswerToEveryoneIsDrawnWhereItCounts(t *testing.T) {
	page, warned := observe(t, "propose v m; propose w m; reject-proposal m all")
	var drawn []string
	for _, r := range page.Sections[0].Results {
		last := r.Run.Chart.Rows[len(r.Run.Chart.Rows)-1]
		drawn = append(drawn, fmt.Sprint(r.Wording, " by ", last.Text, " to ", last.To))
	}
	want := []string{"settled by reject-proposal to v", "settled by reject-proposal to w", "settled by reject-proposal to all"}
	if !slices.Equal(drawn, want) || warned != nil {
		t.Errorf("drew %q, and warned of %v", drawn, warned)
	}
}

func TestALongConversationKeepsItsViolation(t *testing.T) {
	const long = 3 * maxArrows
	news := strings.Repeat("inform a b c=1;", long)
	page, _ := observe(t, news+"agree b a c=1;"+news+"failure b a c=1;"+news+"request a b c=1;"+news+"inform a b c=1")
	var drawn []int
	gaps := 0
	for _, row := range page.Sections[0].Results[0].Run.Chart.Rows {
		if row.Kind == chart.Gap {
			gaps++
		} else {
			drawn = append(drawn, row.Step)
		}
	}
	for _, want := range []int{1, long + 1, 2*long + 1, 2*long + 2, 3*long + 3, 4*long + 4} {
		if !slices.Contains(drawn, want) {
			t.Errorf("message %d is not drawn", want)
		}
	}
	if len(drawn) != maxArrows || !slices.IsSorted(drawn) || gaps < 4 {
		t.Errorf("%d gaps, between %v", gaps, drawn)
	}
}

package casa_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sccheck/sccheck/casa"
)

func parse(t interface{ Fatal(...any) }, text string) *casa.Policies {
	p, err := casa.Parse("p.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func version1(t testing.TB) string {
	text, err := os.ReadFile("testdata/version-1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

func TestVersion1HoweverItWasSaved(t *testing.T) {
	messages := script(`rush-order a b c=1; promise b a c=1; delivered b a c=1; order a b c=2; promise b a c=2; lost-at-sea b a c=2;
		order a x c=3 id=q; lost-at-sea post a c=3 re=q; lost post a c=3 re=q; watch a b c=4; promise b a c=4;
		promise b a c=5 id=p; promise b a c=5 id=q; withdraw a b c=5`)
	const want = "b acknowledge 1-2 fulfilled; b answer 1-2 fulfilled; b deliver 2-3 fulfilled; " +
		"b acknowledge 4-5 fulfilled; b answer 4-5 fulfilled; b deliver 5-6 violated; x acknowledge 7-9 cancelled; x answer 7-9 cancelled; " +
		"b report 10 standing; b deliver 12-14 cancelled; b deliver 13-14 cancelled"
	clean := version1(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "BOM": "\ufeff" + clean, "UTF-16": utf16,
		"markers":  "---\n" + clean + "...\n",
		"capitals": strings.NewReplacer("rush-order", "RUSH_ORDER", "[order]", "[Order]").Replace(clean),
		"anchors":  strings.NewReplacer("delivered: [answer]", "delivered: &up [answer]", "lost: [answer]", "lost: *up").Replace(clean),
	} {
		if got := outcome(parse(t, text), messages); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestErrors(t *testing.T) {
	var many strings.Builder
	for i := range 500 {
		fmt.Fprintf(&many, "  p%d: []\n", i)
	}
	for _, test := range []struct{ old, new, want string }{
		{"  order: []", "  order: [rush-order]", "5:16: a cycle: order is under rush-order is under order"},
		{"  order: []", "  order: [order]", "4:11: a cycle"},
		{"[order]", "[ordr]", `5:16: unknown parent "ordr"; did you mean "order"?`},
		{"[acknowledge]", "[order]", `15:12: unknown parent "order"`},
		{"  watch:\n", "  watch:\n  WATCH:\n", "7:3: the performative \"watch\" is declared twice"},
		{"  watch:\n", "  watch:\n  look out:\n", "7:3: the performative \"look out\" must be one word"},
		{"inherited:", "inherit:", `45:5: unknown key "inherit"`},
		{"performative: watch", "performative: wach", `25:19: unknown performative "wach"`},
		{"add: report", "add: reprot", `26:22: unknown action "reprot"`},
		{"add: report, ", "", "26:16: an operator needs either"},
		{"standing: true", "state: violated", `26:55: an add cannot have the key "state"`},
		{", state: violated", "", `42:9: a delete lacks the key "state"`},
		{"state: violated", "state: open", `42:50: unknown state "open"`},
		{"report, debtor: receiver", "report, debtor: in-reply-to", "26:38: the debtor of an add must be sender or receiver"},
		{"version: 1", "version: 2\nfuture: 1", "2:10: this policy set has version 2"},
		{"version: 1\n", "", `2:1: a policy set lacks the key "version"`},
		{"\nactions:", "\n" + many.String() + "actions:", "504:3: there are more performatives than the limit of 500"},
		{"  P-watch:", strings.Repeat("      - {add: answer, debtor: sender}\n", 49) + "  P-watch:", "72:9: policy \"P-order\" has more operators than the limit of 50"},
	} {
		_, err := casa.Parse("p.yaml", []byte(strings.Replace(version1(t), test.old, test.new, 1)))
		if err == nil || !strings.HasPrefix(err.Error(), "p.yaml:"+test.want) || strings.Count(err.Error(), "p.yaml:") != 1 {
			t.Errorf("got %v\nwant only %s", err, test.want)
		}
	}
}

// These are the edges that the paper's text forces.
func TestTheLatticeOfThePaper(t *testing.T) {
	l := casa.CASA().Performatives()
	for general, specifics := range map[string]string{
		"inform": "request reply propose-discharge confirm", "affirmative-reply": "agree", "ack": "reply", "propose-discharge": "done",
		"reply": "affirmative-reply done failure not-understood reject-proposal refuse", "nack": "failure not-understood reject-proposal refuse",
	} {
		for specific := range strings.FieldsSeq(specifics) {
			if !l.Subsumes(general, specific) || l.Subsumes(specific, general) {
				t.Errorf("%s is not strictly under %s", specific, general)
			}
		}
	}
	if l.Subsumes("inform", "ack") || l.Subsumes("reply", "confirm") {
		t.Error("ack is under inform, or confirm under reply")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(version1(f))
	f.Add(`{"version": 1, "performatives": {"order": []}, "actions": {"a": []}, "policies": {"P": {"performative": "order", "operators": []}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := casa.Parse("p.yaml", []byte(text))
		if err == nil {
			outcome(p, script("order a b; promise b a; lost post a; withdraw a b"))
		} else if !strings.HasPrefix(err.Error(), "p.yaml:") {
			t.Errorf("the error does not name its place: %v", err)
		}
	})
}

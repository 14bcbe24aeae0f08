package chart_test

import (
	"encoding/xml"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/chart/charttest"
	"github.com/sccheck/sccheck/internal/plaintext"
	"github.com/sccheck/sccheck/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected drawings in testdata")

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func TestDrawings(t *testing.T) {
	c, stateful := charttest.Eventful(), charttest.Stateful()
	for name, got := range map[string]string{
		"wide.txt": c.Text(120), "tight.txt": c.Text(76), "narrow.txt": c.Text(50), "chart.mmd": c.Mermaid(),
		"stateful-wide.txt": stateful.Text(160), "stateful-tight.txt": stateful.Text(100),
		"stateful-narrow.txt": stateful.Text(60), "stateful.mmd": stateful.Mermaid(),
	} {
		path := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
			t.Errorf("%s: error %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestTextFitsTheTerminal(t *testing.T) {
	charts := []chart.Chart{{}, charttest.Eventful(), charttest.Stateful(), charttest.Crowded(1, 6, 40), charttest.Everywhere("入札者です")}
	for width := 40; width <= 160; width += 7 {
		for _, c := range charts {
			for _, line := range strings.Split(c.Text(width), "\n") {
				if plaintext.Width(line) > width {
					t.Fatalf("wider than %d: %q", width, line)
				}
			}
		}
	}
}

func TestOnlyStepsThatAreAsideAreDimmed(t *testing.T) {
	var dimmed []string
	charttest.Stateful().DimmedText(60, func(line string) string {
		dimmed = append(dimmed, strings.TrimSpace(line))
		return line
	})
	want := []string{
		"(3)  auditor receives announce_payment(key=1, amount=20)", "from client", "auditor → server: noted",
		"(6)  ✗ auditor → server: noted vanishes", "server is down", "A step in brackets has no bearing on the outcome.",
	}
	if diff := cmp.Diff(want, dimmed); diff != "" {
		t.Errorf("dimmed lines (-want +got):\n%s", diff)
	}
}

// svgText returns what a reader sees of an SVG, which must be well formed and have no script.
func svgText(t rapid.TB, svg string) string {
	t.Helper()
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return text.String()
		}
		element, _ := token.(xml.StartElement)
		if element.Name.Local == "text" {
			var line string
			err = decoder.DecodeElement(&line, &element)
			text.WriteString(line + "\n")
		}
		if err != nil || element.Name.Local == "script" {
			t.Fatalf("a script, or error %v, in:\n%s", err, svg)
		}
	}
}

var (
	mermaidLine = regexp.MustCompile(`^ *(sequenceDiagram|end|rect rgba\([\d,. ]+\)|` +
		`(participant p\d+ as |Note over p\d+(,p\d+)?: |p\d+(->>|-\)|--x|-->>)p\d+: )([^#;:<>%$&\x60]|#\d+;|<br/>)+)$`)
	mermaidEntity = regexp.MustCompile(`#\d+;`)
)

// mermaidText decodes a diagram, which must keep to a harmless part of Mermaid's grammar.
func mermaidText(t rapid.TB, source string) string {
	t.Helper()
	for _, line := range strings.Split(strings.TrimSuffix(source, "\n"), "\n") {
		if !mermaidLine.MatchString(line) {
			t.Fatalf("unexpected Mermaid: %q", line)
		}
	}
	return mermaidEntity.ReplaceAllStringFunc(strings.ReplaceAll(source, "<br/>", " "), func(entity string) string {
		code, _ := strconv.Atoi(strings.Trim(entity, "#;"))
		return string(rune(code))
	})
}

func TestMermaidKeepsRemarksClearOfLifelines(t *testing.T) {
	far := chart.Row{Kind: chart.Instant, From: "a", To: "c", Text: "call", Notes: []string{"answer by 2"}}
	got := chart.Chart{Lanes: []string{"a", "b", "c"}, Rows: []chart.Row{far}}.Mermaid()
	if want := "p0->>p2: call\n    Note over p0: answer by 2\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestMermaidsCauseFitsBetweenTheOuterLifelines(t *testing.T) {
	for lanes, want := range map[string]string{
		"a b":   "p0,p1: a condition is false from<br/>the very start\n",
		"a b c": "p0,p2: a condition is false from the very start\n",
	} {
		got := chart.Chart{Caption: "a condition is false from the very start", Lanes: strings.Fields(lanes)}.Mermaid()
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

// shown gives what a reader sees of each drawing.
var shown = map[string]func(*testing.T, chart.Chart) string{
	"text":    func(t *testing.T, c chart.Chart) string { return c.Text(0) },
	"svg":     func(t *testing.T, c chart.Chart) string { return svgText(t, c.SVG()) },
	"dot":     func(t *testing.T, c chart.Chart) string { return svgText(t, testenv.DrawDOT(t, c.DOT())) },
	"mermaid": func(t *testing.T, c chart.Chart) string { return mermaidText(t, c.Mermaid()) },
}

func TestEveryDrawingTellsTheWholeRun(t *testing.T) {
	for format, see := range shown {
		t.Run(format, func(t *testing.T) {
			charttest.WantShown(t, see(t, charttest.Eventful()), "Contract net", "came too late", "bidder2", "request: propose adopt bid",
				"call is lost", "receives call again", "8–10", "3 ticks", "!", "too late: ignored", "submit", "in flight")
			charttest.WantShown(t, see(t, charttest.Stateful()), "try(key=1)", "pay(key=1, amount=20)", "runs serve",
				"charges: 0 → 1", "crashes", "forgets seen", "noted vanishes", "server is down", "restarts", "runs recover",
				"2 steps left out", "charged", "paid is lost", "no bearing on the outcome")
			charttest.WantShown(t, see(t, chart.Chart{}), "No steps")
		})
	}
}

func TestAWitnessHasAGoalAndNoFault(t *testing.T) {
	c := charttest.Eventful()
	c.Witness = true
	for format, see := range shown {
		t.Run(format, func(t *testing.T) {
			if text := see(t, c); strings.Contains(text, "!") || !strings.Contains(text, "★") {
				t.Errorf("got:\n%s", text)
			}
		})
	}
}

func TestUsersTextStaysText(t *testing.T) {
	phrases := []string{"node", "graph"}
	for _, field := range strings.Fields("title " + charttest.Places) {
		phrases = append(phrases, field+charttest.Shown)
	}
	for format, see := range shown {
		t.Run(format, func(t *testing.T) {
			charttest.WantShown(t, see(t, charttest.Everywhere(charttest.Hostile)), phrases...)
		})
	}
}

// anyChart draws values that need make no sense: arrivals of nothing, messages to oneself, agents without a name.
var anyChart = rapid.Custom(func(t *rapid.T) chart.Chart {
	name := rapid.SampledFrom([]string{"a", "b", "入札者", ""})
	text := rapid.OneOf(name, rapid.String(), rapid.Just(charttest.Hostile))
	field := rapid.Map(text, func(s string) chart.Field { return chart.Field{Name: s, Value: s} })
	message := rapid.Custom(func(t *rapid.T) chart.Message {
		return chart.Message{To: name.Draw(t, "to"), Text: name.Draw(t, "text"), Instant: rapid.Bool().Draw(t, "instant")}
	})
	c := chart.Chart{Title: text.Draw(t, "title"), Lanes: rapid.SliceOfN(name, 0, 3).Draw(t, "lanes")}
	for step := range rapid.IntRange(0, 10).Draw(t, "steps") {
		c.Rows = append(c.Rows, chart.Row{
			Step: step, Time: name.Draw(t, "time"), Kind: chart.Kind(rapid.IntRange(0, int(chart.Gap)).Draw(t, "kind")),
			From: name.Draw(t, "from"), To: name.Draw(t, "to"), Sent: rapid.IntRange(0, step).Draw(t, "sent"),
			Text: text.Draw(t, "text"), Notes: rapid.SliceOfN(text, 0, 2).Draw(t, "notes"),
			Ignored: rapid.Bool().Draw(t, "ignored"), Fault: rapid.Bool().Draw(t, "fault"), Aside: rapid.Bool().Draw(t, "aside"),
			Part: rapid.IntRange(-1, 2).Draw(t, "part"), Handler: name.Draw(t, "handler"),
			Fields: rapid.SliceOfN(field, 0, 2).Draw(t, "fields"), Sends: rapid.SliceOfN(message, 0, 2).Draw(t, "sends"),
		})
	}
	return c
})

func TestAnyValueCanBeDrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := anyChart.Draw(t, "chart")
		svg, mermaid := c.SVG(), c.Mermaid()
		svgText(t, svg)
		mermaidText(t, mermaid)
		if strings.Contains(svg, "NaN") {
			t.Fatalf("a coordinate is not a number:\n%s", svg)
		}
		all := strings.ReplaceAll(c.Text(rapid.IntRange(0, 120).Draw(t, "width"))+svg+mermaid+c.DOT(), "\n", "")
		if !utf8.ValidString(all) || strings.ContainsFunc(all, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
			t.Fatalf("a control code in %q", all)
		}
	})
}

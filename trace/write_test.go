package trace_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/testenv"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/trace"
)

var formats = []trace.Format{trace.Text, trace.DOT, trace.SVG, trace.HTML, trace.Mermaid, trace.ITF}

func written(t *testing.T, run *trace.Run, f trace.Format) string {
	t.Helper()
	var b strings.Builder
	if err := run.Write(&b, f); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// runsOf gives the runs that a check finds, by the name of their property.
func runsOf(t *testing.T, j *job.Job, workers int) map[string]*trace.Run {
	t.Helper()
	result, err := props.Check(t.Context(), j, props.Options{Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	runs := map[string]*trace.Run{}
	for _, o := range result.Outcomes {
		if o.Run != nil {
			runs[o.Property.Name] = o.Run
		}
	}
	return runs
}

func TestEveryRunOfEveryExample(t *testing.T) {
	for _, name := range examples.Names() {
		jobs, err := exampleFile(t, name).Jobs()
		if err != nil {
			t.Fatal(err)
		}
		found := 0
		for i, j := range jobs {
			parallel := runsOf(t, j, 5)
			for property, run := range runsOf(t, j, 1) {
				found++
				t.Run(fmt.Sprint(name, "/", i, "/", property), func(t *testing.T) {
					text := saved(t, run)
					if diff := cmp.Diff(text, saved(t, parallel[property])); diff != "" {
						t.Errorf("one worker and five save different runs:\n%s", diff)
					}
					again := replayed(t, text)
					if !again.Shows() || saved(t, again) != text {
						t.Errorf("it does not replay as it was saved:\n%s", text)
					}
					for _, f := range formats {
						if written(t, again, f) != written(t, run, f) {
							t.Errorf("its %s changes when it is saved", f)
						}
					}
					checkITF(t, written(t, run, trace.ITF), run.Len())
					testenv.DrawDOT(t, written(t, run, trace.DOT))
				})
			}
		}
		if found == 0 {
			t.Errorf("%s has no run", name)
		}
	}
}

// checkITF checks a trace against the format, and each value against the type that the trace declares for it.
func checkITF(t *testing.T, text string, steps int) (states []map[string]any) {
	t.Helper()
	var itf struct {
		Meta struct {
			Format   string
			VarTypes map[string]string
		} `json:"#meta"`
		Vars   []string
		States []map[string]any
	}
	if err := json.Unmarshal([]byte(text), &itf); err != nil {
		t.Fatal(err)
	}
	if itf.Meta.Format != "ITF" || len(itf.States) != steps+1 {
		t.Fatalf("format %q, and %d states for %d steps", itf.Meta.Format, len(itf.States), steps)
	}
	for i, state := range itf.States {
		if index := state["#meta"].(map[string]any)["index"]; index != float64(i) || len(state) != len(itf.Vars)+1 {
			t.Errorf("state %d has the index %v and %d keys", i, index, len(state))
		}
		for _, name := range itf.Vars {
			declared, _ := parseType(typeWords.FindAllString(itf.Meta.VarTypes[name], -1))
			if !hasType(state[name], declared) {
				t.Errorf("state %d: %s is not of its type: %v", i, name, state[name])
			}
		}
	}
	return itf.States
}

var typeWords, digits = regexp.MustCompile(`\w+|[{})]|->|<<|>>`), regexp.MustCompile(`^-?\d+$`)

type itfType struct {
	name   string
	item   *itfType
	fields map[string]itfType
	parts  []itfType // of a tuple, or the key and the value of a map
}

func parseType(words []string) (t itfType, rest []string) {
	t, rest = parseSimpleType(words)
	if len(rest) == 0 || rest[0] != "->" {
		return t, rest
	}
	value, rest := parseType(rest[1:])
	return itfType{name: "->", parts: []itfType{t, value}}, rest
}

func parseSimpleType(words []string) (t itfType, rest []string) {
	t.name, rest = words[0], words[1:]
	switch t.name {
	case "<<":
		for rest[0] != ">>" {
			var part itfType
			part, rest = parseType(rest)
			t.parts = append(t.parts, part)
		}
		return t, rest[1:]
	case "Seq":
		item, rest := parseType(rest)
		t.item = &item
		return t, rest[1:]
	case "{":
		for t.fields = map[string]itfType{}; rest[0] != "}"; {
			name := rest[0]
			t.fields[name], rest = parseType(rest[1:])
		}
		return t, rest[1:]
	}
	return t, rest
}

func hasType(value any, t itfType) bool {
	switch v := value.(type) {
	case bool:
		return t.name == "Bool"
	case string:
		return t.name == "Str"
	case []any:
		return t.item != nil && !slices.ContainsFunc(v, func(item any) bool { return !hasType(item, *t.item) })
	case map[string]any:
		if n, ok := v["#bigint"].(string); ok {
			return t.name == "Int" && len(v) == 1 && digits.MatchString(n)
		}
		if parts, ok := v["#tup"].([]any); ok {
			return t.name == "<<" && slices.EqualFunc(parts, t.parts, hasType)
		}
		if pairs, ok := v["#map"].([]any); ok {
			misfit := func(pair any) bool { return !slices.EqualFunc(pair.([]any), t.parts, hasType) }
			return t.name == "->" && !slices.ContainsFunc(pairs, misfit)
		}
		return t.fields != nil && maps.EqualFunc(v, t.fields, hasType)
	}
	return false
}

func TestITFHasTheStates(t *testing.T) {
	run := replayed(t, byHand(t, "contract-net", "same_commitments", late))
	states := checkITF(t, written(t, run, trace.ITF), 7)
	call := `{"from":0,"move":"call","operation":"adopt bid","said":1,"status":"%s","until":2}`
	for index, want := range map[int]string{
		0: `{"#meta":{"index":0},"network":[],"records":[` +
			`{"copies":[],"held":[],"holder":"manager","peer":"bidder1","proposals":[]},` +
			`{"copies":[],"held":[],"holder":"bidder1","peer":"manager","proposals":[]}],` +
			`"step":{"agent":"","kind":"init","move":"","peer":""},"tick":0}`,
		5: `{"#meta":{"index":5},"network":[{"from":"bidder1","kind":"said","move":"join","sent":5,"to":"manager"}],"records":[` +
			`{"copies":[],"held":[],"holder":"manager","peer":"bidder1","proposals":[` + fmt.Sprintf(call, "open") + `]},` +
			`{"copies":[{"adopted":[1,5],"commitment":"bid","discharged":[],"status":"active"}],"held":[],` +
			`"holder":"bidder1","peer":"manager","proposals":[` + fmt.Sprintf(call, "agreed") + `]}],` +
			`"step":{"agent":"bidder1","kind":"say","move":"join","peer":"manager"},"tick":2}`,
	} {
		text, _ := json.Marshal(states[index])
		if got := regexp.MustCompile(`{"#bigint":"(\d+)"}`).ReplaceAllString(string(text), "$1"); got != want {
			t.Errorf("state %d:\n got %s\nwant %s", index, got, want)
		}
	}
	sample := replayed(t, sample(t))
	checkITF(t, written(t, sample, trace.ITF), sample.Len())
}

func TestUnknownFormat(t *testing.T) {
	var b strings.Builder
	err := replayed(t, sample(t)).Write(&b, "mermade")
	if err == nil || !strings.Contains(err.Error(), `did you mean "mermaid"`) || b.Len() > 0 {
		t.Errorf("got %v, and %d bytes", err, b.Len())
	}
}

func TestOnlyUtterancesHaveMeanings(t *testing.T) {
	run := replayed(t, byHand(t, "contract-net", "same_commitments", late))
	got := map[int]string{}
	for step := -1; step <= run.Len()+1; step++ {
		for _, m := range run.Meanings(step) {
			got[step] += m.String()
		}
	}
	if want := map[int]string{1: "call for proposals", 5: "acceptance"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

package trace_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sccheck/sccheck/trace"
)

// sample is a run in version 1 of the format, with every kind of step and every field. It must never change.
func sample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func read(t testing.TB, text string) *trace.Saved {
	t.Helper()
	saved, err := trace.Read("run.json", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func replayed(t testing.TB, text string) *trace.Run {
	t.Helper()
	run, err := read(t, text).Replay()
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func saved(t testing.TB, run *trace.Run) string {
	t.Helper()
	var b strings.Builder
	if err := run.Save(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestVersion1HoweverItWasSaved(t *testing.T) {
	clean := sample(t)
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return text
	}
	var compact, tabs bytes.Buffer
	if err := json.Compact(&compact, []byte(clean)); err != nil {
		t.Fatal(err)
	}
	if err := json.Indent(&tabs, []byte(clean), "\t", "\t"); err != nil {
		t.Fatal(err)
	}
	property := `"property": "kept",`
	for name, text := range map[string]string{
		"as written": clean, "BOM": "\uFEFF" + clean, "UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"one line": compact.String(), "tabs": "\n\t" + tabs.String() + "\t\n",
		"spaced colons": strings.ReplaceAll(clean, `":`, `" : `), "values on the next line": strings.ReplaceAll(clean, `":`, "\":\n"),
		"escapes":     strings.ReplaceAll(clean, "alice", `\u0061lice`),
		"other order": "{" + property + strings.Replace(clean[1:], property, "", 1),
	} {
		t.Run(name, func(t *testing.T) {
			run := replayed(t, text)
			if got := saved(t, run); got != clean || !run.Shows() {
				t.Errorf("shows: %t; saved again:\n%s", run.Shows(), got)
			}
		})
	}
}

func TestEscapesInFreeText(t *testing.T) {
	text := strings.Replace(sample(t), "Every kind of step", `a\/b \ud83d\ude00 日本 \"<\\>\" \u001b`, 1)
	want := "a/b 😀 日本 \"<\\>\" \x1b"
	if got := read(t, saved(t, replayed(t, text))).Job.Name; got != want {
		t.Errorf("the name is %q, want %q", got, want)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	text := strings.TrimSpace(strings.Replace(sample(t), "Every", "Évery", 1))
	for n := 1; n < len(text); n++ {
		if _, err := trace.Read("run.json", strings.NewReader(text[:n])); err == nil || !strings.Contains(err.Error(), "is cut off") {
			t.Fatalf("cut after %d bytes: %v", n, err)
		}
	}
}

func TestReadErrors(t *testing.T) {
	edit := func(old, new string) string { return strings.Replace(sample(t), old, new, 1) }
	const tick = `{"step":"tick"},`
	for _, c := range []struct{ name, text, want string }{
		{"empty", " \n", `1:1: the saved run is empty`},
		{"YAML", "sccheck: 1\n", `1:1: a saved run is JSON`},
		{"two runs", sample(t) + sample(t), `\d+:1: a saved run is JSON`},
		{"a list", "[]", `1:1: this is not a saved run`},
		{"a job", `{"sccheck": 1, "moves": {}}`, `1:1: this is a job, not a saved run`},
		{"later version", `{"sccheck": 2, "acts": []}`, `1:13: the run was saved by a later sccheck, in version 2`},
		{"version 0", edit(`"sccheck": 1`, `"sccheck": 0`), `2:14: the version`},
		{"no steps", `{"sccheck": 1, "job": {}, "property": "p"}`, `1:1: .*steps`},
		{"repeated key", edit(`"property"`, `"property": "kept", "property"`), `\d+:23: .*property`},
		{"unknown key", edit(`"message":2`, `"mesage":2`), `\d+:70: unknown key "mesage" in step 3; did you mean "message"`},
		{"unknown kind", edit(`"tick"`, `"tock"`), `\d+:13: unknown kind of step "tock"; did you mean "tick"`},
		{"no peer", edit(`"peer":"bob",`, ""), `\d+:5: step 1 .*peer`},
		{"key of another kind", edit(tick, `{"step":"tick","agent":"bob"},`), `\d+:21: unknown key "agent" in step 13`},
		{"token alone", edit(`"message":6,"token":1`, `"token":1`), `\d+:5: step 8, which has a token, .*message`},
		{"negative", edit(`"proposal":3`, `"proposal":-3`), `\d+:\d+: proposal`},
		{"fault in the job", edit(`"alice": 1`, `"alice": 0`), `7:16: `},
		{"any", edit(`"alice": 1`, `"alice": "any"`), `\d+:\d+: `},
		{"unknown property", edit(`"property": "kept"`, `"property": "kepd"`), `\d+:15: the job has no property "kepd"; did you mean "kept"`},
		{"a fault far down", edit(tick, strings.Repeat(tick+"\n", 1<<17)+`{"step":"tock"},`), `131\d+:9: unknown kind of step`},
		{"too deep", `{"sccheck": 1, "job": ` + strings.Repeat("[", 100) + strings.Repeat("]", 100) + "}", `1:\d+: .*limit of 64 levels`},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := trace.Read("run.json", strings.NewReader(c.text))
			if err == nil || !regexp.MustCompile(`^run\.json:`+c.want).MatchString(err.Error()) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f))
	f.Add(statefulSample(f))
	f.Add(byHand(f, "ambiguity", "shared_state", "say alice bob urgent, say alice bob relaxed, say bob alice agree, tick"))
	f.Add(byHand(f, "call-cancel", "nobody_left_on_the_line", "say caller callee invite, deliver callee caller invite"))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := trace.Read("run.json", strings.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "run.json:") {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		run, _ := s.Replay() // the steps up to an impossible one are a run too
		if run == nil {
			return
		}
		for _, format := range formats {
			if err := run.Write(io.Discard, format); err != nil {
				t.Fatal(err)
			}
		}
		if once := saved(t, run); saved(t, replayed(t, once)) != once {
			t.Fatalf("it changes when it is read and saved again:\n%s", once)
		}
	})
}

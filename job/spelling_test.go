package job_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func replacing(pattern, with string) func(string) string {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		text, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return text
	}
}

// savings change the bytes of a file, but not where a person sees its words.
var savings = map[string]func(string) string{
	"CRLF":             replacing("\n", "\r\n"),
	"CR":               replacing("\n", "\r"),
	"BOM":              replacing(`\A`, "\ufeff"),
	"UTF-16LE":         utf16(unicode.LittleEndian),
	"UTF-16BE":         utf16(unicode.BigEndian),
	"no last break":    strings.TrimSpace,
	"trailing blanks":  replacing("\n", " \t\n"),
	"comments":         replacing("\n", " # é: {x\n"),
	"end marker":       replacing(`\z`, "...\n"),
	"empty document":   replacing(`\z`, "---\n# nothing\n"),
	"tabs after colon": replacing(": ", ":\t"),
}

var layouts = map[string]func(string) string{
	"start marker":   replacing(`\A`, "---\n"),
	"directive":      replacing(`\A`, "# a job\n%YAML 1.2\n---\n"),
	"empty lines":    replacing("\n", "\n\n  \n"),
	"lines of a tab": replacing("\n", "\n\t\n"),
	"tabbed comment": replacing("\n", "\n\t# a note\n"),
	"indented":       replacing(`(?m)^`, "    "),
	"wide":           replacing(" ", "   "),
	"space at colon": replacing(": ", " : "),
	"last comma":     replacing("}", ",}"),
	"quoted keys":    replacing(`(\w+):`, `"$1":`),
	"quoted values":  replacing(`: ([^{\n,}]+)`, `: '$1'`),
	"tags":           replacing(`: (\d)`, `: !!int $1`),
	"no-break space": replacing(" within ", "\u00a0within\u00a0"),
}

func TestSpellings(t *testing.T) {
	text := base + "name: Marché 市場 🙂\n"
	want := valid(t, text)
	for _, spellings := range []map[string]func(string) string{savings, layouts} {
		for name, respell := range spellings {
			t.Run(name, func(t *testing.T) {
				got := valid(t, respell(text))
				got.Name = strings.Join(strings.Fields(got.Name), " ")
				same(t, got, want)
			})
		}
	}
}

func TestPositionsDoNotDependOnHowAFileWasSaved(t *testing.T) {
	for name, save := range savings {
		list := faults(t, save(base+"  é🙂: {by: a, to: d}\n"))
		if e := list[len(list)-1]; e.Line != 12 || e.Column != 19 {
			t.Errorf("%s: got %v, want an error at 12:19", name, e)
		}
	}
}

func TestAnchorsAndMerges(t *testing.T) {
	same(t, valid(t, base+`  m: &plain {by: &boss a, to: b, when: &idle not sent(ask)}
  n: {to: c, <<: *plain}
  o:
    <<: [{times: 2, to: c}, *plain]
    by: b
    when: true
  p: {by: *boss, to: c, when: *idle}`, "roles.b=1"), valid(t, base+`  m: {by: a, to: b, when: not sent(ask)}
  n: {by: a, to: c, when: not sent(ask)}
  o: {by: b, to: c, times: 2}
  p: {by: a, to: c, when: not sent(ask)}`, "roles.b=1"))
}

func TestJSONAsToolsWriteIt(t *testing.T) {
	want := valid(t, base, `name="a/b <é> 🙂 \\ud83d \u2028 \x7f \x85 end"`)
	compact, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, compact, "", "\t"); err != nil {
		t.Fatal(err)
	}
	escaped := strings.NewReplacer("🙂", `\ud83d\ude42`, "/", `\/`).Replace(string(compact))
	for _, text := range []string{string(compact), indented.String(), escaped, "\t" + escaped + "\n\t\n"} {
		same(t, valid(t, text), want)
	}
}

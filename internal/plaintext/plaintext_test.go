package plaintext

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		`"a" \n <b> & {c} 入札`: `"a" \n <b> & {c} 入札`,
		"a\tb\r\n":            `a\tb\r\n`,
		"\x1b[2J\x00\x7f":     `\x1b[2J\x00\x7f`,
		"\u009b\u2028\u202e":  `\u009b\u2028\u202e`,
		"\xff\ufffd\uffff":    `\xff` + "\ufffd" + `\uffff`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestEscapedTextIsInert(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got := Escape(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text"))
		if !utf8.ValidString(got) || strings.ContainsFunc(got, unicode.IsControl) || Escape(got) != got {
			t.Fatalf("got %q", got)
		}
	})
}

func TestWidth(t *testing.T) {
	for text, want := range map[string]int{"": 0, "bid": 3, "入札": 4, "ｱ": 1, "e\u0301": 1, "─▶": 2} {
		if got := Width(text); got != want {
			t.Errorf("Width(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text    string
		columns int
		want    []string
	}{
		{"", 5, nil},
		{"one two three", 0, []string{"one two three"}},
		{"one two three", 7, []string{"one two", "three"}},
		{"only in step 7.", 13, []string{"only in", "step 7."}},
		{"step 7.", 5, []string{"step", "7."}},
		{"a\r\n\nb\n", 5, []string{"a", "", "b"}},
		{"  indented", 6, []string{"  inde", "nted"}},
		{"入札者です", 5, []string{"入札", "者で", "す"}},
		{"入札", 1, []string{"入", "札"}},
		{"ae\u0301b", 2, []string{"ae\u0301", "b"}},
	} {
		if got := Wrap(c.text, c.columns); !slices.Equal(got, c.want) {
			t.Errorf("Wrap(%q, %d) = %q, want %q", c.text, c.columns, got, c.want)
		}
	}
}

func TestWrapFitsAndLosesOnlySpaces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab  入\t\u0301"))).Draw(t, "text")
		columns := rapid.IntRange(2, 12).Draw(t, "columns")
		lines := Wrap(text, columns)
		if slices.ContainsFunc(lines, func(line string) bool { return Width(line) > columns }) {
			t.Fatalf("too wide: %q", lines)
		}
		if strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(Escape(text), " ", "") {
			t.Fatalf("changed: %q", lines)
		}
	})
}

package expr

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Word is a name, a number or a sign, with its byte offset in the text.
type Word struct {
	Text string
	At   int
	In   string // the definition whose body has it, if any; At is then where that is used
}

// String names the word in a message.
func (w Word) String() string {
	if w.Text == "" {
		return "the end"
	}
	return fmt.Sprintf("%.60q", w.Text)
}

var longSigns = []string{"==", "!=", "<=", ">=", "..", "&&", "||", "=>", "->", "<>", ":=", "+=", "-="}

// Words splits an expression or a token into at most limit words. The last is empty if that is all of the text.
func Words(text string, limit int) []Word { return slices.Collect(words(text, limit)) }

func words(text string, limit int) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		rest := text
		for range limit {
			rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
			size := len(rest) - len(strings.TrimLeftFunc(rest, inName))
			switch {
			case size > 0:
			case len(rest) >= 2 && !inName(rune(rest[1])) && slices.Contains(longSigns, rest[:2]):
				size = 2
			default:
				_, size = utf8.DecodeRuneInString(rest)
			}
			if !yield(Word{Text: rest[:size], At: len(text) - len(rest)}) || rest == "" {
				return
			}
			rest = rest[size:]
		}
	}
}

// inName includes marks, which are part of a letter in many scripts and in decomposed accents.
func inName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Mn, unicode.Mc)
}

// IsName reports whether text is an identifier: a letter or _, then letters, digits and _.
func IsName(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return (first == '_' || unicode.IsLetter(first)) && strings.TrimLeftFunc(text, inName) == ""
}

// IsNumber reports whether text is decimal digits.
func IsNumber(text string) bool { return text != "" && strings.TrimLeft(text, "0123456789") == "" }

// Keywords cannot name a role, a value or an agent. Moves, messages, fields and commitments may have any name: their
// place tells what they are.
var Keywords = []string{
	"implies", "or", "and", "not", "true", "false", "quiet", "all", "any", "count", "sum", "for", "in", "if",
	"self", "peer",
}

// StatementWords cannot name a variable, or a definition that is written out where it is used.
var StatementWords = []string{"send", "assert", "else", "to"}

// Tidy makes each run of white space one space, so that an expression is the same however it was laid out.
func Tidy(text string) string { return strings.Join(strings.Fields(text), " ") }

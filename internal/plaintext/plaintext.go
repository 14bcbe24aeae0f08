// Package plaintext makes users' text safe to show, and measures and wraps it in terminal columns.
package plaintext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Escape returns s as one line that cannot act on a terminal or spoil XML. Control codes (tabs and newlines too),
// bidirectional controls and bytes that are not UTF-8 are written as Go escapes. Backslashes are left alone, so
// escaping twice changes nothing.
func Escape(s string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control, unicode.Noncharacter_Code_Point):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

// Lines splits s at its line ends and escapes each line. A final line end adds no line, and "" has none.
func Lines(s string) []string {
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(s, "\r\n", "\n")) {
		lines = append(lines, Escape(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// Width returns the number of terminal columns that s takes, once it has been escaped by the caller.
func Width(s string) int {
	columns := 0
	for _, r := range s {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Pad appends spaces to s until it takes at least the given columns.
func Pad(s string, columns int) string {
	return s + strings.Repeat(" ", max(0, columns-Width(s)))
}

// Wrap is Lines, with each line broken to fit the given columns: at a space where there is one, else within the word.
// A number stays with the word before it, as in "step 7". Zero or fewer columns means no limit.
func Wrap(s string, columns int) []string {
	var lines []string
	for _, line := range Lines(s) {
		for {
			head, rest := breakLine(line, columns)
			lines = append(lines, head)
			if rest == "" {
				break
			}
			line = rest
		}
	}
	return lines
}

func startsWithDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

// breakLine always takes at least one character, even if that is too wide.
func breakLine(line string, columns int) (head, rest string) {
	used, space, inText := 0, 0, false
	for i, r := range line {
		if r != ' ' {
			inText = true
		} else if inText && (space == 0 || !startsWithDigit(line[i+1:])) {
			space = i
		}
		w := runeWidth(r)
		if columns > 0 && used > 0 && w > 0 && used+w > columns {
			if space > 0 {
				i = space
			}
			return strings.TrimRight(line[:i], " "), strings.TrimLeft(line[i:], " ")
		}
		used += w
	}
	return line, ""
}

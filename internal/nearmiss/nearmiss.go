// Package nearmiss finds the word that a user meant to type.
package nearmiss

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sccheck/sccheck/internal/english"
)

// longest bounds the words that are compared: nobody types a longer one.
const longest = 64

// Find gives the known word that is closest to word, if one is close enough to be a slip. The first wins a tie.
func Find(word string, known []string) (string, bool) {
	typed := []rune(strings.ToLower(word))
	if len(typed) == 0 || len(typed) > longest {
		return "", false
	}
	best, edits := "", min((len(typed)+1)/3, 3)
	for _, k := range known {
		if len(k) > utf8.UTFMax*longest {
			continue
		}
		for meant := []rune(strings.ToLower(k)); edits >= 0 && within(edits, typed, meant); edits-- {
			best = k
		}
	}
	return best, best != ""
}

// Hint is what to append to a message about an unknown word: the near miss, else the known words if they are few.
func Hint(word string, known []string) string {
	if meant, ok := Find(word, known); ok {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	if list := english.Or(known); list != "" && len(list) <= 160 {
		return "; expected " + list
	}
	return ""
}

// within reports whether so many insertions, deletions, replacements and swaps of neighbours can turn a into b.
func within(edits int, a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 || edits == 0 {
		return len(a)+len(b) <= edits
	}
	edits--
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return within(edits, a[1:], b[1:]) || within(edits, a[1:], b) || within(edits, a, b[1:]) ||
		swapped && within(edits, a[2:], b[2:])
}

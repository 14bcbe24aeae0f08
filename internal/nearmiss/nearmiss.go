// Package nearmiss finds the word that a user meant to type.
package nearmiss

import (
	"fmt"
	"strings"
)

// longest bounds the words that are compared, since a comparison takes quadratic time.
const longest = 64

// Find gives the known word that is closest to word, if one is close enough to be a slip. The first wins a tie.
func Find(word string, known []string) (string, bool) {
	typed := []rune(strings.ToLower(word))
	if len(typed) == 0 || len(typed) > longest {
		return "", false
	}
	best, fewest := "", min((len(typed)+1)/3, 3)+1
	for _, k := range known {
		meant := []rune(strings.ToLower(k))
		if max(len(meant)-len(typed), len(typed)-len(meant)) >= fewest {
			continue
		}
		if d := distance(typed, meant); d < fewest {
			best, fewest = k, d
		}
	}
	return best, best != ""
}

// Hint is what to append to a message about an unknown word: the near miss, else the known words if they are few.
func Hint(word string, known []string) string {
	if meant, ok := Find(word, known); ok {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	if list := Alternatives(known); list != "" && len(list) <= 160 {
		return "; expected " + list
	}
	return ""
}

// Alternatives joins words as "a, b or c".
func Alternatives(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			replaced := old[j]
			if a[i] != b[j] {
				replaced++
			}
			row[j+1] = min(replaced, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

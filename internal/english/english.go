// Package english writes counts and lists for sentences.
package english

import (
	"fmt"
	"strconv"
	"strings"
)

// Grouped writes a count with commas between the thousands.
func Grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}

// Counted writes "1 step" or "2 steps".
func Counted(n int, noun string) string {
	if n != 1 {
		noun = Plural(noun)
	}
	return Grouped(n) + " " + noun
}

// Plural leaves alone what does not look like an English noun, since users name their own roles.
func Plural(noun string) string {
	end := noun[max(0, len(noun)-2):]
	switch {
	case len(end) < 2 || strings.Trim(end, "abcdefghijklmnopqrstuvwxyz") != "" || end[1] == 's' && end != "ss":
		return noun
	case end == "ss" || end == "ch" || end == "sh" || end[1] == 'x':
		return noun + "es"
	case end[1] == 'y' && !strings.Contains("aeiou", end[:1]):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

// And writes "a", "a and b" or "a, b and c".
func And(items []string) string { return list(items, " and ") }

// Or writes "a", "a or b" or "a, b or c".
func Or(items []string) string { return list(items, " or ") }

func list(items []string, beforeLast string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + beforeLast + items[last]
}

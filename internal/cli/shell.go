package cli

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./=:,+@-]+$`)

// shellWord quotes a text, if a shell needs that.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// shellLine is a command that can be pasted into a shell.
func shellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellWord(word)
	}
	return strings.Join(quoted, " ")
}

// words is the flags that make the selection.
func (s selection) words() (words []string) {
	if s.variant.given {
		words = append(words, "--variant", s.variant.text)
	}
	for _, setting := range s.settings {
		words = append(words, "--set", setting)
	}
	return words
}

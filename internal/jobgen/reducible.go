package jobgen

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// Theme is what a job is drawn to be rich in, so that a reduction of the search has something to work on.
type Theme uint8

// The themes.
const (
	Keys   Theme = iota // keys that are mostly stored, sent and compared, and now and then told apart
	Names               // agents of one role that talk to each other, and hold each other's names
	Phases              // variables that only move on, and so leave others unread
	Spokes              // a hub whose spokes mostly keep to themselves
	Clocks              // the same, with windows, ages, deadlines and urgency
)

// pattern is the pieces that the jobs of a theme are put together from. In any of them, «a|b» is a choice.
type pattern struct {
	head       string
	moves      []string // each is there or not
	always     int      // how many of the first moves are always there
	properties []string
}

// ThemedTexts draws the texts of jobs on a theme, for [Read].
func ThemedTexts(theme Theme) *rapid.Generator[string] {
	p := map[Theme]pattern{Keys: keyPattern, Names: namePattern, Phases: phasePattern, Spokes: spokePattern, Clocks: clockPattern}[theme]
	return rapid.Custom(func(t *rapid.T) string {
		// Rapid favours the first of a list, and these choices should be even.
		seed := rapid.Uint64().Draw(t, "seed")
		choose := func(n int) int {
			seed = seed*6364136223846793005 + 1442695040888963407
			return int(seed >> 33 % uint64(n))
		}
		var text strings.Builder
		text.WriteString("sccheck: 1" + p.head + "\nmoves:\n")
		for i, move := range p.moves {
			if i < p.always || choose(2) == 0 {
				fmt.Fprintf(&text, "  %s\n", move)
			}
		}
		text.WriteString("properties:\n")
		for i := range 1 + choose(3) {
			fmt.Fprintf(&text, "  p%d: {%s}\n", i, p.properties[choose(len(p.properties))])
		}
		return expand(text.String(), choose)
	})
}

// expand makes each choice, the innermost first.
func expand(text string, choose func(n int) int) string {
	for {
		head, rest, found := strings.Cut(text, "»")
		if !found {
			return text
		}
		start := strings.LastIndex(head, "«")
		options := strings.Split(head[start+len("«"):], "|")
		text = head[:start] + options[choose(len(options))] + rest
	}
}

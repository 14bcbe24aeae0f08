package chart

import (
	"strings"
	"unicode"

	"github.com/sccheck/sccheck/internal/plaintext"
)

// The columns at which the pictures wrap their text.
const (
	captionColumns = 100
	noteColumns    = 60
	boxColumns     = 22
)

type palette struct {
	paper, ink, muted, rule, boxFill, arrow, odd, fault, faultFill string
}

var (
	light = palette{
		paper: "#ffffff", ink: "#1c2128", muted: "#59636e", rule: "#b6bec8", boxFill: "#eef3fa",
		arrow: "#1f5fae", odd: "#9a5b00", fault: "#c0222f", faultFill: "#fdecec",
	}
	dark = palette{
		paper: "#14181e", ink: "#e6ebf1", muted: "#a0aab6", rule: "#4a535f", boxFill: "#222c3a",
		arrow: "#7db4f7", odd: "#e8b04e", fault: "#ff8b8b", faultFill: "#3a1d21",
	}
)

// widest estimates the width of the longest line, in ems. The reader's font is unknown, so it errs on the wide side.
func widest(lines []string) float64 {
	most := 0.0
	for _, line := range lines {
		ems := 0.0
		for _, r := range line {
			ems += emWidth(r)
		}
		most = max(most, ems)
	}
	return most
}

func emWidth(r rune) float64 {
	switch {
	case strings.ContainsRune(` fijlrtI.,:;'!|()[]/\-`, r):
		return 0.37
	case strings.ContainsRune("mwMW@%", r):
		return 0.98
	case r > unicode.MaxASCII:
		return 1.05 * float64(min(1, plaintext.Width(string(r))))
	case unicode.IsLower(r) || unicode.IsDigit(r):
		return 0.61
	}
	return 0.78
}

package cli

import (
	"slices"

	"github.com/sccheck/sccheck/internal/monitor"
)

// conversationLine is a line of --json. Scripts depend on its fields.
type conversationLine struct {
	Conversation string     `json:"conversation"`
	Verdict      string     `json:"verdict"`
	File         string     `json:"file,omitempty"`
	Line         int        `json:"line,omitempty"`
	Property     string     `json:"property,omitempty"`
	Cause        string     `json:"cause,omitempty"`
	Bound        string     `json:"bound,omitempty"`
	Next         []nextLine `json:"next,omitempty"`
}

type nextLine struct {
	Message string `json:"message"`
	From    string `json:"from"`
	To      string `json:"to"`
}

func lineOf(r monitor.Result) conversationLine {
	line := conversationLine{
		Conversation: r.Conversation, Verdict: r.Verdict.String(), File: r.File, Line: r.Line, Property: r.Property, Cause: r.Explanation(), Bound: r.Bound,
	}
	for _, o := range r.Next {
		if next := (nextLine{o.Name, string(o.From), string(o.To)}); !slices.Contains(line.Next, next) {
			line.Next = append(line.Next, next)
		}
	}
	return line
}

package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/plaintext"
)

// noSteps stands in for the rows of an empty run.
const noSteps = "No steps: this is the initial state."

// asideWords say why a step is dimmed.
const asideWords = "no bearing on the outcome"

func fieldList(fields []Field) string {
	var pairs []string
	for _, f := range fields {
		pairs = append(pairs, f.Name+"="+f.Value)
	}
	return plaintext.Escape(strings.Join(pairs, ", "))
}

func withFields(name, fields string) string {
	if fields == "" {
		return name
	}
	return name + "(" + fields + ")"
}

// handler names the row's handler, unless its first message says as much.
func (r Row) handler() string {
	if r.Handler == "" || len(r.Sends) > 0 && r.Sends[0].Text == r.Handler {
		return ""
	}
	return withFields(plaintext.Escape(r.Handler), fieldList(r.Fields))
}

// phrases words all that a row changed.
func (r Row) phrases() []string {
	var phrases []string
	if handler := r.handler(); handler != "" {
		phrases = append(phrases, "runs "+handler)
	}
	if len(r.Forgets) > 0 {
		phrases = append(phrases, "forgets "+strings.Join(r.Forgets, ", "))
	}
	phrases = append(phrases, r.Notes...)
	for _, c := range r.Changes {
		phrases = append(phrases, c.Name+": "+c.Old+" → "+c.New)
	}
	for i, phrase := range phrases {
		phrases[i] = plaintext.Escape(phrase)
	}
	return phrases
}

// phrase says what happens, without the agents.
func (e *event) phrase() string {
	switch e.kind {
	case Lose:
		return e.text() + " is lost"
	case Vanish:
		return e.text() + " vanishes"
	case stranded:
		return e.text() + " is still in flight"
	case Crash:
		return "crashes"
	case Restart:
		return "restarts"
	case Receive, Duplicate:
		if e.repeated {
			return "receives " + e.text() + " again"
		}
		return "receives " + e.text()
	case Act, Private, Instant, Send, Tick, Gap:
	}
	return e.text()
}

// sentence says what happens, and to whom.
func (l *layout) sentence(e *event) string {
	switch e.kind {
	case Tick, Gap:
		return e.phrase()
	case Act, Private:
		return l.lanes[e.from] + ": " + e.phrase()
	case Instant, Send, Lose, Vanish, stranded:
		return l.lanes[e.from] + " → " + l.lanes[e.to] + ": " + e.phrase()
	case Receive, Duplicate:
		if len(l.lanes) > 2 {
			return l.lanes[e.to] + " " + e.phrase() + " from " + l.lanes[e.from]
		}
	case Crash, Restart:
	}
	return l.lanes[e.to] + " " + e.phrase()
}

// signs tell odd events apart where there is no picture.
var signs = map[Kind]string{
	Tick: "· ", Gap: "⋮ ", Lose: "✗ ", Vanish: "✗ ", stranded: "… ", Private: "◦ ", Crash: "↯ ", Restart: "↑ ",
	Act: "", Instant: "", Send: "", Receive: "", Duplicate: "",
}

// marked puts the event's sign before a text.
func (e *event) marked(text string) string {
	switch {
	case signs[e.kind] != "":
		return signs[e.kind] + text
	case e.ignored:
		return "⊘ " + text
	case e.repeated:
		return "↻ " + text
	}
	return text
}

// Remarks are the phrases that stand beside a row.
type remarks []string

func (r remarks) String() string { return strings.Join(r, "; ") }

// wrap breaks between phrases rather than within them, and within them at a comma rather than elsewhere.
func (r remarks) wrap(columns int) []string {
	var lines []string
	closed := 0 // lines that end a broken phrase, or come before it, take no more
	for i, phrase := range r {
		if i < len(r)-1 {
			phrase += ";"
		}
		pieces := []string{phrase}
		if plaintext.Width(phrase) > columns {
			pieces = strings.SplitAfter(phrase, ", ")
		}
		for _, piece := range pieces {
			piece = strings.TrimSuffix(piece, " ")
			if last := len(lines) - 1; last >= closed && plaintext.Width(lines[last]+" "+piece) <= columns {
				lines[last] += " " + piece
			} else {
				lines = append(lines, plaintext.Wrap(piece, columns)...)
			}
		}
		if len(pieces) > 1 {
			closed = len(lines)
		}
	}
	return lines
}

// remarks is the label, the notes and any extra phrases.
func (e *event) remarks(extra ...string) remarks {
	r := remarks(slices.Concat(e.notes, extra))
	if e.kind == Duplicate && !strings.Contains(r.String(), "in flight") {
		r = append(r, "a copy stays in flight")
	}
	switch {
	case e.label == "":
	case len(r) == 0:
		r = remarks{e.label}
	default:
		r[0] = e.label + ": " + r[0]
	}
	return r
}

// textRemarks also says which message is meant, where another could be: text has no slanting line to follow.
func (l *layout) textRemarks(e *event) remarks {
	alike := func(other *event) bool {
		gone := other.end != stranded && other.left < e.send.index
		return other.kind == Send && other != e.send && other.to == e.to && other.text() == e.text() &&
			(other.from != e.from || !gone)
	}
	if e.send == nil || !slices.ContainsFunc(l.events[:e.index], alike) {
		return e.remarks()
	}
	return e.remarks(fmt.Sprintf("sent by %s at step %s", l.lanes[e.from], e.send.step))
}

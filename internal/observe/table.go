package observe

import (
	"fmt"
	"strings"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/internal/plaintext"
)

// maxHeld bounds the older commitments that a row repeats, which would otherwise make the table quadratic.
const maxHeld = 8

const indent = "  "

// table prints the table of the paper's Figure 5, a message at a time.
type table struct {
	*page
	observer *casa.Observer
}

func (t *table) row(s *sighting) {
	if s.number == 1 {
		t.columns([]string{"Policy"}, []string{"Operator"}, []string{"Commitments"})
		t.blank()
	}
	heading := fmt.Sprintf("m%d %s", s.number, t.names.heading(&s.Message))
	if s.Content != "" {
		heading += " " + excerpt(s.Content)
	}
	t.lines("", Heading, fmt.Sprintf("%s (%s:%d)", heading, s.File, s.Line))
	if s.CopyOf > 0 {
		t.lines(indent, Plain, fmt.Sprintf("a copy of m%d, logged for another of its receivers", s.CopyOf))
	}
	var policies, operators []string
	for _, op := range s.Operators {
		if op.Debtor == "" { // the message names nobody in whose stead it is sent
			continue
		}
		verb := "add"
		if op.Delete {
			verb = "delete"
		}
		operators = append(operators, fmt.Sprintf("%s (%s, %s, %s)", verb, t.names.of(op.Debtor), t.names.of(op.Creditor), op.Action))
		policies = append(policies, op.Policy)
	}
	t.columns(policies, operators, t.commitments(s))
	t.blank()
}

// commitments lists what a message has ended, what its agents still hold in its conversation, and what it has added.
func (t *table) commitments(s *sighting) (lines []string) {
	for i := range s.Ended {
		line := "- " + t.names.triple(&s.Ended[i])
		if state := s.Ended[i].State; state != casa.Fulfilled {
			line += " " + state.String()
		}
		lines = append(lines, line)
	}
	lines = append(lines, t.held(s)...)
	for i := range s.Added {
		lines = append(lines, "+ "+t.names.triple(&s.Added[i]))
	}
	return lines
}

func (t *table) held(s *sighting) (lines []string) {
	seen := map[[2]string]bool{}
	for _, to := range s.Receivers {
		for _, pair := range [][2]string{{s.Sender, to}, {to, s.Sender}} {
			key := [2]string{caseless(pair[0]), caseless(pair[1])}
			if seen[key] || s.Sender == "" {
				continue
			}
			seen[key] = true
			for c := range t.observer.Owed(pair[0], pair[1], s.ConversationID) {
				switch {
				case c.Added == s.number:
				case len(lines) == maxHeld:
					return append(lines, "  and more")
				default:
					lines = append(lines, "  "+t.names.triple(&c))
				}
			}
		}
	}
	return lines
}

// columns prints the three side by side, each policy level with its operator, or one below the other if there is no room.
func (t *table) columns(policies, operators, commitments []string) {
	const gap, policyWidth, least = "  ", 25, 76
	if t.Width < least {
		for i := range policies {
			t.lines(indent, Plain, policies[i]+": "+operators[i])
		}
		for _, c := range commitments {
			t.lines(indent, Plain, c)
		}
		return
	}
	width := min(50, (t.Width-len(indent)-policyWidth-2*len(gap))/2)
	var left, middle, right []string
	for i := range policies {
		left, middle = append(left, plaintext.Wrap(policies[i], policyWidth)...), append(middle, plaintext.Wrap(operators[i], width)...)
		n := max(len(left), len(middle))
		left, middle = filled(left, n), filled(middle, n)
	}
	for _, c := range commitments {
		right = append(right, plaintext.Wrap(c, t.Width-len(indent)-policyWidth-2*len(gap)-width)...)
	}
	n := max(len(left), len(right))
	left, middle, right = filled(left, n), filled(middle, n), filled(right, n)
	for i := range n {
		line := indent + plaintext.Pad(left[i], policyWidth) + gap + plaintext.Pad(middle[i], width) + gap + right[i]
		fmt.Fprintln(t.to, strings.TrimRight(line, " "))
	}
}

func filled(lines []string, n int) []string { return append(lines, make([]string, n-len(lines))...) }

package observe

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/logchart"
	"github.com/sccheck/sccheck/internal/plaintext"
)

// shortNames drops the platform from agents' names. If two share the rest, the later one keeps its full name.
type shortNames map[string]string

func (taken shortNames) of(agent string) string {
	local, _, _ := strings.Cut(agent, "@")
	if local == "" || strings.Contains(local, "://") {
		return abridge(agent, maxShownName)
	}
	key := caseless(local)
	if taken[key] == "" {
		taken[key] = agent
	}
	switch first := taken[key]; {
	case first == agent || caseless(first) == caseless(agent):
		local, _, _ = strings.Cut(first, "@")
		return abridge(local, maxShownName)
	case local == agent:
		agent += " (no platform)"
	}
	return abridge(agent, maxShownName)
}

// caseless is the same for two spellings of one name. Bytes that are not UTF-8 stay apart.
func caseless(name string) string {
	if !utf8.ValidString(name) {
		name = plaintext.Escape(name)
	}
	return strings.ToLower(name)
}

// The longest texts that are shown whole, in characters.
const (
	maxShownName    = 100
	maxShownContent = 60
	maxShownReason  = 300 // the content of a message that violates a commitment
)

// abridge gives the start of a text, on one line.
func abridge(text string, most int) string {
	var b strings.Builder
	for word := range strings.FieldsSeq(text) {
		if b.Len() > 0 {
			word = " " + word
		}
		for i := range word {
			most--
			if most < 0 {
				return b.String() + word[:i] + "…"
			}
		}
		b.WriteString(word)
	}
	return b.String()
}

func excerpt(text string) string { return `"` + abridge(text, maxShownContent) + `"` }

// debt words a commitment, as in `bob owes alice: reply "sell"`.
func (n shortNames) debt(c *casa.Commitment) string {
	verb := "owes"
	if c.Ended > 0 {
		verb = "owed"
	}
	text := fmt.Sprintf("%s %s %s: %s", n.of(c.Debtor), verb, n.of(c.Creditor), c.Action)
	if c.Content != "" {
		text += " " + excerpt(c.Content)
	}
	return text
}

// reason words a message that violates a commitment, as in `failure "out of stock"`.
func reason(m *acl.Message) string {
	if m.Content == "" {
		return m.Performative
	}
	return m.Performative + ` "` + abridge(m.Content, maxShownReason) + `"`
}

// triple writes a commitment as the paper does, with the message that added it.
func (n shortNames) triple(c *casa.Commitment) string {
	return logchart.Triple(casa.Commitment{Debtor: n.of(c.Debtor), Creditor: n.of(c.Creditor), Action: c.Action, Added: c.Added})
}

// heading words a message, as in "request alice → bob".
func (n shortNames) heading(m *acl.Message) string {
	const most = 10
	from := orUnknown(n.of(m.Sender))
	var to []string
	for _, receiver := range m.Receivers[:min(most, len(m.Receivers))] {
		to = append(to, n.of(receiver))
	}
	if rest := len(m.Receivers) - most; rest > 0 {
		to = append(to, english.Grouped(rest)+" more")
	}
	return fmt.Sprintf("%s %s → %s", abridge(m.Performative, maxShownName), from, orUnknown(english.And(to)))
}

func orUnknown(agent string) string {
	if agent == "" {
		return "?"
	}
	return agent
}

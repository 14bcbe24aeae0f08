package yamldoc

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/nearmiss"
)

// In these methods, `what` names the value for messages: "times", or "move call".

// Pairs reads a mapping whose keys the user chooses. A null is an empty one, and so is an empty list.
func (c *Checker) Pairs(n *Node, what string) []Pair {
	if n == nil {
		return nil
	}
	if !n.IsMapping() {
		c.Errorf(n, "%s must be a mapping of `key: value`, not %s", what, n.describe())
	}
	return n.Pairs
}

// IsMapping reports whether [Checker.Pairs] can read n.
func (n *Node) IsMapping() bool { return n != nil && (n.Kind == Map || n.Kind == Null || n.Empty()) }

// Fields reads a mapping that may have only the known keys. A misspelt key is reported and then taken for what was
// meant, so that one slip is one error. The result is nil if n is absent or no mapping.
func (c *Checker) Fields(n *Node, what string, known ...string) map[string]*Node {
	pairs := c.Pairs(n, what)
	if !n.IsMapping() {
		return nil
	}
	fields := make(map[string]*Node, min(len(pairs), len(known)))
	for _, p := range pairs {
		if slices.Contains(known, p.Key.Text) {
			fields[p.Key.Text] = p.Value
			continue
		}
		if c.Full() {
			continue
		}
		c.UnknownKey(p.Key, p.Key.Text, what, known)
		if meant, ok := nearmiss.Find(p.Key.Text, known); ok && fields[meant] == nil && p.Value.Kind != Null {
			fields[meant] = p.Value
		}
	}
	return fields
}

// UnknownKey reports, at n, a key that is not among the known ones.
func (c *Checker) UnknownKey(n *Node, key, what string, known []string) {
	hint := nearmiss.Hint(key, known)
	if before, _, ok := strings.Cut(key, ":"); ok && slices.Contains(known, before) {
		hint = "; put a space after the colon"
	} else if before, after, ok := strings.Cut(key, "."); ok && slices.Contains(known, before) {
		hint = fmt.Sprintf("; put %s in a mapping under %s", Quote(after), before)
	}
	c.ErrorfAt(n, strings.LastIndex(n.Text, key), "unknown key %s in %s%s", Quote(key), what, hint)
}

// Require reports, at n, each of the keys that the result of [Checker.Fields] lacks.
func (c *Checker) Require(n *Node, fields map[string]*Node, what string, keys ...string) {
	for _, key := range keys {
		if fields != nil && fields[key] == nil {
			c.Errorf(n, "%s lacks the key %q", what, key)
		}
	}
}

// List reads a list.
func (c *Checker) List(n *Node, what string) []*Node {
	if n == nil {
		return nil
	}
	if n.Kind != List {
		c.Errorf(n, "%s must be a list, such as [a, b] or [], not %s", what, n.describe())
	}
	return n.Items
}

// OneOrMore reads a list, or a single value as a list of one.
func OneOrMore(n *Node) []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// Text reads a scalar as it was written.
func (c *Checker) Text(n *Node, what string) (string, bool) {
	switch {
	case n == nil:
	case n.Kind == List || n.Kind == Map:
		c.Errorf(n, "%s must be a single value, not %s", what, n.describe())
	case n.Kind == Null && n.Text == "":
		c.Errorf(n, "%s has no value", what)
	default:
		return n.Text, true
	}
	return "", false
}

// Int reads a whole number from least to most. The words are what else the caller allows, for the message.
func (c *Checker) Int(n *Node, what string, least, most int, words ...string) (int, bool) {
	text, ok := c.Text(n, what)
	if !ok {
		return 0, false
	}
	value, err := ParseInt(text)
	switch {
	case err != nil && !errors.Is(err, strconv.ErrRange):
		hint := ""
		if meant, ok := nearmiss.Find(text, words); ok {
			hint = nearmiss.Hint(text, []string{meant})
		}
		expected := english.Or(append([]string{"a whole number"}, words...))
		c.Errorf(n, "%s must be %s, not %s%s", what, expected, Quote(text), hint)
	case value < least && least < 0:
		c.Errorf(n, "%s is %.60s, below the limit of %d", what, text, least)
	case value < least:
		c.Errorf(n, "%s must be at least %d, not %.60s", what, least, text)
	case value > most:
		c.Errorf(n, "%s is %.60s, above the limit of %d", what, text, most)
	default:
		return value, true
	}
	return 0, false
}

// ParseInt reads an integer of YAML 1.2, where a leading zero does not mean octal. Its errors are those of strconv.
func ParseInt(text string) (int, error) {
	base := 10
	if (strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o")) && !strings.Contains(text, "_") {
		base = 0
	}
	value, err := strconv.ParseInt(text, base, 0)
	return int(value), err
}

// Bool reads true or false.
func (c *Checker) Bool(n *Node, what string) (value, ok bool) {
	if n != nil {
		n = n.lowered()
	}
	i, ok := c.Choice(n, what, "false", "true")
	return i == 1, ok
}

func (n *Node) lowered() *Node {
	if n.Kind != Scalar {
		return n
	}
	return n.withText(strings.ToLower(n.Text))
}

// Choice reads one of some words, and gives its index. It gives 0 if n is absent or wrong.
func (c *Checker) Choice(n *Node, what string, words ...string) (int, bool) {
	text, ok := c.Text(n, what)
	if !ok {
		return 0, false
	}
	i := slices.Index(words, text)
	if i < 0 && !c.Full() {
		c.Errorf(n, "unknown %s %s%s", what, Quote(text), nearmiss.Hint(text, words))
	}
	return max(i, 0), i >= 0
}

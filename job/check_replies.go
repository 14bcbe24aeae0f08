package job

import (
	"slices"

	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/pfp"
)

// The rules for matching replies that one role can follow by itself, and those that need both parties.
var (
	ownMatches   = []pfp.Match{pfp.MatchAny, pfp.MatchOldest, pfp.MatchNewest, pfp.MatchEarliestDeadline}
	jointMatches = []pfp.Match{pfp.MatchID, pfp.MatchDialogue}
)

func (c *checker) replies(n *yamldoc.Node) {
	fields := c.fields(n, "replies", repliesKeys)
	rules := pfp.Rules{
		Admit: choice(c, fields["admit"], "replies.admit", pfp.AdmitRecorded,
			pfp.AdmitRecorded, pfp.AdmitSound, pfp.AdmitLiteral, pfp.AdmitRetractable),
		Timed: choice(c, fields["timed"], "replies.timed", pfp.TimedReceived, pfp.TimedReceived, pfp.TimedSent),
	}
	var byRole []yamldoc.Pair
	if match := fields["match"]; match != nil && match.Kind == yamldoc.Map {
		byRole = match.Pairs
	} else {
		rules.Match = choice(c, match, "replies.match", pfp.MatchAny, slices.Concat(ownMatches, jointMatches)...)
	}
	for _, r := range c.Roles {
		r.Rules = rules
	}
	for _, p := range byRole {
		r := c.role(p.Key, "a role")
		if rule := p.Value.Text; slices.Contains(names(jointMatches...), rule) {
			c.Errorf(p.Value, "%s needs both parties, so it cannot be the rule of one role: write `match: %[1]s`", rule)
		} else if r != nil {
			r.Rules.Match = choice(c, p.Value, "replies.match", pfp.MatchAny, ownMatches...)
		}
	}
}

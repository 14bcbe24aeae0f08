package usage

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// Domains lists that of each field.
func Domains(fields []job.Field) []*job.Domain {
	return lists.Map(fields, func(f job.Field) *job.Domain { return f.Domain })
}

// Combinations counts the combinations of values, up to a number that is past every limit.
func Combinations(domains []*job.Domain) int {
	n := 1
	for _, d := range domains {
		n = min(n*d.Size(), 1<<31)
	}
	return n
}

// HasCommitments reports whether the pairs of two roles need nodes.
func HasCommitments(p *rule.Program, a, b int) bool {
	return slices.ContainsFunc(p.Job.Commitments, func(c *job.Commitment) bool {
		ends := [2]int{p.Role(c.Debtor), p.Role(c.Creditor)}
		return ends == [2]int{a, b} || ends == [2]int{b, a}
	})
}

// Messages lists them without the gaps that moves leave.
func Messages(p *rule.Program) []*rule.Message {
	return slices.DeleteFunc(slices.Clone(p.Messages), func(m *rule.Message) bool { return m == nil })
}

// IsKey reports whether a token of the message takes a key from the field.
func IsKey(m *rule.Message, field int) bool {
	names := func(keys *job.Keys) bool {
		return keys != nil && slices.ContainsFunc(*keys, func(k job.Key) bool { return k.Field == field })
	}
	return slices.ContainsFunc(m.Say, func(t job.Token) bool {
		return t.Reply != nil && names(t.Reply.Operation.Keys) || t.Proposal != nil && names(t.Proposal.Operation.Keys) ||
			t.OneSided != nil && names(t.OneSided.Keys)
	})
}

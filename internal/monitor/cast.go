package monitor

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/job"
)

// counts gives how many agents each role has in a conversation.
func (m *Monitor) counts(c *conversation) []int {
	counts := m.scratch.counts[:0]
	for i, role := range m.job.Roles {
		counts = append(counts, max(role.Count, 1, c.count(i)))
	}
	m.scratch.counts = counts
	return counts
}

// cast gives each agent of a conversation its number, and reports whether all that had one have kept it.
func (m *Monitor) cast(c *conversation) (same bool) {
	same = true
	for role, count := range m.counts(c) {
		others, free := m.place(c, role, count, &same)
		for i, n := range others {
			same = same && (n.value < 0 || int(n.value) == free[i])
			n.value = int32(free[i])
		}
	}
	c.recast = false
	return same
}

// place numbers the agents of a role that have the job's own names. It lists the others in the order in which they take
// the numbers that are left.
func (m *Monitor) place(c *conversation, role, count int, same *bool) (others []*name, free []int) {
	others, free = m.scratch.others[:0], m.scratch.free[:0]
	for i := range count {
		free = append(free, i)
	}
	for i := range c.names {
		n := &c.names[i]
		if int(n.group) != role {
			continue
		}
		at := slices.Index(free, givenNumber(m.job.Roles[role], count, n.text))
		if at < 0 {
			others = append(others, n)
			continue
		}
		*same = *same && (n.value < 0 || int(n.value) == free[at])
		n.value = int32(free[at])
		free = slices.Delete(free, at, at+1)
	}
	if m.job.Roles[role].Ordered {
		slices.SortFunc(others, func(a, b *name) int { return compareNames(a.text, b.text) })
	}
	m.scratch.others, m.scratch.free = others, free
	return others, free
}

// givenNumber is the number of the agent that has this name in a role that has grown to count, or else -1.
func givenNumber(role *job.Role, count int, text string) int {
	suffix, has := strings.CutPrefix(text, role.Name)
	if !has {
		return -1
	}
	if suffix == "" && role.Count <= 1 {
		return 0
	}
	n, err := strconv.Atoi(suffix)
	if err != nil || n < 1 || n > count || suffix != strconv.Itoa(n) || role.Count == 1 {
		return -1
	}
	return n - 1
}

// compareNames orders text by its bytes, but a run of digits by its value, so that node9 is before node10.
func compareNames(a, b string) int {
	padded := func(text string) string {
		return digits.ReplaceAllStringFunc(text, func(run string) string { return fmt.Sprintf("%040s", run) })
	}
	return cmp.Or(strings.Compare(padded(a), padded(b)), strings.Compare(a, b))
}

var digits = regexp.MustCompile(`[0-9]+`)

// someCasting numbers the agents in each way that keeps their order, until the test is true, and reports whether it
// was. Where the job compares agents and some never appear, those that do could be any of them. It tries nothing where
// there is no such doubt.
func (m *Monitor) someCasting(c *conversation, test func() bool) bool {
	var choose func(others []*name, free []int, then func() bool) bool
	choose = func(others []*name, free []int, then func() bool) bool {
		if len(others) == 0 {
			return then()
		}
		for i := range len(free) - len(others) + 1 {
			others[0].value = int32(free[i])
			if choose(others[1:], free[i+1:], then) {
				return true
			}
		}
		return false
	}
	doubt := false
	for role, count := range slices.Clone(m.counts(c)) {
		others, free := m.place(c, role, count, new(bool))
		if m.job.Roles[role].Ordered && 0 < len(others) && len(others) < len(free) {
			others, free, inner := slices.Clone(others), slices.Clone(free), test
			test, doubt = func() bool { return choose(others, free, inner) }, true
		}
	}
	return doubt && test()
}

// legend says which of the job's agents and values the log's names stand for, or is empty if they are the job's own.
func (m *Monitor) legend(c *conversation) string {
	const most = 12
	var each []string
	counts := m.counts(c)
	for _, n := range c.names {
		if n.group < 0 {
			each = append(each, fmt.Sprintf("the id %d is %s", n.value, quoted(n.text)))
			continue
		}
		role := job.Role{Name: m.job.Roles[n.group].Name, Count: counts[n.group]}
		if agent := string(role.Agent(int(n.value))); agent != n.text {
			each = append(each, fmt.Sprintf("%s is %s", agent, quoted(n.text)))
		}
	}
	if len(each) == 0 {
		return ""
	}
	if len(each) > most {
		each = append(each[:most], "so on")
	}
	return "In the log, " + english.And(slices.Compact(each)) + "."
}

package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
)

func (n norms) ancestorsSuffice(ctx context.Context) (Evidence, error) {
	var evidence Evidence
	names := n.Performatives().Names()
	for i, one := range names {
		const heading = "\nperformatives:\n"
		novel := heading
		for _, other := range names[i:] {
			novel += fmt.Sprintf("  new-%s-%s: [%[1]s, %[2]s]\n", one, other)
		}
		extended, err := casa.Parse("casa", []byte(strings.Replace(n.source, heading, novel, 1)))
		if err != nil {
			return evidence, err
		}
		for _, other := range names[i:] {
			evidence.Cases++
			child := "new-" + one + "-" + other
			if got, want := operatorSet(extended, child), operatorSet(n.Policies, one, other); got != want {
				run := []acl.Message{aboutMeeting(child, "Alice")}
				return refuted(evidence.Cases, extended, run, fmt.Sprintf("It gives %s; its parents give %s.", got, want)), nil
			}
		}
	}
	return evidence, ctx.Err()
}

func operatorSet(p *casa.Policies, performatives ...string) string {
	var texts []string
	for _, performative := range performatives {
		for _, op := range p.Apply(1, aboutMeeting(performative, "Alice")) {
			texts = append(texts, operatorText(op))
		}
	}
	slices.Sort(texts)
	return sortedList(slices.Compact(texts))
}

// A recordSet is a set of commitments between two agents, with a bit for each that there can be.
type recordSet uint

// A policyEffect is what a policy's operators do to a record, when they are applied in turn.
type policyEffect struct {
	name          string
	deletes, adds recordSet
}

func (n norms) orderIsFree(ctx context.Context) (Evidence, error) {
	var possible []casa.Commitment
	for _, action := range n.Actions().Names() {
		possible = append(possible,
			casa.Commitment{Debtor: "Alice", Creditor: "Bob", Action: action},
			casa.Commitment{Debtor: "Bob", Creditor: "Alice", Action: action})
	}
	var evidence Evidence
	for _, performative := range n.Performatives().Names() {
		m := aboutMeeting(performative, "Alice")
		effects := n.effects(m, possible)
		for _, order := range permutations(effects) {
			for record := range recordSet(1) << len(possible) {
				evidence.Cases++
				if record.after(order) != record.after(effects) {
					cause := fmt.Sprintf("Applying %s gives another record than applying %s.", policyNames(order), policyNames(effects))
					return refuted(evidence.Cases, n.Policies, []acl.Message{m}, cause), nil
				}
			}
		}
	}
	return evidence, ctx.Err()
}

func (n norms) effects(m acl.Message, possible []casa.Commitment) (effects []policyEffect) {
	for _, op := range n.Apply(1, m) {
		if len(effects) == 0 || effects[len(effects)-1].name != op.Policy {
			effects = append(effects, policyEffect{name: op.Policy})
		}
		e := &effects[len(effects)-1]
		for i, c := range possible {
			if op.Delete && n.Match(op.Commitment, possible[i:i+1]) != nil {
				e.deletes, e.adds = e.deletes|1<<i, e.adds&^(1<<i)
			} else if !op.Delete && c.Debtor == op.Debtor && c.Action == op.Action {
				e.adds |= 1 << i
			}
		}
	}
	return effects
}

func (r recordSet) after(effects []policyEffect) recordSet {
	for _, e := range effects {
		r = r&^e.deletes | e.adds
	}
	return r
}

func permutations(effects []policyEffect) (all [][]policyEffect) {
	if len(effects) == 0 {
		return [][]policyEffect{nil}
	}
	for _, rest := range permutations(effects[1:]) {
		for i := range len(effects) {
			all = append(all, slices.Concat(rest[:i], effects[:1], rest[i:]))
		}
	}
	return all
}

func policyNames(effects []policyEffect) string {
	var names []string
	for _, e := range effects {
		names = append(names, e.name)
	}
	return strings.Join(names, ", then ")
}

package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/explore"
	"github.com/sccheck/sccheck/internal/logchart"
)

// maxPolicyStates bounds the check of a policy set. The embedded ones need a few hundred.
const maxPolicyStates = 50_000

// checkPolicies tries each opening with each pair of kinds, and stops at the first fault.
func (a *app) checkPolicies(ctx context.Context, p *casa.Policies) error {
	c := newConsole(a.out)
	c.paragraph("One conversation between two agents, each commitment-based or reactive, opened by any performative.")
	c.blank()
	conclude := func(status Status, text string) error {
		a.report(status)
		c.summary(status, text)
		return nil
	}
	domains, err := twoAgentDomains(p)
	if err != nil {
		return err
	}
	states := 0
	for _, d := range domains {
		e, err := d.Explore(ctx, explore.Options{MaxStates: max(1, maxPolicyStates-states)})
		switch {
		case ctx.Err() != nil:
			return conclude(Undecided, "UNKNOWN: interrupted.")
		case errors.Is(err, explore.ErrStates):
			return conclude(Undecided, fmt.Sprintf("UNKNOWN: no fault in the first %s, which is the limit.", counted(maxPolicyStates, "state")))
		case err != nil:
			return err
		}
		if fault, found := logchart.Fault(p, e); found {
			c.run("fault", fault)
			c.blank()
			return conclude(Unexpected, "FAIL: agents that follow these policies can go wrong.")
		}
		states += e.States
	}
	c.paragraph(counted(states, "state") + ", all explored.")
	return conclude(OK, "OK: the agents can always finish, and then nothing is open.")
}

func twoAgentDomains(p *casa.Policies) (domains []casa.Domain, _ error) {
	kinds := []casa.Kind{casa.CommitmentBased, casa.Reactive}
	for _, first := range kinds {
		for _, second := range kinds {
			for _, performative := range p.Distinct() {
				agents := []casa.Agent{{Name: "alice", Kind: first}, {Name: "bob", Kind: second}}
				d, err := casa.NewDomain(p, agents, casa.Opening{Performative: performative, Sender: "alice", Receiver: "bob", Content: "task"})
				if err != nil {
					return nil, err
				}
				domains = append(domains, d)
			}
		}
	}
	return domains, nil
}

// Package live runs agents as §4.1 of Kremer and Flores describes them, in an area that `sccheck serve` runs, or in one
// within the process.
//
// An agent is a [Config] that binds code to actions. When a message makes it the debtor of a commitment to such an
// action, it takes on a private commitment to run that code, and then says what discharges the public one. A
// commitment-based agent keeps a record, and works off its debts in idle time, the most urgent first. A reactive agent
// does all that one message calls for, forgets it, and turns to the next.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/area"
)

// Config describes an agent. Only Name is required.
type Config struct {
	Name     string
	Kind     casa.Kind
	Policies *casa.Policies // those of its area; nil means [casa.FIPA]
	Secret   string         // of its area, if that has one

	// Actions says how the agent discharges its commitments, by the name of their action, such as "reply" or "perform".
	// The paper's "ack", "propose-discharge" and "reply-propose-discharge" need no entry. A commitment to any other
	// action that has none stays open until [Agent.Send] discharges it.
	Actions map[string]Action

	// Priority tells a commitment-based agent which of its debts to take next: the highest, and of equals the oldest.
	// It must not call the agent.
	Priority func(casa.Commitment) int

	// Witness is told of each message that the agent sends or hears, and of what that has done to its record, if it
	// keeps one. It is called in order, and never at the same time as an action's code.
	Witness func(m acl.Message, added, ended []casa.Commitment)
}

// An Action is the code for one kind of commitment.
type Action struct {
	// Do does what is owed. An error is sent to the creditor as a failure. The context ends when the agent does. If Do
	// is nil, the agent only says what discharges the commitment.
	Do func(ctx context.Context, c casa.Commitment) (Answer, error)

	// After lists the actions that come first, among the commitments that one message has made. Whatever it says,
	// "propose-discharge" comes after "perform".
	After []string
}

// An Answer is what an agent tells its creditor.
type Answer struct {
	// Performative may be empty for the one that the policies have for the action: agree for a reply, inform or
	// propose-discharge for a performance, confirm for a reply to that.
	Performative string
	Content      string // if empty, that of the commitment
}

// The actions of the paper's policies that the package itself knows.
const (
	ack                   = "ack"
	perform               = "perform"
	proposeDischarge      = "propose-discharge"
	replyProposeDischarge = "reply-propose-discharge"
)

// completed returns the configuration with its defaults, or says what is wrong with it.
func (c Config) completed() (Config, error) {
	if c.Name == "" {
		return c, errors.New("live: the agent has no name")
	}
	c.Policies = cmp.Or(c.Policies, casa.FIPA())
	for name, action := range c.Actions {
		for _, each := range append([]string{name}, action.After...) {
			if !c.Policies.Actions().Has(each) {
				return c, fmt.Errorf("live: %s: the policies have no action %q, only %q", c.Name, each, c.Policies.Actions().Names())
			}
		}
	}
	actions := map[string]Action{ack: {}, proposeDischarge: {}, replyProposeDischarge: {}}
	maps.Copy(actions, c.Actions)
	proposal := actions[proposeDischarge]
	proposal.After = append(slices.Clip(proposal.After), perform)
	actions[proposeDischarge], c.Actions = proposal, actions
	for name := range actions {
		if c.dependsOn(name, name, map[string]bool{}) {
			return c, fmt.Errorf("live: %s: the action %q comes after itself", c.Name, name)
		}
	}
	return c, nil
}

func (c *Config) dependsOn(action, other string, seen map[string]bool) bool {
	seen[action] = true
	return slices.ContainsFunc(c.Actions[action].After, func(earlier string) bool {
		return earlier == other || !seen[earlier] && c.dependsOn(earlier, other, seen)
	})
}

// Dial starts an agent in the area at a TCP address. The context bounds only the connecting.
func Dial(ctx context.Context, address string, config Config) (*Agent, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return start(ctx, conn, config)
}

// An Area is one within the process, with a coordinator, domains and an observer, and with no socket.
type Area struct{ area *area.Area }

// NewArea starts an area with some cooperation domains. Nil policies mean [casa.FIPA]. It must be closed.
func NewArea(policies *casa.Policies, domains ...string) (*Area, error) {
	a, err := area.New(area.Config{Policies: cmp.Or(policies, casa.FIPA()), Domains: domains})
	if err != nil {
		return nil, fmt.Errorf("live: %w", err)
	}
	return &Area{a}, nil
}

// Start starts an agent in the area. The context bounds only the starting.
func (a *Area) Start(ctx context.Context, config Config) (*Agent, error) {
	near, far := net.Pipe()
	a.area.Attach(far)
	return start(ctx, near, config)
}

// Record returns the commitments that the area's observer holds to be open or standing, the oldest first.
func (a *Area) Record() []casa.Commitment { return a.area.Record() }

// Close disconnects the agents.
func (a *Area) Close() error { return a.area.Close() }

// Package cutoff finds how many agents of a role decide a property for every number of them. The argument is in
// docs/any-agents.md.
package cutoff

import (
	"fmt"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// Cutoff is a number of agents with which a run shows a property, if one does with any number.
type Cutoff struct {
	Agents   int    // 0 if there is an obstacle
	Obstacle string // the part of the job that is in the way
}

// analysis is a job with the index of its role of any number of agents.
type analysis struct {
	*rule.Program
	role int
}

func (a analysis) roleName() string { return a.Job.Roles[a.role].Name }

// Of gives the cutoff of a property, in a job that has a role of any number of agents.
func Of(j *job.Job, p *job.Property) Cutoff {
	program := rule.Lower(j)
	a := analysis{program, program.Role(j.AnyRole())}
	if obstacle := a.crossesRows(); obstacle != "" {
		return Cutoff{Obstacle: obstacle}
	}
	n := a.ofProperty(p)
	for _, r := range a.Rules {
		more, obstacle := a.ofRule(r, p)
		if obstacle != "" {
			return Cutoff{Obstacle: obstacle}
		}
		n = n.plus(more)
	}
	if n == endless {
		return Cutoff{Obstacle: fmt.Sprintf("property %s can depend on ever more agents of role %s", p.Name, a.roleName())}
	}
	return Cutoff{Agents: max(1, int(n))}
}

// ofRule counts the witnesses that keep a rule's guard true each time that it fires. It fails for a rule that would
// keep a run from being a run, or from showing the property, once agents are removed.
func (a analysis) ofRule(r *rule.Rule, p *job.Property) (n amount, obstacle string) {
	if r.Times == 0 {
		return 0, ""
	}
	w := witnesses{analysis: a, move: r.Move}
	each := w.keep(r.When, true)
	n = each.times(a.firings(r))
	if n == endless || each > 0 && r.Urgency == job.Timely {
		return 0, fmt.Sprintf("the guard of move %s can turn false when an agent of role %s is removed", r.Name, a.roleName())
	}
	harm := harmOfEnabling(r, p)
	switch {
	case harm == "":
	case w.keep(r.When, false) > 0:
		obstacle = fmt.Sprintf("the guard of move %s can turn true when an agent of role %s is removed, and then %s", r.Name, a.roleName(), harm)
	case a.hangsOnOthers(r):
		obstacle = fmt.Sprintf("move %s can become possible when an agent of role %s is removed, and then %s", r.Name, a.roleName(), harm)
	}
	return n, obstacle
}

// firings is the most times that a rule can fire in a run.
func (a analysis) firings(r *rule.Rule) amount {
	if r.Times == job.Unlimited || a.parties(r) > 0 {
		return endless
	}
	n := amount(r.Times).times(amount(r.By.Count))
	if r.To != nil {
		n = n.times(amount(r.To.Count))
	}
	return n
}

// harmOfEnabling says what can go wrong if a rule is enabled where it was not, or is "" if nothing can.
func harmOfEnabling(r *rule.Rule, p *job.Property) string {
	if r.Trigger == rule.Arrival && p.Kind == job.Handled {
		return "handle a message that was not handled"
	}
	switch r.Urgency {
	case job.Timely, job.Immediate:
		return "hold up time"
	case job.Eventual:
		if r.Trigger != rule.Free {
			return "have to run as a handler"
		}
		if p.Kind == job.Finally || p.Kind == job.Whenever {
			return "keep a run from ending"
		}
	case job.Optional:
	}
	return ""
}

func (a analysis) ofProperty(p *job.Property) amount {
	w := witnesses{analysis: a}
	switch p.Kind {
	case job.Never, job.Possible:
		return w.keep(p.Body, true)
	case job.Always:
		return w.keep(p.Body, false)
	case job.Finally:
		w.final = true
		return w.keep(p.Body, false)
	case job.Whenever:
		// The response must stay false at every later moment, and each could have witnesses of its own.
		n := w.keep(p.Body, true).plus(w.keep(p.Eventually, false).times(endless))
		for _, b := range p.For {
			n = n.plus(a.among(b.Role))
		}
		return n
	case job.SharedState, job.SameCommitments, job.Consent, job.SoundReplies, job.Aligned:
		return 1 // a commitment is between two roles
	case job.Handled:
		return a.inOnePair()
	case job.Assertions, job.InRange:
		return a.ofStatements(p.Kind == job.Assertions)
	}
	return endless
}

// ofStatements counts the witnesses of a false assert, or else of an overflow.
func (a analysis) ofStatements(asserts bool) (most amount) {
	for _, r := range a.Rules {
		for _, s := range r.Effects {
			for i, action := range s.Actions() {
				assert, isAssert := action.(*expr.Assert)
				if isAssert != asserts {
					continue
				}
				n, w := a.parties(r), witnesses{analysis: a, move: r.Move}
				if a.spreads(s, action) {
					n++
				}
				if isAssert {
					n = n.plus(w.keep(assert.X, false))
				}
				if s.If != nil {
					n = n.plus(w.keep(s.If, i == 0))
				}
				most = max(most, n)
			}
		}
	}
	return most
}

// among counts how many of some roles are the one of any number.
func (a analysis) among(roles ...int) (n amount) {
	for _, role := range roles {
		if role == a.role {
			n++
		}
	}
	return n
}

// parties counts the agents of the role among a rule's mover and peer.
func (a analysis) parties(r *rule.Rule) amount { return a.among(r.Role, r.Peer) }

// inOnePair is the most agents of the role that a pair has.
func (a analysis) inOnePair() (most amount) {
	for _, link := range a.Links {
		most = max(most, a.among(link[:]...))
	}
	return most
}

// Package cutoff finds how many agents of a role decide a property for every number of them. The argument is in
// docs/any-agents.md.
package cutoff

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
)

// Cutoff is a number of agents with which a run shows a property, if one does with any number.
type Cutoff struct {
	Agents   int    // 0 if there is an obstacle
	Obstacle string // the guard or property that is in the way
}

// Of gives the cutoff of a property, in a job that has a role of any number of agents.
func Of(j *job.Job, p *job.Property) Cutoff {
	if obstacle := uncovered(j, p); obstacle != "" {
		return Cutoff{Obstacle: obstacle}
	}
	w := witnesses{job: j, role: slices.Index(j.Roles, j.AnyRole())}
	if obstacle := w.inGuards(p); obstacle != "" {
		return Cutoff{Obstacle: obstacle}
	}
	n := w.ofProperty(p)
	if n == endless {
		return Cutoff{Obstacle: fmt.Sprintf("property %s can depend on ever more agents of role %s", p.Name, j.AnyRole().Name)}
	}
	return Cutoff{Agents: max(1, int(n))}
}

// inGuards looks for a guard that keeps a run from being a run, or its end from being final, once agents are removed.
func (w witnesses) inGuards(p *job.Property) string {
	ends := p.Kind == job.Finally || p.Kind == job.Whenever
	for _, m := range w.job.Moves {
		const turns = "the guard of %smove %s can turn %v when an agent of role %s is removed"
		role := w.job.AnyRole().Name
		switch {
		case w.keep(m.When, true) > 0:
			return fmt.Sprintf(turns, "", m.Name, false, role)
		case w.keep(m.When, false) == 0:
		case m.Urgency >= job.Timely:
			return fmt.Sprintf(turns+", and then hold up time", "the "+m.Urgency.String()+" ", m.Name, true, role)
		case m.Urgency == job.Eventual && ends:
			return fmt.Sprintf(turns+", and then keep a run from ending", "", m.Name, true, role)
		}
	}
	return ""
}

func (w witnesses) ofProperty(p *job.Property) amount {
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
			if b.Role == w.role {
				n = n.plus(1)
			}
		}
		return n
	}
	return 1 // a built-in property is violated by one pair
}

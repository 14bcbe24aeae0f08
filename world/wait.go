package world

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// Wait is a `whenever` that was triggered, and whose `eventually` has not come true since.
type Wait struct {
	Binding []model.AgentID // for each name in the property's `for`, its agent, or its value as text
	Since   int             // the step after which it was triggered
	Values  []int           // the same binding, as a [Frame] takes it
	Ticks   model.Tick      // that have passed since

	start model.Tick
}

// Waiting lists the bindings for which a `whenever` property is still to be met.
func (s *State) Waiting(p *job.Property) []Wait {
	waits := slices.Clone(s.waiting[p])
	for i := range waits {
		waits[i].Ticks = s.tick - waits[i].start
	}
	return waits
}

// updateWaits brings the waits up to date with a new state.
func (s *State) updateWaits() {
	before := s.waiting
	s.waiting = nil
	for _, p := range s.Job().Properties {
		if p.Kind != job.Whenever {
			continue
		}
		waits := s.stillWaiting(p, before[p])
		if len(waits) == 0 {
			continue
		}
		if s.waiting == nil {
			s.waiting = map[*job.Property][]Wait{}
		}
		s.waiting[p] = waits
	}
}

// stillWaiting takes and gives waits in the order of their bindings.
func (s *State) stillWaiting(p *job.Property, earlier []Wait) []Wait {
	ranges := make([]*job.Domain, len(p.For))
	for i, name := range p.For {
		ranges[i] = s.cast.rangeOf(name)
	}
	var waits []Wait
	for values := range expr.Combinations(ranges) {
		f := Frame{Bound: values}
		if len(earlier) > 0 && slices.Equal(earlier[0].Values, values) {
			if s.Eval(p.Eventually, f) == 0 {
				waits = append(waits, earlier[0])
			}
			earlier = earlier[1:]
		} else if s.Eval(p.Body, f) != 0 && s.Eval(p.Eventually, f) == 0 {
			wait := Wait{Since: s.Len(), Values: slices.Clone(values), start: s.tick}
			for i, value := range values {
				wait.Binding = append(wait.Binding, model.AgentID(ranges[i].Format(value)))
			}
			waits = append(waits, wait)
		}
	}
	return waits
}

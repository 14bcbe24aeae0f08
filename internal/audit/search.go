package audit

import "context"

// space is a tree of cases, in which each case is one step longer than its parent.
type space[C any] struct {
	root  C
	depth int
	next  func(C) []C
	show  func(c C, fault string) *Counterexample
}

// search tries the cases level by level, so the first that has a fault is a smallest one. The fault of a case says
// what is wrong with its last step, and is empty if nothing is.
func (s space[C]) search(ctx context.Context, fault func(C) string) (Evidence, error) {
	var evidence Evidence
	level := []C{s.root}
	for range s.depth {
		var longer []C
		for _, parent := range level {
			if err := ctx.Err(); err != nil {
				return evidence, err
			}
			cases := s.next(parent)
			for _, c := range cases {
				evidence.Cases++
				if wrong := fault(c); wrong != "" {
					evidence.Counterexample = s.show(c, wrong)
					return evidence, nil
				}
			}
			longer = append(longer, cases...)
		}
		level = longer
	}
	return evidence, nil
}

// allOf holds if each of the checks does.
func allOf(checks ...Check) Check {
	return func(ctx context.Context) (Evidence, error) {
		var total Evidence
		for _, check := range checks {
			evidence, err := check(ctx)
			if err != nil || evidence.Counterexample != nil || evidence.Cases == 0 {
				return evidence, err
			}
			total.Cases += evidence.Cases
		}
		return total, nil
	}
}

package follow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/model"
)

// Set is some fits. It is closed if it has all that hidden steps lead to. Treat it as read-only.
type Set []*Fit

// Keep gives the fits for which the test is true.
func (s Set) Keep(test func(*Fit) bool) (kept Set) {
	for _, fit := range s {
		if test(fit) {
			kept = append(kept, fit)
		}
	}
	return kept
}

// Certain gives the marks that every fit has.
func (s Set) Certain() []int {
	if len(s) == 0 {
		return nil
	}
	marks := slices.Clone(s[0].Marks)
	for _, fit := range s[1:] {
		marks = slices.DeleteFunc(marks, func(mark int) bool { return !slices.Contains(fit.Marks, mark) })
	}
	return marks
}

// Key is equal for two sets whose fits nothing later can tell apart.
func (f *Follower) Key(s Set) string {
	keys := make([]string, len(s))
	for i, fit := range s {
		if f.rules.Share {
			keys[i] = strconv.Itoa(fit.id)
		} else {
			keys[i] = f.key(fit)
		}
	}
	slices.Sort(keys)
	return strings.Join(keys, " ")
}

// Final reports whether a run may end in the fit.
func (f *Fit) Final() bool { return f.State.Final() }

// Overflowed reports whether the fit is a dead end, because a value did not fit its domain.
func (f *Fit) Overflowed() bool { return f.State.Event().Overflow != nil }

// Owes reports whether an output of the agent's has yet to be seen.
func (f *Fit) Owes(agent model.AgentID) bool {
	return slices.ContainsFunc(f.Unseen, func(o Output) bool { return o.From == agent })
}

package follow

import (
	"context"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// Expected is an output that could come next.
type Expected struct {
	Output
	Optional bool // only an optional move makes it
}

// Expect lists the outputs that could come next after a closed set, each once. Its error is that of the context.
func (f *Follower) Expect(ctx context.Context, closed Set) (all []Expected, _ error) {
	index := map[string]int{}
	add := func(outputs []Output, optional bool) {
		for i, o := range outputs {
			if firstTo(outputs, o) != i {
				continue
			}
			k, known := index[o.String()]
			if !known {
				k, all = len(all), append(all, Expected{o, true})
				index[o.String()] = k
			}
			all[k].Optional = all[k].Optional && optional
		}
	}
	for _, fit := range closed {
		add(fit.Unseen, false)
		for after, outputs := range f.freeSteps(ctx, fit, func(opening world.Step) bool { return !fit.Owes(opening.Agent) }) {
			m := after.Event().Move
			add(outputs, m != nil && m.Urgency == job.Optional)
		}
	}
	return all, ctx.Err()
}

// Alternatives writes "a, b or c", and cuts a long list short.
func Alternatives(items []string) string {
	const most = 6
	if len(items) > most {
		items = append(items[:most-1:most-1], english.Counted(len(items)-most+1, "other"))
	}
	return english.Or(items)
}

package monitor

import (
	"context"
	"fmt"

	"github.com/sccheck/sccheck/job"
)

// mostWhatIfStates is the limit on states when the question is only which bound would have allowed a deviation.
const mostWhatIfStates = 10_000

// bound gives a setting under which a run would explain a conversation up to its deviation, or "".
func (m *Monitor) bound(ctx context.Context, c *conversation) string {
	counts := c.at.counts
	for _, setting := range m.looserBounds {
		in := m.instance(counts, setting)
		if in.err != nil {
			continue
		}
		if _, at, done, err := m.walk(ctx, in, c, c.entries[:c.done]); err == nil && len(at.fits) > 0 && done == int(c.done) {
			return setting
		}
	}
	return ""
}

// looserBounds lists settings that each loosen one of a job's bounds by a little.
func looserBounds(j *job.Job) (settings []string) {
	for _, m := range j.Moves {
		if m.Times != job.Unlimited {
			settings = append(settings, fmt.Sprintf("moves.%s.times=%d", m.Name, m.Times+1))
		}
	}
	if n := j.Network; n.Order != job.Sync {
		settings = append(settings, fmt.Sprint("network.lose=", n.Lose+1), fmt.Sprint("network.duplicate=", n.Duplicate+1))
		if n.Delay != job.Unlimited {
			settings = append(settings, fmt.Sprint("network.delay=", n.Delay+1), "network.delay=unbounded")
		}
	}
	for _, r := range j.Roles {
		if r.Crash != nil {
			settings = append(settings, fmt.Sprintf("crashes.%s.times=%d", r.Name, r.Crash.Times+1))
		}
		if r.Crash != nil && r.Crash.Down != job.Unlimited {
			settings = append(settings, fmt.Sprintf("crashes.%s.down=unbounded", r.Name))
		}
	}
	if j.Network.Order == job.FIFO {
		settings = append(settings, "network.order=unordered")
	}
	return settings
}

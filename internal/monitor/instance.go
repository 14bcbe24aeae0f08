package monitor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// instance is the job with certain numbers of agents, and what has been learned of its conversations. They repeat, so
// each set of states is kept as a node that remembers where each message leads from it.
type instance struct {
	job      *job.Job
	err      error // why the job cannot have these numbers of agents; the rest is then unset
	unjudged error // why it cannot have them and all its properties too; those that it cannot are left out
	counts   []int
	follower *follow.Follower
	root     *node
	nodes    map[string]*node // nil if each conversation is followed apart, so that its states have its own history
}

// judged reports whether a log can show a violation of the property.
func judged(p *job.Property) bool {
	return p.Kind.BuiltIn() || p.Kind == job.Always || p.Kind == job.Never
}

// instance gives the job with these numbers of agents, and with a further setting if that is not empty.
func (m *Monitor) instance(counts []int, setting string) *instance {
	key := append(appendNumbers(m.scratch.key[:0], counts...), setting...)
	m.scratch.key = key
	if known := m.instances[string(key)]; known != nil {
		return known
	}
	in := &instance{counts: slices.Clone(counts)}
	m.instances[string(key)] = in
	settings := []string{"expect=null"}
	if setting != "" {
		settings = append(settings, setting)
	}
	for i, role := range m.job.Roles {
		if role.Count != counts[i] {
			settings = append(settings, fmt.Sprintf("roles.%s=%d", role.Name, counts[i]))
		}
	}
	in.job, in.err = m.edited(settings, judged)
	if in.err != nil {
		in.unjudged = in.err
		in.job, in.err = m.edited(settings, func(p *job.Property) bool { return judged(p) && m.canRead(p, settings) })
	}
	if in.err != nil {
		return in
	}
	limit := m.limit(in.job)
	if setting != "" {
		limit = min(limit, mostWhatIfStates)
	}
	in.nodes = map[string]*node{}
	in.err = in.start(limit)
	return in
}

// canRead reports whether a property is valid under some settings.
func (m *Monitor) canRead(p *job.Property, settings []string) bool {
	_, err := m.edited(settings, func(q *job.Property) bool { return q == p })
	return err == nil
}

// edited gives the job with some settings, and only some of its own properties. The others would add states for nothing.
func (m *Monitor) edited(settings []string, keep func(*job.Property) bool) (*job.Job, error) {
	filler := "true_" // a job must have some property
	for m.job.Property(filler) != nil {
		filler += "_"
	}
	settings = append(slices.Clone(settings), "properties."+filler+"={possible: true}")
	for _, p := range m.job.Properties {
		if !p.Kind.BuiltIn() && !keep(p) {
			settings = append(settings, "properties."+p.Name+"=null")
		}
	}
	j, err := m.file.Job("", settings...)
	if e, ok := errors.AsType[*job.Error](err); ok { // its position is in a text that the user never saw
		return nil, errors.New(e.Message)
	}
	return j, err
}

// tooLarge reports whether an instance fails for its size, and not because of what the job means.
func (in *instance) tooLarge() bool { return strings.Contains(in.err.Error(), " the limit of ") }

func (in *instance) start(limit int) error {
	initial, err := world.Start(in.job)
	if err != nil {
		return err
	}
	in.follower = follow.New(initial, follow.Rules{
		Free: func(world.Step) bool { return true }, Outputs: messagesOf, Marks: violations, Limit: limit, Share: in.nodes != nil,
	})
	in.plantRoot()
	return nil
}

func (in *instance) plantRoot() {
	in.root = &node{instance: in, fits: in.follower.Start(), isRoot: true}
}

// apart gives an instance of the same job for one conversation.
func (in *instance) apart(limit int) *instance {
	own := &instance{job: in.job, counts: in.counts, unjudged: in.unjudged}
	own.err = own.start(limit)
	return own
}

// messagesOf gives what a log has of a step. Deeds, asks and tells are hidden.
func messagesOf(after *world.State) []follow.Output {
	return slices.DeleteFunc(follow.OutputsOf(after), func(o follow.Output) bool { return o.Kind != follow.Message })
}

func violations(s *world.State) (indexes []int) {
	for i, p := range s.Job().Properties {
		if judged(p) && s.Shows(p) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// makeRoom forgets what has been learned, if that has come to take much memory. All conversations but one will then be
// followed again from their start.
func (m *Monitor) makeRoom(spared *conversation) {
	const mostLoad = 3 // times the states that a set may have
	load := 0.0
	for _, in := range m.instances {
		if in.err == nil {
			load += float64(in.follower.Shared()) / float64(m.limit(in.job))
		}
	}
	if load <= mostLoad {
		return
	}
	for _, in := range m.instances {
		if in.err == nil {
			in.follower.Forget()
			in.nodes = map[string]*node{}
			in.plantRoot()
		}
	}
	for _, c := range m.order {
		if c != spared {
			c.at = nil
		}
	}
}

// limit is the most states that may explain a conversation. Unless the user has said, it is lower where each is large.
func (m *Monitor) limit(j *job.Job) int {
	if m.MaxStates > 0 {
		return m.MaxStates
	}
	agents := 0
	for _, role := range j.Roles {
		agents += role.Count
	}
	return min(DefaultMaxStates, max(1, 4*DefaultMaxStates/agents/1000)*1000)
}

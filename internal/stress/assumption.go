package stress

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// Assumption is one way to make a job's surroundings harsher.
type Assumption struct {
	Words string // a noun phrase, such as "a crash of server that forgets seen"
	Stem  string // the start of the words, if others share it and can be named with it, such as "one more use of "

	worsen func(*conditions)
	milder string // the words of an assumption that this one goes beyond, if there is one
}

// assumptions lists all that could bear on a job.
func assumptions(j *job.Job) []Assumption {
	all := networkAssumptions(j.Network)
	for _, r := range j.Roles {
		if ReadsClock(j, r) {
			all = append(all, clockAssumptions(r)...)
		}
	}
	for _, r := range j.Roles {
		all = append(all, crashAssumptions(j, r)...)
	}
	for i, r := range j.Roles {
		if r.Count != job.AnyCount {
			all = append(all, grouped("one more ", r.Name, func(c *conditions) { c.agents[i]++ }))
		}
	}
	for i, m := range j.Moves {
		if m.Times > 0 { // a move with no uses was turned off on purpose
			all = append(all, grouped("one more use of ", m.Name, func(c *conditions) { c.times[i]++ }))
		}
	}
	return all
}

func grouped(stem, subject string, worsen func(*conditions)) Assumption {
	return Assumption{Words: stem + subject, Stem: stem, worsen: worsen}
}

func networkAssumptions(n job.Network) []Assumption {
	var all []Assumption
	add := func(words, milder string, worsen func(*job.Network)) {
		all = append(all, Assumption{Words: words, milder: milder, worsen: func(c *conditions) {
			c.leaveSync()
			worsen(&c.network)
		}})
	}
	delay := n.Delay
	if n.Order == job.Sync {
		delay = 0
		add("messages that cross", "", func(*job.Network) {})
	}
	if n.Order != job.Unordered {
		add("reordering", "", func(n *job.Network) { n.Order = job.Unordered })
	}
	if delay != job.Unlimited {
		longer := "a delay of " + english.Counted(int(delay+1), "tick")
		add(longer, "", func(n *job.Network) {
			if n.Delay != job.Unlimited {
				n.Delay = delay + 1
			}
		})
		add("an unbounded delay", longer, func(n *job.Network) { n.Delay = job.Unlimited })
	}
	add(oneMore(n.Lose, "loss"), "", func(n *job.Network) { n.Lose++ })
	add(oneMore(n.Duplicate, "duplicate"), "", func(n *job.Network) { n.Duplicate++ })
	return all
}

func oneMore(had int, noun string) string {
	if had == 0 {
		return "a " + noun
	}
	return "one more " + noun
}

// ReadsClock reports whether a role judges or sets a window. Ages and deadlines count ticks, which no skew changes.
func ReadsClock(j *job.Job, r *job.Role) bool {
	timed := func(t job.Token) bool { return t.Proposal != nil && t.Proposal.Until != job.Unlimited }
	return slices.ContainsFunc(j.Messages, func(m *job.Message) bool {
		return (m.From == r || m.To == r) && slices.ContainsFunc(m.Say, timed)
	})
}

func clockAssumptions(r *job.Role) []Assumption {
	skew := func(way string, ticks model.Tick) Assumption {
		return grouped(r.Name+"'s clock a tick ", way, func(c *conditions) { c.clocks[r] = r.Clock + ticks })
	}
	return []Assumption{skew("ahead", 1), skew("behind", -1)}
}

func crashAssumptions(j *job.Job, r *job.Role) []Assumption {
	plain := Assumption{Words: "a crash of " + r.Name, worsen: func(c *conditions) { c.crashOf(r) }}
	milder, had := plain.Words, crashOf(r)
	forgetting, long, final := "a crash of %s that forgets ", "a long crash of %s", "a crash of %s for ever"
	if r.Crash != nil { // these change the crash that the job has, and add none
		milder = ""
		forgetting, long, final = "a crash of %s that also forgets ", "a longer crash of %s", "no restart of %s"
		plain = Assumption{Words: "one more crash of " + r.Name, worsen: func(c *conditions) { c.crashOf(r).times++ }}
	}
	all := []Assumption{plain}
	for _, name := range memories(j, r) {
		if !slices.Contains(had.forgets, name) {
			a := grouped(fmt.Sprintf(forgetting, r.Name), name, func(c *conditions) {
				c.crashOf(r).forgets = append(c.crashOf(r).forgets, name)
			})
			a.milder = milder
			all = append(all, a)
		}
	}
	downFor := func(words, down string) {
		if had.down != down && had.down != forever {
			all = append(all, Assumption{
				Words: fmt.Sprintf(words, r.Name), milder: milder,
				worsen: func(c *conditions) { c.crashOf(r).down = down },
			})
		}
	}
	downFor(long, ticks(job.Unlimited))
	downFor(final, forever)
	return all
}

// memories names all that an agent of the role could forget.
func memories(j *job.Job, r *job.Role) []string {
	var names []string
	for _, v := range j.Variables {
		if v.Role == r {
			names = append(names, v.Name)
		}
	}
	for _, c := range j.Commitments {
		if (c.Debtor == r || c.Creditor == r) && !slices.Contains(names, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

package jobgen

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
)

type role struct {
	name     string
	count    int // or job.AnyCount
	crashes  bool
	restarts bool
}

// job draws the outline of a job first, and then the expressions and statements, which can name any part of it.
func (d *drawer) job() string {
	d.uses = features{
		variables: d.stateful(80), handlers: d.stateful(75), crashes: d.stateful(30), definitions: d.stateful(35),
		agentValues: d.stateful(25), peers: d.stateful(20), order: d.stateful(35), overflows: d.stateful(35),
	}
	text := "roles: " + d.cast() + "\n"
	if d.State {
		d.addDomains()
		d.addVariables()
	}
	d.addCommitments()
	for range 2 + d.below(d.Moves) {
		d.addMove()
	}
	text += section("vars", d.variableEntries()) + section("commitments", d.commitmentEntries())
	text += section("messages", d.messageEntries()) + section("moves", d.moveEntries()) + section("crashes", d.crashEntries())
	text += "replies: " + d.replies() + "\n"
	network, variants := d.network(), ""
	if d.stateful(6) {
		variants = section("variants", []string{"wired: {network: " + network + "}", "drawn: {from: wired, properties.p0: " + d.property() + "}"})
		network = "{order: fifo}"
	}
	text += "network: " + network + "\n"
	if d.chance(20) {
		text += fmt.Sprintf("clocks: {%s: %d}\n", pick(d, d.roles...).name, pick(d, 1, -1, 1, -1, 2))
	}
	if d.chance(60) { // the machine forgets what no property reads
		text += "check: " + list(d.checks()) + "\n"
	}
	var properties []string
	for i := range 1 + d.below(3) {
		properties = append(properties, fmt.Sprintf("p%d: %s", i+1, d.property()))
	}
	return "sccheck: 1\n" + section("define", d.definitions) + text + section("properties", properties) + variants
}

func (d *drawer) cast() string {
	for _, name := range []string{"a", "b", "c"}[:pick(d, 2, 2, 2, 2, 3)] {
		d.roles = append(d.roles, &role{name: name, count: 1})
	}
	if d.uses.peers && d.Extra > 0 && d.chance(30) {
		d.roles = []*role{{name: "a", count: 2}}
	}
	for i := range d.Extra {
		if (d.Crowd || (d.uses.peers || d.uses.agentValues) && len(d.roles) > 1) && i == 0 || d.chance(35) {
			pick(d, d.roles...).count++
		}
	}
	if d.Any {
		pick(d, d.roles...).count = job.AnyCount
	}
	if d.uses.crashes {
		for range pick(d, 1, 1, 1, 2) {
			r := pick(d, d.roles...)
			r.crashes, r.restarts = true, !d.chance(20)
		}
	}
	var entries []string
	for _, r := range d.roles {
		if r.count == job.AnyCount {
			entries = append(entries, r.name+": any")
		} else {
			entries = append(entries, r.name+": "+d.numeral(r.count))
		}
	}
	return mapping(entries)
}

func (d *drawer) other(r *role) *role {
	return pick(d, those(d.roles, func(o *role) bool { return o != r })...)
}

func (d *drawer) crashEntries() (entries []string) {
	for _, r := range those(d.roles, func(r *role) bool { return r.crashes }) {
		var forgets []string
		for _, v := range d.variables {
			if v.role == r && d.chance(55) {
				forgets = append(forgets, v.name)
			}
		}
		for _, c := range d.commitments {
			if slices.Contains(c.parties[:], r) && d.chance(50) {
				forgets = append(forgets, c.name)
			}
		}
		keys := []string{"forgets: " + list(forgets)}
		if d.chance(20) {
			keys = append(keys, "times: "+d.numeral(pick(d, 1, 2, 2)))
		}
		if !r.restarts {
			keys = append(keys, "down: forever")
		} else if d.chance(60) {
			keys = append(keys, "down: "+d.ticks(0, 1, 1, 2, job.Unlimited))
		}
		entries = append(entries, r.name+": "+mapping(keys))
	}
	return entries
}

// ticks picks one of some bounds on time.
func (d *drawer) ticks(options ...int) string {
	n := pick(d, options...)
	if n == job.Unlimited {
		return "unbounded"
	}
	return d.numeral(n)
}

// reactive reports whether the job has a handler or crashes, which rule out `sync` and `dialogue`.
func (d *drawer) reactive() bool {
	return d.uses.crashes || slices.ContainsFunc(d.moves, (*move).isHandler)
}

func (d *drawer) replies() string {
	byRole := []string{"any", "oldest", "newest", "earliest-deadline"}
	match := pick(d, append(byRole, "id", "id", "dialogue", "dialogue")...)
	if match == "dialogue" && d.reactive() {
		match = "any"
	}
	if len(d.roles) > 1 && d.chance(15) {
		match = mapping([]string{d.roles[0].name + ": " + pick(d, byRole...), d.roles[1].name + ": " + pick(d, byRole...)})
	}
	admit := pick(d, "recorded", "recorded", "sound", "literal")
	if d.stateful(5) {
		admit = "retractable"
	}
	return mapping([]string{"match: " + match, "admit: " + admit, "timed: " + pick(d, "received", "sent")})
}

func (d *drawer) network() string {
	order := pick(d, "sync", "fifo", "unordered")
	entries := []string{"order: " + order}
	switch {
	case order == "sync" && d.reactive():
		entries = nil // fifo, by default
	case order == "sync":
		return mapping(entries)
	}
	entries = append(entries,
		"delay: "+d.ticks(0, 0, 1, 1, 2, job.Unlimited),
		"lose: "+d.mishaps(),
		"duplicate: "+d.mishaps())
	if d.stateful(30) {
		entries = append(entries, "reliable: ["+pick(d, d.messages...).name+"]")
	}
	return mapping(entries)
}

func (d *drawer) mishaps() string {
	if d.stateful(50) { // with handlers, each one multiplies the states
		return "0"
	}
	return d.numeral(pick(d, 0, 0, 0, 0, 0, 1, 1, 2))
}

func (d *drawer) checks() []string {
	var builtIn []string
	if len(d.commitments) > 0 {
		builtIn = []string{"shared_state", "same_commitments", "consent", "sound_replies"}
	}
	builtIn = those(builtIn, func(string) bool { return !d.chance(60) })
	if len(d.commitments) > 0 && d.stateful(60) {
		builtIn = append(builtIn, "aligned")
	}
	if slices.ContainsFunc(d.moves, func(m *move) bool { return m.on != nil }) && d.chance(70) {
		builtIn = append(builtIn, "handled")
	}
	if d.asserts && d.chance(20) {
		builtIn = append(builtIn, "assertions")
	}
	if d.statements && d.chance(10) {
		builtIn = append(builtIn, "in_range")
	}
	return builtIn
}

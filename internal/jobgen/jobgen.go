// Package jobgen draws valid jobs, over every key, operator and query of the format, for property tests.
package jobgen

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/job"
)

// Shape bounds the jobs that are drawn.
type Shape struct {
	Moves  int  // the most moves beside the first, which proposes
	Window int  // the latest end of a window
	Extra  int  // the most agents beyond one for each role
	Crowd  bool // some role has several agents
	Any    bool // one role has any number of agents
	Local  bool // a guard reads only its own pair
}

// Jobs draws jobs of a shape, and logs the text of each.
func Jobs(shape Shape) *rapid.Generator[*job.Job] {
	return rapid.Custom(func(t *rapid.T) *job.Job {
		text := (&drawer{t: t, Shape: shape}).job()
		t.Log("\n" + text)
		file, err := job.Parse("drawn.yaml", []byte(text))
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		j, err := file.Job("")
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		return j
	})
}

// drawer holds the parts of a job that have been drawn so far.
type drawer struct {
	Shape
	t           *rapid.T
	roles       []*role
	commitments []*commitment
	moves       []*move
	proposed    []proposal
	names       int // of bound agents
}

type role struct {
	name  string
	count int // or job.AnyCount
}

type commitment struct {
	name    string
	parties [2]*role
}

// below draws evenly from [0, n), and shrinks toward 0. Rapid's own ranges favour small numbers too much.
func (d *drawer) below(n int) int {
	v := 0
	for _, bit := range rapid.SliceOfN(rapid.Bool(), 7, 7).Draw(d.t, "bits") {
		if v *= 2; bit {
			v++
		}
	}
	return v * n >> 7
}

// chance shrinks toward false.
func (d *drawer) chance(percent int) bool { return d.below(100) >= 100-percent }

func pick[T any](d *drawer, options ...T) T { return options[d.below(len(options))] }

func (d *drawer) job() string {
	lines := []string{"sccheck: 1", "roles: " + d.cast(), "commitments:"}
	for i := range pick(d, 1, 1, 2) {
		debtor := pick(d, d.roles...)
		c := &commitment{fmt.Sprint("c", i+1), [2]*role{debtor, d.other(debtor)}}
		d.commitments = append(d.commitments, c)
		lines = append(lines, fmt.Sprintf("  %s: {debtor: %s, creditor: %s}", c.name, c.parties[0].name, c.parties[1].name))
	}
	for range 2 + d.below(d.Moves) {
		d.addMove()
	}
	lines = append(lines, "moves:")
	for _, m := range d.moves {
		lines = append(lines, fmt.Sprintf("  %s: %s", m.name, d.finish(m)))
	}
	lines = append(lines, "replies: "+d.replies(), "network: "+d.network())
	if d.chance(20) {
		lines = append(lines, fmt.Sprintf("clocks: {%s: %d}", pick(d, d.roles...).name, pick(d, 1, -1, 1, -1, 2)))
	}
	if d.chance(60) { // the machine forgets what no property reads
		builtIn := []string{"shared_state", "same_commitments", "consent", "sound_replies"}
		lines = append(lines, "check: "+list(slices.DeleteFunc(builtIn, func(string) bool { return d.chance(60) })))
	}
	lines = append(lines, "properties:")
	for i := range 1 + d.below(3) {
		lines = append(lines, fmt.Sprintf("  p%d: %s", i+1, d.property()))
	}
	return strings.Join(lines, "\n") + "\n"
}

func mapping(entries []string) string { return "{" + strings.Join(entries, ", ") + "}" }
func list(items []string) string      { return "[" + strings.Join(items, ", ") + "]" }

func (d *drawer) cast() string {
	for _, name := range []string{"a", "b", "c"}[:pick(d, 2, 2, 2, 2, 3)] {
		d.roles = append(d.roles, &role{name, 1})
	}
	for i := range d.Extra {
		if d.Crowd && i == 0 || d.chance(35) {
			pick(d, d.roles...).count++
		}
	}
	if d.Any {
		pick(d, d.roles...).count = job.AnyCount
	}
	var entries []string
	for _, r := range d.roles {
		if r.count == job.AnyCount {
			entries = append(entries, r.name+": any")
		} else {
			entries = append(entries, fmt.Sprintf("%s: %d", r.name, r.count))
		}
	}
	return mapping(entries)
}

func (d *drawer) other(r *role) *role {
	return pick(d, slices.DeleteFunc(slices.Clone(d.roles), func(o *role) bool { return o == r })...)
}

func (d *drawer) replies() string {
	byRole := []string{"any", "oldest", "newest", "earliest-deadline"}
	match := pick(d, append(byRole, "id", "id", "dialogue", "dialogue")...)
	if d.chance(15) {
		match = mapping([]string{d.roles[0].name + ": " + pick(d, byRole...), d.roles[1].name + ": " + pick(d, byRole...)})
	}
	return mapping([]string{
		"match: " + match, "admit: " + pick(d, "recorded", "recorded", "sound", "literal"), "timed: " + pick(d, "received", "sent"),
	})
}

func (d *drawer) network() string {
	order := pick(d, "sync", "fifo", "unordered")
	entries := []string{"order: " + order}
	if order != "sync" {
		entries = append(entries,
			"delay: "+pick(d, "0", "0", "1", "1", "2", "unbounded"),
			"lose: "+pick(d, "0", "0", "0", "0", "0", "1", "1", "2"),
			"duplicate: "+pick(d, "0", "0", "0", "0", "0", "1", "1", "2"))
	}
	return mapping(entries)
}

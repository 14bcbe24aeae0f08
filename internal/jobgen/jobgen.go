// Package jobgen draws valid jobs, over every key, operator and query of the format, for property tests.
package jobgen

import (
	"strings"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/job"
)

// Shape bounds the jobs that are drawn.
type Shape struct {
	Moves  int  // the most moves beside the first
	Window int  // the latest end of a window
	Extra  int  // the most agents beyond one for each role
	Crowd  bool // some role has several agents
	Any    bool // one role has any number of agents
	Local  bool // a guard reads only its own pair. With State, nearly every step keeps to the agents that take it
	State  bool // jobs also have variables, messages, handlers, definitions, keys, conditions and crashes
}

// Jobs draws jobs of a shape, and logs the text of each.
func Jobs(shape Shape) *rapid.Generator[*job.Job] { return JobsOf(Texts(shape)) }

// JobsOf reads drawn texts, and logs each.
func JobsOf(texts *rapid.Generator[string]) *rapid.Generator[*job.Job] {
	return rapid.Custom(func(t *rapid.T) *job.Job {
		text := texts.Draw(t, "text")
		t.Log("\n" + text)
		j, err := Read(text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		return j
	})
}

// Texts draws the texts of jobs, for [Read].
func Texts(shape Shape) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string { return (&drawer{t: t, Shape: shape}).job() })
}

// Read gives the job that a drawn text stands for: its variant `drawn`, if it has variants.
func Read(text string) (*job.Job, error) {
	file, err := job.Parse("drawn.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	if strings.Contains(text, "\nvariants:") {
		return file.Job("drawn")
	}
	return file.Job("")
}

// drawer holds the parts of a job that have been drawn so far.
type drawer struct {
	Shape
	uses        features
	t           *rapid.T
	roles       []*role
	domains     []*domain
	variables   []*variable
	commitments []*commitment
	moves       []*move
	messages    []*message
	proposed    []proposal
	definitions []string // entries of `define`
	names       int      // that have been bound or defined
	asserts     bool     // some statement is an assert
	statements  bool     // some move has `then`
}

// features are the parts of the format that one job draws on. A small job that had them all would use none in depth.
type features struct {
	variables, handlers, crashes, definitions bool
	agentValues                               bool // variables, fields and parameters hold agents
	peers                                     bool // messages pass within a role
	order                                     bool // agents are compared by their numbers
	overflows                                 bool // statements take no care to stay in range, which cuts runs short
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

// stateful is the chance of something that only a shape with State has.
func (d *drawer) stateful(percent int) bool { return d.State && d.chance(percent) }

// strays reports whether a step may reach beyond the agents that take it. A few do even in a Local job, since a job
// that only just lacks a cutoff is the best test of one.
func (d *drawer) strays() bool { return !d.Local || d.stateful(4) }

func pick[T any](d *drawer, options ...T) T { return options[d.below(len(options))] }

// recent picks with a bias toward the last.
func recent[T any](d *drawer, options []T) T {
	return options[max(d.below(len(options)), d.below(len(options)))]
}

func those[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func mapping(entries []string) string { return "{" + strings.Join(entries, ", ") + "}" }
func list(items []string) string      { return "[" + strings.Join(items, ", ") + "]" }

// oneOrList writes a value that may be a single item or a list.
func oneOrList(items []string) string {
	if len(items) == 1 {
		return items[0]
	}
	return list(items)
}

// applied writes a name with its arguments, if it has any.
func applied(name string, arguments []string) string {
	if len(arguments) == 0 {
		return name
	}
	return name + "(" + strings.Join(arguments, ", ") + ")"
}

// section writes a top-level mapping, unless it is empty.
func section(key string, entries []string) string {
	if len(entries) == 0 {
		return ""
	}
	return key + ":\n  " + strings.Join(entries, "\n  ") + "\n"
}

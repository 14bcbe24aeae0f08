package repair_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/internal/repair"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

var limits = props.Options{Workers: 1, MaxStates: 100_000}

// edited gives a job with further settings.
func edited(t testing.TB, j *job.Job) func(set ...string) (*job.Job, error) {
	document, err := j.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	file, err := job.Parse("job", document)
	if err != nil {
		t.Fatal(err)
	}
	return func(set ...string) (*job.Job, error) { return file.Job("", set...) }
}

func example(t testing.TB, name string, settings ...string) *job.Job {
	text, ok := examples.Source(name)
	if !ok {
		t.Fatalf("there is no example %s", name)
	}
	return known.Parse(t, string(text), settings...)
}

func find(t testing.TB, ctx context.Context, j *job.Job) *repair.Result {
	found, err := repair.Find(ctx, j, repair.Options{Read: edited(t, j), Check: props.Check, Limits: limits})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// findAndConfirm gives the settings of each repair of a kind, having checked that all repairs keep their promise.
func findAndConfirm(t testing.TB, j *job.Job, kind repair.Kind) (sets []string) {
	for _, r := range find(t, t.Context(), j).Repairs {
		var set []string
		for _, setting := range r.Settings {
			set = append(set, setting.String())
		}
		repaired, err := edited(t, j)(set...)
		if err != nil {
			t.Fatal(err)
		}
		if !allHold(t, repaired) {
			t.Errorf("%q is no repair", set)
		}
		if r.Kind == kind {
			sets = append(sets, strings.Join(set, "; "))
		}
	}
	return sets
}

func check(t testing.TB, j *job.Job) *props.Result {
	checked, err := props.Check(t.Context(), j, limits)
	if err != nil {
		t.Fatal(err)
	}
	return checked
}

func allHold(t testing.TB, j *job.Job) bool {
	return !slices.ContainsFunc(check(t, j).Outcomes, func(o props.Outcome) bool { return o.Verdict != job.Holds })
}

var repairsOfExamples = map[string]string{
	"contract-net":       "replies.timed=sent; moves.sign.when=age(award) == 0",
	"duplicate-delivery": "replies.match=id",
	"saga":               "commitments.booking.once=true",
	"htlc":               "define.long=6",
	"a2a-task":           "moves.learn.when=status.timestamp > latest",
}

func TestExamplesAreRepaired(t *testing.T) {
	for name, want := range repairsOfExamples {
		t.Run(name, func(t *testing.T) {
			if got := findAndConfirm(t, example(t, name), repair.Protocol); !slices.Contains(got, want) {
				t.Errorf("got %q, want %q among them", got, want)
			}
		})
	}
}

func TestAChangedNumberIsNotSaidAgainAsAConjunct(t *testing.T) {
	got := findAndConfirm(t, example(t, "htlc"), repair.Protocol)
	if slices.ContainsFunc(got, func(set string) bool { return strings.HasPrefix(set, "moves.refund_in.when=") }) {
		t.Errorf("got %q, though define.long does the same", got)
	}
}

func BenchmarkExamples(b *testing.B) {
	for name := range repairsOfExamples {
		b.Run(name, func(b *testing.B) {
			j := example(b, name)
			for b.Loop() {
				find(b, b.Context(), j)
			}
		})
	}
}

const counter = `
sccheck: 1
roles: {a: 1, b: 1}
define: {most: 1}
vars: {b: {n: 0..3}}
moves:
  ping:  {by: a, to: b}
  count: {by: b, on: ping, then: n = n + 1}
network: {duplicate: 1}
properties:
  once: {always: b.n <= most}
`

func TestAssumptionsAreListedApart(t *testing.T) {
	j := known.Parse(t, counter)
	if got := findAndConfirm(t, j, repair.Assumption); !slices.Contains(got, "network.duplicate=0") {
		t.Errorf("the assumptions are %q", got)
	}
	for _, set := range findAndConfirm(t, j, repair.Protocol) {
		if strings.Contains(set, "network") || strings.Contains(set, "define.most") {
			t.Errorf("%q is no repair of the protocol", set)
		}
	}
}

func TestHollowRepairsAreRefused(t *testing.T) {
	for name, settings := range map[string][]string{
		"the edited move could never happen": {"properties.once.always=b.n == 0"},
		"a possible would be lost":           {"properties.twice.possible=b.n == 2"},
		"a whenever would not be triggered":  {"properties.once={whenever: b.n == 2, eventually: false}"},
	} {
		if got := findAndConfirm(t, known.Parse(t, counter, settings...), repair.Protocol); got != nil {
			t.Errorf("%s, but got %q", name, got)
		}
	}
}

func TestAMoveThatCanNoLongerHappenIsNamed(t *testing.T) {
	j := known.Parse(t, counter, "moves.complain={by: b, when: n == 2}")
	repairs := find(t, t.Context(), j).Repairs
	if len(repairs) == 0 || !slices.Equal(repairs[0].Disabled, []string{"complain"}) {
		t.Errorf("got %+v", repairs)
	}
}

func TestNothingToRepair(t *testing.T) {
	found := find(t, t.Context(), known.Parse(t, counter, "network.duplicate=0"))
	if found.Violated != nil || found.Repairs != nil || found.Stopped != nil {
		t.Errorf("got %+v", found)
	}
}

func TestAStoppedSearchKeepsWhatItFound(t *testing.T) {
	j := known.Parse(t, counter)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopAtSecond := func(tried int) {
		if tried == 2 {
			cancel()
		}
	}
	found, err := repair.Find(ctx, j, repair.Options{Read: edited(t, j), Check: props.Check, Progress: stopAtSecond})
	if err != nil || !errors.Is(found.Stopped, context.Canceled) || len(found.Repairs) == 0 {
		t.Errorf("got %+v, %v", found, err)
	}
}

var (
	cases      = flag.Int("deletions", 10, "how many harmful deletions to repair in drawn jobs")
	inExamples = flag.Bool("examples", false, "also repair each harmful deletion in the examples")
)

// Each drawn job gains some properties, keeps those that hold, and then loses each conjunct of each guard in turn.
func TestDeletedConjunctsAreRepaired(t *testing.T) {
	var n deletionCount
	for seed := 0; n.harmful < *cases && seed < 100**cases; seed++ {
		if j := holdingPart(t, seed); j != nil {
			n.add(t, fmt.Sprint("seed ", seed), j)
		}
	}
	n.judge(t)
}

func TestDeletedConjunctsOfExamplesAreRepaired(t *testing.T) {
	if !*inExamples {
		t.Skip("it takes minutes: run it with -examples")
	}
	var n deletionCount
	for _, name := range examples.Names() {
		text, _ := examples.Source(name)
		file, err := job.Parse(name, text)
		if err != nil {
			t.Fatal(err)
		}
		jobs, err := file.Jobs()
		if err != nil {
			t.Fatal(err)
		}
		if i := slices.IndexFunc(jobs, func(j *job.Job) bool { return allHold(t, j) }); i >= 0 {
			n.add(t, name, jobs[i])
		}
	}
	n.judge(t)
}

type deletionCount struct{ harmful, repaired int }

func (n *deletionCount) add(t *testing.T, name string, j *job.Job) {
	for _, setting := range deletions(j) {
		weakened, err := edited(t, j)(setting)
		if err != nil || !breaks(t, j, weakened) {
			continue
		}
		n.harmful++
		if findAndConfirm(t, weakened, repair.Protocol) != nil {
			n.repaired++
		} else {
			t.Logf("%s has no repair after %s", name, setting)
		}
	}
}

func (n deletionCount) judge(t *testing.T) {
	t.Logf("%d of %d were repaired", n.repaired, n.harmful)
	if n.harmful < 10 || n.repaired*10 < n.harmful*9 {
		t.Error("want 90% of at least 10")
	}
}

// holdingPart gives nil for a job that is too big, or in which a property that must be checked is violated.
func holdingPart(t *testing.T, seed int) *job.Job {
	j, err := jobgen.Read(jobgen.Texts(jobgen.Shape{Moves: 3, Window: 1, Extra: 1, State: seed%3 > 0}).Example(seed))
	if err != nil {
		t.Fatal(err)
	}
	if deletions(j) == nil {
		return nil
	}
	j, err = edited(t, j)(orderings(j)...)
	if err != nil {
		t.Fatal(err)
	}
	checked, err := props.Check(t.Context(), j, props.Options{Workers: 1, MaxStates: 2000})
	if err != nil || checked.Stopped != nil {
		return nil
	}
	set, builtIn := []string{"expect={}"}, []string(nil)
	for _, o := range checked.Outcomes {
		switch p := o.Property; {
		case p.Kind.BuiltIn() && o.Verdict == job.Holds:
			builtIn = append(builtIn, p.Name)
		case !p.Kind.BuiltIn() && o.Verdict != job.Holds:
			set = append(set, "properties."+p.Name+"=null")
		}
	}
	j, err = edited(t, j)(append(set, "check=["+strings.Join(builtIn, ", ")+"]")...)
	if err != nil || !allHold(t, j) {
		return nil
	}
	return j
}

// orderings adds properties about which moves are made, and in what order. A drawn property seldom rests on a guard.
func orderings(j *job.Job) []string {
	made := func(m *job.Move) string {
		if m.To == nil {
			return fmt.Sprintf("any(h.made(%s) for h in %s)", m.Name, m.By.Name)
		}
		return fmt.Sprintf("any(h.made(%s, o) for h in %s for o in %s)", m.Name, m.By.Name, m.To.Name)
	}
	var settings []string
	for i, a := range j.Moves {
		for k, b := range j.Moves {
			if i != k {
				settings = append(settings, fmt.Sprintf("properties.needs_%d_%d.never=%s and not %s", i, k, made(a), made(b)))
			}
			if i < k {
				settings = append(settings, fmt.Sprintf("properties.bars_%d_%d.never=%s and %s", i, k, made(a), made(b)))
			}
		}
	}
	return settings
}

// deletions gives a setting for each conjunct of a guard, which leaves it out.
func deletions(j *job.Job) []string {
	var settings []string
	for _, m := range j.Moves {
		conjuncts := expr.Conjuncts(m.When)
		if m.When.String() == "true" {
			continue
		}
		for i := range conjuncts {
			rest := []string{"true"}
			for _, c := range slices.Concat(conjuncts[:i], conjuncts[i+1:]) {
				rest = append(rest, "("+c.String()+")")
			}
			settings = append(settings, fmt.Sprintf("moves.%s.when=%q", m.Name, strings.Join(rest, " and ")))
		}
	}
	return settings
}

// breaks reports whether the weakened job has a violation for which the original would be a repair that is not hollow.
func breaks(t *testing.T, original, weakened *job.Job) bool {
	before, after := check(t, original), check(t, weakened)
	violated := slices.ContainsFunc(after.Outcomes, func(o props.Outcome) bool { return o.Verdict == job.Violated })
	return violated && before.Exhaustive && after.Stopped == nil && !slices.ContainsFunc(before.NeverMade, func(m *job.Move) bool {
		return m.When.String() != weakened.Move(m.Name).When.String()
	}) && len(before.NeverTriggered) <= len(after.NeverTriggered)
}

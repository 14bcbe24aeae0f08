package explain_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// seen is what the drawn runs have covered.
type seen struct {
	claims     map[*regexp.Regexp]int
	properties map[job.PropertyKind]int
	culprits   map[culprit.Kind]int
}

// Random runs go on past their first fault, as runs written by hand may, so they are far more tangled than shortest ones.
func TestRandomRunsHaveTrueCausesAndCulprits(t *testing.T) {
	covered := seen{make(map[*regexp.Regexp]int), make(map[job.PropertyKind]int), make(map[culprit.Kind]int)}
	unsound, _ := examples.Source("sound-reply-too-strict")
	late := []byte(deal + "network: {order: unordered, delay: 2}")
	texts := [][]byte{unsound, late, unsound, late}
	for _, path := range reportedJobs() {
		text, _ := os.ReadFile(path)
		texts = append(texts, text)
	}
	reported := rapid.Custom(func(t *rapid.T) *job.Job { // drawn jobs seldom have a late or an unsound reply, or a timeout that matters
		text := rapid.SampledFrom(texts).Draw(t, "text")
		j, err := jobgen.Read(string(text))
		if err != nil {
			t.Fatal(err)
		}
		return j
	})
	for _, sort := range []struct {
		jobs  *rapid.Generator[*job.Job]
		cases int
	}{
		{jobgen.Jobs(jobgen.Shape{Moves: 6, Window: 2, Extra: 2}), 120},
		{jobgen.Jobs(jobgen.Shape{Moves: 6, Window: 2, Extra: 2, State: true}), 100},
		{reported, 500},
	} {
		jobgen.Check(t, sort.cases, func(t *rapid.T) {
			j := sort.jobs.Draw(t, "job")
			random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			start, err := world.Start(j)
			if err != nil {
				t.Fatal(err)
			}
			for range 3 {
				states := wander(start, random).History()
				for _, p := range j.Properties {
					shown := slices.DeleteFunc(slices.Clone(states), func(s *world.State) bool { return !s.Shows(p) })
					if len(shown) > 0 {
						checkAccount(t, p, shown[0], covered)
					}
					if len(shown) > 1 {
						checkAccount(t, p, shown[len(shown)-1], covered)
					}
				}
			}
		})
	}
	if t.Failed() || testing.Short() {
		return
	}
	t.Log(covered.properties, covered.culprits)
	if len(covered.properties) != int(job.InRange)+1 || len(covered.culprits) != int(culprit.Silent)+1 {
		t.Errorf("only these kinds of property and of culprit were met: %v, %v", covered.properties, covered.culprits)
	}
	for _, c := range claims {
		if covered.claims[c.words] == 0 {
			t.Errorf("no cause matched %s", c.words)
		}
	}
}

func wander(s *world.State, random *rand.Rand) *world.State {
	for s.Len() < 30 {
		next := slices.Collect(s.Successors())
		if len(next) == 0 || s.Final() && (len(next) == 1 || random.IntN(4) == 0) {
			break
		}
		s = next[random.IntN(len(next))]
		if s.Event().Step.Kind == world.Tick { // windows are short, so little would be agreed if ticks came as often as the rest
			s = next[random.IntN(len(next))]
		}
	}
	return s
}

func checkAccount(t *rapid.T, p *job.Property, end *world.State, covered seen) {
	account := explain.Property(p, end)
	fail := func(what any) { t.Fatalf("%s: %v\n%s", p.Name, what, account.Chart().Text(0)) }
	covered.properties[p.Kind]++
	if err := verify(account, covered.claims); err != nil {
		fail(err)
	}
	if lines := strings.Count(account.Cause, "\n") + 1; lines > 4 || lines < 2 && !account.Witness {
		fail("the cause has too many lines, or too few")
	}
	if mishapless := strings.Contains(account.Cause, "no mishap at all"); mishapless != (len(account.Culprits) == 0 && !account.Witness) {
		fail("the cause and the list of culprits disagree")
	}
	if len(account.Culprits) > 3 || slices.ContainsFunc(account.Marked, func(step int) bool { return slices.Contains(account.Aside, step) }) {
		fail("too many culprits, or a marked step is dimmed")
	}
	for _, c := range account.Culprits {
		covered.culprits[c.Kind]++
		if err := checkCulprit(p, end, c, account.Culprits); err != nil {
			fail(err)
		}
	}
	if run := account.Report(); len(run.Chart.Rows) != end.Len() || len(run.States) != end.Len()+1 {
		fail("a step has no row or no state")
	}
}

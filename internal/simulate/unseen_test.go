package simulate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// solve gives the jobs that a small search decides in full, with its answers, until there are n.
func solve(t testing.TB, n int, draw func(i int) (name string, j *job.Job)) (all []solved) {
	for i := 0; len(all) < n; i++ {
		name, j := draw(i)
		if j == nil {
			continue
		}
		r, err := props.Check(t.Context(), j, props.Options{Workers: 1, MaxStates: 200_000, MaxMemory: 1 << 30})
		if err != nil {
			t.Fatal(err)
		}
		if r.Stopped != nil {
			continue
		}
		k := solved{name, j, map[string]int{}}
		for _, o := range r.Outcomes {
			if o.Run != nil {
				k.shortest[o.Property.Name] = o.Run.Len()
			}
		}
		all = append(all, k)
	}
	return all
}

// drawnJobs have state in two draws of three.
func drawnJobs(t testing.TB, n, seed int) []solved {
	return solve(t, n, func(i int) (string, *job.Job) {
		shape := jobgen.Shape{Moves: 7, Window: 3, Extra: 2, State: (seed+i)%3 > 0}
		return fmt.Sprint("drawn ", seed+i), jobgen.Jobs(shape).Example(seed + i)
	})
}

// alteredJobs are the examples under other conditions, with drawn goals. Their runs are deeper than a drawn job's.
func alteredJobs(t testing.TB, n, seed int) []solved {
	return solve(t, n, func(i int) (string, *job.Job) {
		rng := rand.New(rand.NewPCG(uint64(seed+i), 0))
		name := oneOf(rng, examples.Names()...)
		text, _ := examples.Source(name)
		file, err := job.Parse(name, text)
		if err != nil {
			t.Fatal(err)
		}
		variant := oneOf(rng, append(file.Variants(), "")...)
		original, err := file.Job(variant)
		if err != nil {
			t.Fatal(err)
		}
		settings := alterations(rng, original)
		altered, _ := file.Job(variant, settings...) // some alterations do not suit the job
		return fmt.Sprintf("%s --variant '%s' --set '%s'", name, variant, strings.Join(settings, "' --set '")), altered
	})
}

func alterations(rng *rand.Rand, j *job.Job) []string {
	settings := []string{"check=null", "expect=null"}
	for range 1 + rng.IntN(3) {
		role, move := oneOf(rng, j.Roles...), oneOf(rng, j.Moves...).Name
		settings = append(settings, oneOf(rng,
			fmt.Sprintf("network={order: %s, delay: %s, lose: %d, duplicate: %d}",
				oneOf(rng, "fifo", "unordered"), oneOf(rng, "0", "1", "2", "unbounded"), rng.IntN(2), rng.IntN(2)),
			"replies.match="+oneOf(rng, "any", "oldest", "newest", "earliest-deadline", "id", "dialogue"),
			oneOf(rng, "replies.timed=sent", "replies.admit=sound"),
			fmt.Sprintf("clocks.%s=%d", role.Name, oneOf(rng, -1, 1)),
			fmt.Sprintf("roles.%s=%d", role.Name, role.Count+1),
			fmt.Sprintf("moves.%s.times=2", move),
			fmt.Sprintf("moves.%s.urgency=%s", move, oneOf(rng, "optional", "eventual", "timely", "immediate")),
		))
	}
	for i := range 4 {
		var facts []string
		for range 1 + rng.IntN(3) {
			facts = append(facts, fact(rng, j))
		}
		kind := oneOf(rng, "possible: '(%s)'", "possible: '(%s)'", "finally: 'not (%s)'")
		settings = append(settings, fmt.Sprintf("properties.goal%d={"+kind+"}", i, strings.Join(facts, " and ")))
	}
	return settings
}

// fact says that something has happened between some two agents, or in two cases.
func fact(rng *rand.Rand, j *job.Job) string {
	m := oneOf(rng, j.Moves...)
	unkeyed := slices.DeleteFunc(slices.Clone(j.Commitments), func(c *job.Commitment) bool { return len(c.Terms.Keys) > 0 })
	if len(unkeyed) == 0 || m.IsHandler() {
		made := "x.made(" + m.Name + ")"
		if m.To != nil {
			made = fmt.Sprintf("sum(x.made(%s, y) for y in %s)", m.Name, m.To.Name)
		}
		return fmt.Sprintf("sum(%s for x in %s) >= %d", made, m.By.Name, oneOf(rng, 1, 1, 1, 2))
	}
	c := oneOf(rng, unkeyed...)
	roles, query := []*job.Role{c.Debtor, c.Creditor}, oneOf(rng, "accepted", "accepted", "active", "fulfilled", "cancelled")+"("+c.Name
	if rng.IntN(2) == 0 && len(m.Say) > 0 && m.Say[0].Proposal != nil {
		roles, query = []*job.Role{m.By, m.To}, oneOf(rng, "agreed", "refused", "expired")+"("+m.Name
	}
	holder := rng.IntN(2)
	return fmt.Sprintf("sum(sum(x.%s, y) for y in %s) for x in %s) >= %d", query, roles[1-holder].Name, roles[holder].Name, oneOf(rng, 1, 1, 1, 2))
}

func oneOf[T any](rng *rand.Rand, options ...T) T { return options[rng.IntN(len(options))] }

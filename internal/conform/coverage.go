package conform

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

const (
	aimAfter     = 2_000  // steps of runs that are wholly random
	mostAttempts = 8      // runs that are aimed at one goal
	firstSearch  = 15_000 // steps of the job that are searched from its start
	laterSearch  = 2_000  // and from the middle of a run
	allSearches  = 30_000
)

// coverage is what the runs have seen of the agent: its moves, and the boundaries of their guards.
type coverage struct {
	*stage
	moves      []*goal // by the index of the move in the job; nil for those of other roles
	boundaries []*boundary
	deadlines  []int                  // the numbers of ticks that matter in the job
	searched   int                    // steps of the job so far
	routes     map[*goal]*world.State // from the start, for goals that have yet to be tried that way
}

// goal is something that some run should see.
type goal struct {
	seen        bool
	unreachable bool // no run of the job gets there, whatever the agent does
	attempts    int
}

func (g *goal) wanted() bool {
	return g != nil && !g.seen && !g.unreachable && g.attempts < mostAttempts
}

func newCoverage(st *stage) *coverage {
	c := &coverage{stage: st, moves: make([]*goal, len(st.job.Moves)), boundaries: boundariesOf(st), deadlines: deadlinesOf(st.job)}
	for i, m := range st.job.Moves {
		if m.By == st.role {
			c.moves[i] = &goal{}
		}
	}
	return c
}

// marks gives the move of the agent's that led to a state, unless it has been seen before.
func (c *coverage) marks(after *world.State) []int {
	e := after.Event()
	if e.Move == nil || !c.chooses(e.Step.Agent, e.Move.Name) {
		return nil
	}
	if i := slices.Index(c.job.Moves, e.Move); !c.moves[i].seen {
		return []int{i}
	}
	return nil
}

// noteMoves counts a move as seen once every fit has it.
func (c *coverage) noteMoves(fits follow.Set) {
	for _, i := range fits.Certain() {
		c.moves[i].seen = true
	}
}

// noteBoundaries counts a boundary as seen if the agent is about to answer with some fit on it.
func (c *coverage) noteBoundaries(fits follow.Set) {
	for _, b := range c.boundaries {
		b.seen = b.seen || slices.ContainsFunc(fits, func(fit *follow.Fit) bool { return b.meets(fit.State) })
	}
}

// Coverage lists the agent's moves that no run saw, and the boundaries of their guards and windows that no run met
// though the job may reach them.
func (t Test) Coverage() (neverMade []string, neverMet []Boundary) {
	for i, g := range t.coverage.moves {
		if g != nil && !g.seen {
			neverMade = append(neverMade, t.job.Moves[i].Name)
		}
	}
	for _, b := range t.coverage.boundaries {
		if !b.seen && !b.unreachable {
			neverMet = append(neverMet, b.Boundary)
		}
	}
	return neverMade, neverMet
}

// CoverageWarnings words what [Test.Coverage] gives.
func CoverageWarnings(agent string, neverMade []string, neverMet []Boundary) (all []string) {
	for _, move := range neverMade {
		all = append(all, fmt.Sprintf("%s never made move %s", agent, move))
	}
	for _, b := range neverMet {
		all = append(all, fmt.Sprintf("no run met this boundary of %s", b))
	}
	return all
}

func (c *coverage) wanted() (goals []*goal) {
	goals = slices.Clone(c.moves)
	for _, b := range c.boundaries {
		goals = append(goals, &b.goal)
	}
	return slices.DeleteFunc(goals, func(g *goal) bool { return !g.wanted() })
}

// aim steers the start of a run toward a goal. It tries the shortest route from the start first. The agent may not take
// that, so later it goes some way at random, and searches from there.
func (t *trial) aim(rng *rand.Rand) {
	c := t.coverage
	if c.searched == 0 && len(c.wanted()) > 0 {
		var exhaustive bool
		c.routes, exhaustive = c.search(t.start, firstSearch)
		for _, g := range c.wanted() {
			g.unreachable = exhaustive && c.routes[g] == nil
		}
	}
	if t.followRoute(rng, t.start, c.routes) || c.searched >= allSearches || len(c.wanted()) == 0 {
		return
	}
	t.improvise(rng, rng.IntN(12))
	if from := t.at(); !t.over() {
		routes, _ := c.search(from, laterSearch)
		t.followRoute(rng, from, routes)
	}
}

// followRoute takes one of the routes to a wanted goal, and uses it up. It reports whether there was one.
func (t *trial) followRoute(rng *rand.Rand, from *world.State, routes map[*goal]*world.State) bool {
	goals := slices.DeleteFunc(t.coverage.wanted(), func(g *goal) bool { return routes[g] == nil })
	if len(goals) == 0 {
		return false
	}
	g := goals[rng.IntN(len(goals))]
	g.attempts++
	t.follow(t.scriptOf(from, routes[g]), longestWindDown)
	delete(routes, g)
	return true
}

// search finds a nearest state for each wanted goal, breadth first.
func (c *coverage) search(from *world.State, budget int) (routes map[*goal]*world.State, exhaustive bool) {
	routes = map[*goal]*world.State{}
	c.searched++
	end := c.searched + budget
	wanted, known := len(c.wanted()), map[string]bool{from.Key(): true}
	c.noteRoutes(from, routes)
	for queue := []*world.State{from}; len(queue) > 0; queue = queue[1:] {
		for next := range queue[0].Successors() {
			if c.searched >= end || len(routes) == wanted || c.halted() {
				return routes, false
			}
			c.searched++
			if step := next.Event().Step; step.Kind == world.Crash && step.Agent == c.self && c.noCrashes {
				continue
			}
			c.noteRoutes(next, routes)
			if key := next.Key(); !known[key] {
				known[key], queue = true, append(queue, next)
			}
		}
	}
	return routes, true
}

func (c *coverage) noteRoutes(s *world.State, routes map[*goal]*world.State) {
	for _, i := range c.marks(s) {
		if g := c.moves[i]; g.wanted() && routes[g] == nil {
			routes[g] = s
		}
	}
	for _, b := range c.boundaries {
		if b.wanted() && routes[&b.goal] == nil && b.meets(s) {
			routes[&b.goal] = s
		}
	}
}

// Boundary is a situation next to one in which the job demands something else of the agent.
type Boundary struct {
	Move      *job.Move
	Situation string // as in "`age(pay) > 4` with age(pay) at 5"
}

func (b Boundary) String() string { return fmt.Sprintf("%s: %s", b.Move.Name, b.Situation) }

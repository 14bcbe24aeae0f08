package machine

import (
	"errors"
	"slices"

	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Cursor is a state of the machine that remembers enough of its run to name its steps as package world does. It
// takes the same steps as the search, but slowly.
type Cursor struct {
	w      *worker
	frame  frame
	agents [][]int // for each role, who is at each place of the frame
	depth  int32
	key    Key
}

// Key is equal for cursors that will behave alike.
type Key struct {
	hash   uint64
	faults faults // of the run so far
}

// Transition is a step and its outcome.
type Transition struct {
	Step world.Step
	To   *Cursor
}

// View is all about one state.
type View struct {
	Transitions []Transition
	Shows       []bool // for each property
	Final       bool
}

// step is a step of a pair, in terms of its sides.
type step struct {
	kind           world.Kind
	side           int // of the step's agent
	move           *move
	message, token int
	choices        []choice
}

// Start gives the initial state. Cursors of one start must stay on one goroutine.
func (m *Machine) Start() *Cursor {
	w := m.newWorker()
	w.start(keepTraced)
	return (&Cursor{w: w, agents: m.identity(), depth: -1}).advance(0)
}

// Key identifies the state.
func (c *Cursor) Key() Key { return c.key }

func keepTraced(l *link, p *pair, _ world.Kind) *node {
	n := &node{traced: &pair{}, packed: l.pack(nil, p)}
	n.hash = search.Hash(n.packed)
	n.traced.copyFrom(p)
	l.describe(n, p)
	return n
}

// advance makes a cursor of w.next.
func (c *Cursor) advance(made faults) *Cursor {
	w := c.w
	next := &Cursor{w: w, depth: c.depth + 1, agents: make([][]int, len(c.agents))}
	w.sortAgents()
	next.key.hash, _ = w.pack()
	next.frame = frame{left: w.next.left, bound: w.now.bound}
	for _, from := range w.pairAt {
		next.frame.nodes = append(next.frame.nodes, w.next.nodes[from])
	}
	for _, from := range w.bindingAt {
		next.frame.pending = append(next.frame.pending, w.next.pending[from])
	}
	next.frame.truths = w.truths(next.frame.nodes)
	for role, order := range w.order {
		for _, place := range order {
			next.agents[role] = append(next.agents[role], c.agents[role][place])
		}
	}
	next.key.faults = c.key.faults | made
	return next
}

// View works out the steps of the state, and what it shows.
func (c *Cursor) View() (View, error) {
	var view View
	found, err := c.each(func(t Transition) { view.Transitions = append(view.Transitions, t) })
	if err != nil {
		return View{}, err
	}
	found.faults, view.Final = c.key.faults, found.final()
	for goal := range c.w.Goals() {
		view.Shows = append(view.Shows, c.w.reaches(goal, found))
	}
	return view, nil
}

func (c *Cursor) each(visit func(Transition)) (findings, error) {
	w := c.w
	w.now, w.stepper.step = c.frame, c.depth+1
	for i, n := range c.frame.nodes {
		w.options[i] = &steps{}
		if err := w.branch(w.options[i], w.pairs[i].link, n, n.traced, c.frame.left, keepTraced); err != nil {
			return findings{}, err
		}
	}
	w.next.nodes = w.now.nodes
	take := func(pair int, e *edge) { visit(Transition{c.name(pair, e), c.advance(e.faults)}) }
	w.plainSuccessors(take)
	return w.otherSuccessors(w.survey(), take), nil
}

func (s *stepper) label(p *pair, a action) *step {
	label := &step{kind: a.kind, side: a.side, choices: slices.Clone(s.choices)}
	switch a.kind {
	case world.Say, world.Do:
		label.move = s.link.moves[a.index]
	case world.Ask, world.Tell:
		m := p.sides[a.side].owed[a.index]
		label.move, label.message = s.link.moves[m.move], int(m.about)
		label.token = label.move.replies[m.reply].token
	default:
		m := p.sides[a.side].outbox[a.index]
		label.side, label.move, label.message = 1-a.side, s.link.moves[m.move], int(m.sent)
	}
	return label
}

func (c *Cursor) name(pair int, e *edge) world.Step {
	if e.kind == world.Tick {
		return world.Step{Kind: world.Tick}
	}
	p, label := c.w.pairs[pair], e.label
	agent := func(side int) model.AgentID {
		role := p.link.roles[side]
		return c.w.job.Roles[role].Agent(c.agents[role][p.agents[side]])
	}
	named := world.Step{
		Kind: label.kind, Agent: agent(label.side), Peer: agent(1 - label.side), Move: label.move.Name,
		Message: label.message, Token: label.token,
	}
	for _, ch := range label.choices {
		named.Choices = append(named.Choices, world.Choice{Agent: agent(ch.side), Token: ch.token, Referent: ch.taken})
	}
	return named
}

// Steps rebuilds the run along a path that the search found to a goal.
func (m *Machine) Steps(goal int, path search.Path) ([]world.Step, error) {
	var steps []world.Step
	c := m.Start()
	follow := func(fits func(Key) bool) error {
		var next *Cursor
		_, err := c.each(func(t Transition) {
			if next == nil && fits(t.To.key) {
				steps, next = append(steps, t.Step), t.To
			}
		})
		if c = next; err == nil && next == nil {
			return errors.New("a path of the search cannot be followed")
		}
		return err
	}
	for _, hash := range path[1:] {
		if err := follow(func(k Key) bool { return k.hash == hash }); err != nil {
			return nil, err
		}
	}
	if fault := faultOf(m.job.Properties[goal]); fault != 0 {
		if err := follow(func(k Key) bool { return k.faults&fault != 0 }); err != nil {
			return nil, err
		}
	}
	return renumber(m.job, steps), nil
}

// renumber renames the agents of each role in the order that they first appear, which is the easiest to read.
func renumber(j *job.Job, steps []world.Step) []world.Step {
	roles, names, used := map[model.AgentID]*job.Role{}, map[model.AgentID]model.AgentID{}, map[*job.Role]int{}
	for _, role := range j.Roles {
		for i := range role.Count {
			roles[role.Agent(i)] = role
		}
	}
	rename := func(id *model.AgentID) {
		if role := roles[*id]; role != nil && names[*id] == "" {
			names[*id] = role.Agent(used[role])
			used[role]++
		}
		*id = names[*id]
	}
	for i := range steps {
		rename(&steps[i].Agent)
		rename(&steps[i].Peer)
		for k := range steps[i].Choices {
			rename(&steps[i].Choices[k].Agent)
		}
	}
	return steps
}

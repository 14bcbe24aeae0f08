package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Replay runs steps from the initial state of a job. If one is not possible, it returns the state before it, and a
// [*StepError].
func Replay(j *job.Job, steps []Step) (*State, error) {
	s, err := Start(j)
	if err != nil {
		return nil, err
	}
	for _, step := range steps {
		next, err := s.Apply(step)
		if err != nil {
			return s, err
		}
		s = next
	}
	return s, nil
}

// Apply gives the state after a step, or a [*StepError] if the step is not possible.
func (s *State) Apply(step Step) (*State, error) {
	next := *s
	next.previous, next.event = s, Event{Number: s.Len() + 1, Step: Step{Kind: Tick}}
	var err error
	if step.Kind == Tick {
		next.tick++
		err = s.tickObstacle()
	} else {
		err = (&transition{from: s, to: &next, step: step}).run()
	}
	if err != nil {
		return nil, &StepError{Number: next.Len(), Step: step, Reason: err.Error()}
	}
	next.monitor()
	return &next, nil
}

// transition is a step of one pair, while it is being taken.
type transition struct {
	from, to    *State
	step        Step
	agent, peer *agent
	pair        *Pair // the new state's own copy
	chosen      int   // how many of the step's choices have been used
}

func (t *transition) run() error {
	t.agent, t.peer = t.from.cast.byID[t.step.Agent], t.from.cast.byID[t.step.Peer]
	move := t.from.Job().Move(t.step.Move)
	switch {
	case t.agent == nil:
		return fmt.Errorf("the job has no agent %q", t.step.Agent)
	case t.peer == nil:
		return fmt.Errorf("the job has no agent %q", t.step.Peer)
	case move == nil:
		return fmt.Errorf("the job has no move %q", t.step.Move)
	}
	link, linked := t.agent.links[t.peer]
	if !linked {
		return errors.New("the two agents have no move or commitment between them")
	}
	pair := *t.from.pairs[link.pair]
	t.pair, t.to.pairs = &pair, slices.Clone(t.from.pairs)
	t.to.pairs[link.pair] = t.pair

	var err error
	switch t.step.Kind {
	case Say, Do:
		err = t.move(turn{move, t.agent, t.peer})
	case Deliver, Duplicate, Lose:
		err = t.arrive()
	case Ask, Tell:
		err = t.pay()
	default:
		err = errors.New("there is no such kind of step")
	}
	if err == nil && t.chosen < len(t.step.Choices) {
		err = errors.New("it records a choice of referent that nobody has to make")
	}
	return err
}

func (t *transition) move(turn turn) error {
	t.to.event.Step = turn.step()
	if turn.move.By != t.agent.role || turn.move.To != t.peer.role || turn.step().Kind != t.step.Kind {
		return fmt.Errorf("the move is a %s by %s toward %s", turn.step().Kind, turn.move.By.Name, turn.move.To.Name)
	}
	if obstacle := t.from.obstacle(turn); obstacle != "" {
		return errors.New(obstacle)
	}
	if deed := turn.move.Do; deed != nil {
		for side, record := range t.pair.Records {
			t.pair.Records[side] = record.Observe(instance(deed.Commitment, t.agent, t.peer), deed.Outcome)
		}
		return nil
	}
	u := turn.utterance(t.from.now(t.agent))
	if err := t.witness(t.agent, t.peer, pfp.Message{Utterance: u}); err != nil {
		return err
	}
	return t.transmit(t.to.record(t.agent, t.peer).Send(u))
}

func (t *transition) pay() error {
	record := t.to.record(t.agent, t.peer)
	for i, m := range record.Owed {
		owed := owedStep(t.agent.id, t.peer.id, m)
		if owed.Kind == t.step.Kind && owed.Move == t.step.Move &&
			(t.step.Message == 0 || owed.Message == t.step.Message && owed.Token == t.step.Token) {
			t.to.event.Step, *record = owed, record.Pay(i)
			return t.transmit(m)
		}
	}
	return fmt.Errorf("the agent owes no such %s", t.step.Kind)
}

func (t *transition) transmit(m pfp.Message) error {
	packet := Packet{Message: m, From: t.agent.id, To: t.peer.id, Sent: model.Time{Tick: t.from.tick, Step: t.to.Len()}}
	t.to.event.Packet = &packet
	if t.from.Job().Network.Order == job.Sync {
		return t.witness(t.peer, t.agent, m)
	}
	t.pair.InFlight = append(slices.Clip(t.pair.InFlight), packet)
	return nil
}

func (t *transition) arrive() error {
	i := slices.IndexFunc(t.pair.InFlight, func(p Packet) bool {
		return p.To == t.agent.id && p.Utterance.SpeechAct.Label == t.step.Move &&
			(t.step.Message == 0 || p.Sent.Step == t.step.Message)
	})
	switch {
	case i < 0:
		return errors.New("no such message is in flight")
	case !t.from.isNext(t.pair, i):
		return errors.New("an older message must arrive first")
	case !t.from.inBudget(t.step.Kind):
		return fmt.Errorf("network.%s is used up", t.step.Kind)
	}
	packet := t.pair.InFlight[i]
	t.to.event.Step, t.to.event.Packet = packet.step(t.step.Kind), &packet
	if t.step.Kind == Duplicate {
		t.to.duplicated++
	} else {
		t.pair.InFlight = slices.Concat(t.pair.InFlight[:i], t.pair.InFlight[i+1:])
	}
	if t.step.Kind == Lose {
		t.to.lost++
		return nil
	}
	return t.witness(t.agent, t.peer, packet.Message)
}

func (t *transition) witness(witness, peer *agent, m pfp.Message) error {
	record, now := t.to.record(witness, peer), t.from.now(witness)
	handlings := record.Survey(m, now)
	for i := range handlings {
		if err := t.choose(witness, &handlings[i]); err != nil {
			return err
		}
	}
	event := &t.to.event
	event.Receipts = append(event.Receipts, Receipt{Agent: witness.id, Recognised: record.Recognises(m), Replies: handlings})
	*record = record.Witness(m, now, handlings)
	return nil
}

// choose makes the agent take the referent that the step records, and notes the choice if there was one to make.
func (t *transition) choose(witness *agent, h *pfp.Handling) error {
	i := slices.IndexFunc(t.step.Choices, func(c Choice) bool { return c.Agent == witness.id && c.Token == h.Token })
	if i >= 0 {
		t.chosen++
		h.Taken = t.step.Choices[i].Referent
		if !slices.Contains(h.Options, h.Taken) {
			return fmt.Errorf("%s cannot take the recorded referent (the proposal that it witnessed in step %d)",
				witness.id, h.Taken.Proposal)
		}
	}
	if len(h.Options) > 1 {
		t.to.event.Step.Choices = append(t.to.event.Step.Choices, Choice{Agent: witness.id, Token: h.Token, Referent: h.Taken})
	}
	return nil
}

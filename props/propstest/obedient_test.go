package propstest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/props/propstest"
)

// obedient plays any role of any job as the job says, making each open choice at random. It knows only what Conform
// tells an agent, so it also shows that this is enough.
type obedient struct {
	job     *job.Job
	role    *job.Role
	rng     *rand.Rand
	coy     bool // it never says what its replies answer
	records []*pfp.Record
	ids     map[*model.Utterance]string
	now     model.Time
}

func newObedient(j *job.Job, role *job.Role, peers []string, rng *rand.Rand) *obedient {
	o := &obedient{job: j, role: role, rng: rng, coy: rng.IntN(2) == 0, ids: map[*model.Utterance]string{}}
	for _, peer := range peers {
		o.records = append(o.records, &pfp.Record{Self: role.Agent(0), Peer: model.AgentID(peer), Rules: role.Rules})
	}
	return o
}

func (o *obedient) Receive(now int, m propstest.Message) {
	o.now = model.Time{Tick: model.Tick(now), Step: o.now.Step + 1}
	r, move := o.record(model.AgentID(m.Peer)), o.job.Move(m.Move)
	if move.Do != nil {
		*r = r.Observe(o.instance(move.Do.Commitment, r), move.Do.Outcome)
		return
	}
	heard := pfp.Message{Utterance: o.utterance(m.ID)}
	switch {
	case m.Ask != "":
		heard = pfp.Message{Kind: pfp.Ask, Utterance: o.utterance(m.Ask)}
	case m.Tell != "":
		heard = pfp.Message{Kind: pfp.Tell, Utterance: o.utterance(m.Tell)}
	case heard.Utterance == nil:
		heard.Utterance = o.compose(move, r, r.Peer, r.Self, model.Time{Tick: model.Tick(m.Sent), Step: o.now.Step})
		o.ids[heard.Utterance] = m.ID
	}
	for _, reply := range m.Replies {
		heard.Token = slices.IndexFunc(move.Say, func(t job.Token) bool {
			return t.Reply != nil && t.Reply.Operation.Commitment.Name == reply.Commitment
		})
		name := pfp.Name{Token: heard.Token, Proposal: o.utterance(reply.Proposal)}
		for _, held := range r.Copies(o.instance(o.job.Commitment(reply.Commitment), r)) {
			if o.adoption(held.Adopt) == reply.Copy {
				name.Copy = held.Adopt
			}
		}
		heard.Names = append(heard.Names, name)
	}
	*r = r.Witness(heard, o.now, o.choose(r.Survey(heard, o.now)))
}

func (o *obedient) Poll(now int) (moves []propstest.Message) {
	o.now.Tick = model.Tick(now)
	for _, r := range o.records {
		for ; len(r.Owed) > 0; *r = r.Pay(0) {
			moves = append(moves, o.clarify(r, r.Owed[0]))
		}
	}
	for before := -1; before != len(moves); {
		before = len(moves)
		for _, i := range o.rng.Perm(len(o.job.Moves)) {
			move := o.job.Moves[i]
			for _, r := range o.records {
				o.now.Step++
				if o.enabled(move, r) && (move.Urgency >= job.Timely || o.rng.IntN(3) == 0) {
					moves = append(moves, o.make(move, r))
				}
			}
		}
	}
	return moves
}

func (o *obedient) Commitments() (held []propstest.Commitment) {
	for _, r := range o.records {
		for _, sc := range r.Image.Commitments {
			held = append(held, propstest.Commitment{Name: string(sc.Commitment.Action), Peer: string(r.Peer), Status: sc.State.Status})
		}
	}
	return held
}

func (o *obedient) make(move *job.Move, r *pfp.Record) propstest.Message {
	m := propstest.Message{Move: move.Name, Peer: string(r.Peer), ID: fmt.Sprint("own-", o.now.Step)}
	if move.Do != nil {
		*r = r.Observe(o.instance(move.Do.Commitment, r), move.Do.Outcome)
		return m
	}
	said := pfp.Message{Utterance: o.compose(move, r, r.Self, r.Peer, o.now)}
	o.ids[said.Utterance] = m.ID
	*r = r.Witness(said, o.now, o.choose(r.Survey(said, o.now)))
	naming := *r
	naming.Rules.Match = pfp.MatchID
	for _, name := range naming.Send(said.Utterance).Names {
		if !o.coy {
			m.Replies = append(m.Replies, o.reply(said.Utterance, name))
		}
	}
	return m
}

func (o *obedient) clarify(r *pfp.Record, owed pfp.Message) propstest.Message {
	m := propstest.Message{Peer: string(r.Peer), Ask: o.ids[owed.Utterance]}
	name := pfp.Name{Token: owed.Token}
	if owed.Kind == pfp.Tell {
		m.Ask, m.Tell = "", m.Ask
		if !o.coy {
			name = owed.Names[slices.IndexFunc(owed.Names, func(n pfp.Name) bool { return n.Token == owed.Token })]
		}
	}
	m.Replies = []propstest.Reply{o.reply(owed.Utterance, name)}
	return m
}

func (o *obedient) reply(u *model.Utterance, name pfp.Name) propstest.Reply {
	about := u.SpeechAct.Tokens[name.Token].(model.Reply).Answers().Commitment.Action
	return propstest.Reply{Commitment: string(about), Proposal: o.ids[name.Proposal], Copy: o.adoption(name.Copy)}
}

func (o *obedient) adoption(a model.Agreement) propstest.Adoption {
	return propstest.Adoption{Proposal: o.ids[a.Proposal], Acceptance: o.ids[a.Acceptance]}
}

func (o *obedient) choose(handlings []pfp.Handling) []pfp.Handling {
	for i, h := range handlings {
		if len(h.Options) > 1 {
			handlings[i].Taken = h.Options[o.rng.IntN(len(h.Options))]
		}
	}
	return handlings
}

func (o *obedient) record(peer model.AgentID) *pfp.Record {
	if i := slices.IndexFunc(o.records, func(r *pfp.Record) bool { return r.Peer == peer }); i >= 0 {
		return o.records[i]
	}
	return &pfp.Record{}
}

func (o *obedient) utterance(id string) *model.Utterance {
	for u, known := range o.ids {
		if known == id {
			return u
		}
	}
	return nil
}

func (o *obedient) instance(c *job.Commitment, r *pfp.Record) model.SocialCommitment {
	if c.Debtor == o.role {
		return model.SocialCommitment{Debtor: r.Self, Creditor: r.Peer, Action: model.Action(c.Name)}
	}
	return model.SocialCommitment{Debtor: r.Peer, Creditor: r.Self, Action: model.Action(c.Name)}
}

func (o *obedient) compose(move *job.Move, r *pfp.Record, from, to model.AgentID, at model.Time) *model.Utterance {
	operation := func(op job.Operation) model.Operation {
		return model.Operation{Kind: op.Kind, Commitment: o.instance(op.Commitment, r)}
	}
	u := &model.Utterance{Time: at, SpeechAct: model.ToSpeak{Speaker: from, Addressee: to, Label: move.Name}}
	for _, t := range move.Say {
		var propose model.Propose
		if p := t.Proposal; p != nil {
			propose = model.Propose{Proposing: operation(p.Operation), Reply: model.Window(at, p.From, p.Until)}
		}
		var token model.Token = propose
		switch {
		case t.Reply == nil:
		case t.Proposal != nil:
			token = model.Counter{Reject: model.Reject{Replying: operation(t.Reply.Operation)}, Propose: propose}
		case t.Reply.Accepts:
			token = model.Accept{Replying: operation(t.Reply.Operation)}
		default:
			token = model.Reject{Replying: operation(t.Reply.Operation)}
		}
		u.SpeechAct.Tokens = append(u.SpeechAct.Tokens, token)
	}
	return u
}

func (o *obedient) enabled(move *job.Move, r *pfp.Record) bool {
	lacks := func(t job.Token) bool {
		return t.Proposal != nil && t.Proposal.Operation.Kind == model.Discharge && o.copies(expr.Accepted, t.Proposal.Operation.Commitment, r) == 0
	}
	if move.By != o.role || !slices.Contains(agentsOf(move.To), r.Peer) ||
		move.Times != job.Unlimited && o.uses(expr.Sent, move, r) >= move.Times ||
		move.Do != nil && o.copies(expr.Active, move.Do.Commitment, r) == 0 || slices.ContainsFunc(move.Say, lacks) {
		return false
	}
	handlings := r.Survey(pfp.Message{Utterance: o.compose(move, r, r.Self, r.Peer, o.now)}, o.now)
	return !slices.ContainsFunc(handlings, func(h pfp.Handling) bool { return h.Outcome != pfp.Taken }) &&
		o.value(move.When, []model.AgentID{r.Self, r.Peer}) != 0
}

func agentsOf(role *job.Role) (all []model.AgentID) {
	for i := range role.Count {
		all = append(all, role.Agent(i))
	}
	return all
}

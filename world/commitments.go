package world

import (
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// instance is a commitment between two agents of its roles, with the keys that the action names.
func instance(c *job.Commitment, action model.Action, a, b *agent) model.SocialCommitment {
	if a.role != c.Debtor {
		a, b = b, a
	}
	return model.SocialCommitment{Debtor: a.id, Creditor: b.id, Action: action}
}

func isBetween(c *job.Commitment, a, b *agent) bool {
	return a.role == c.Debtor && b.role == c.Creditor || a.role == c.Creditor && b.role == c.Debtor
}

// instances yields each commitment that the pair can have.
func (p *Pair) instances() iter.Seq2[*job.Commitment, model.SocialCommitment] {
	return func(yield func(*job.Commitment, model.SocialCommitment) bool) {
		for i, c := range p.cast.program.Job.Commitments {
			if !isBetween(c, p.ends[0], p.ends[1]) {
				continue
			}
			for _, action := range p.cast.actions[i] {
				if !yield(c, instance(c, action, p.ends[0], p.ends[1])) {
					return
				}
			}
		}
	}
}

// Commitment gives the job's commitment that one in a record is an instance of, or nil.
func (s *State) Commitment(c model.SocialCommitment) *job.Commitment {
	return s.cast.commitments[c.Action]
}

// countCopies counts the copies of a commitment whose status fits.
func countCopies(r *pfp.Record, c model.SocialCommitment, fits func(model.Status) bool) int {
	n := 0
	for i := range r.Image.Commitments {
		sc := &r.Image.Commitments[i]
		n += truth(fits(sc.State.Status) && sc.Commitment == c)
	}
	return n
}

func is(statuses ...model.Status) func(model.Status) bool {
	return func(s model.Status) bool { return slices.Contains(statuses, s) }
}

// utterance is a message as one agent says it to another at the given time.
func utterance(m *job.Message, fields []int, speaker, addressee *agent, now model.Time) *model.Utterance {
	named := func(c *job.Commitment, keys *job.Keys) model.SocialCommitment {
		return instance(c, c.Action(keys.Values(fields)), speaker, addressee)
	}
	operation := func(op job.Operation) model.Operation {
		return model.Operation{Kind: op.Kind, Commitment: named(op.Commitment, op.Keys)}
	}
	propose := func(p *job.Proposal) model.Propose {
		if p.Until == job.Unlimited {
			return model.Propose{Proposing: operation(p.Operation), Reply: model.Ever()}
		}
		return model.Propose{Proposing: operation(p.Operation), Reply: model.Window(now, p.From, p.Until)}
	}
	act := model.ToSpeak{Speaker: speaker.id, Addressee: addressee.id, Label: m.Name, Fields: fields}
	for _, said := range m.Say {
		var token model.Token
		switch reply := said.Reply; {
		case said.OneSided != nil:
			token = model.OneSided{Verb: said.OneSided.Verb, Commitment: named(said.OneSided.Commitment, said.OneSided.Keys)}
		case reply == nil:
			token = propose(said.Proposal)
		case said.Proposal != nil:
			token = model.Counter{Reject: model.Reject{Replying: operation(reply.Operation)}, Propose: propose(said.Proposal)}
		case reply.Accepts:
			token = model.Accept{Replying: operation(reply.Operation)}
		default:
			token = model.Reject{Replying: operation(reply.Operation)}
		}
		act.Tokens = append(act.Tokens, token)
	}
	return &model.Utterance{Time: now, SpeechAct: act}
}

// see lets an agent's records see a message that it has said to the other, or witnessed from it.
func (t *transition) see(holder, other *agent, act *model.ToSpeak) {
	for _, sighting := range t.to.cast.messages[act.Label].Sightings {
		c := t.to.Job().Commitments[sighting.Commitment]
		peers := []model.AgentID{other.id}
		if !sighting.Between {
			peers = holder.peers
		}
		for _, id := range peers {
			peer := t.to.cast.byID[id]
			if !isBetween(c, holder, peer) {
				continue
			}
			record := t.record(holder, peer)
			for keys := range expr.Combinations(domains(c.Terms.Keys)) {
				switch {
				case !sighting.Counts(act.Fields, keys):
				case sighting.Performs:
					*record = record.Observe(instance(c, c.Action(keys), holder, peer), model.Performed)
				default:
					*record = record.Detach(instance(c, c.Action(keys), holder, peer))
				}
			}
		}
	}
}

package simulate

import (
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// hash is a digest that is the same in every process.
type hash uint64

func (h hash) with(n int) hash {
	h = (h ^ hash(n) + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	return h ^ h>>29
}

func (h hash) and(other hash) hash { return (h*0x94d049bb133111eb + other).with(0) }

func (h hash) text(s string) hash {
	for i := range len(s) {
		h = h*131 + hash(s[i])
	}
	return h.with(len(s))
}

// spot is a state with a sketch of each of its pairs. A sketch tells states apart well enough to steer by. Different
// states can have the same one, so no verdict may rest on it.
type spot struct {
	*world.State
	sketches []sketch
}

type sketch struct {
	hash
	pair    *world.Pair
	soonest int // the least of its countdowns that are running; 0 if a tick would not change it
}

// sketcher knows how much of the past a job can read.
type sketcher struct {
	job       *job.Job
	ages      map[*job.Role]map[string]model.Tick // the age at which a move stops running
	skew      model.Tick                          // the most that two clocks differ
	soundness bool                                // the windows of answered proposals matter
}

func newSketcher(j *job.Job) *sketcher {
	k := &sketcher{job: j, ages: map[*job.Role]map[string]model.Tick{}}
	k.soundness = slices.ContainsFunc(j.Properties, func(p *job.Property) bool { return p.Kind == job.SoundReplies })
	for _, role := range j.Roles {
		k.soundness = k.soundness || role.Rules.Admit != pfp.AdmitRecorded
		for _, other := range j.Roles {
			k.skew = max(k.skew, role.Clock-other.Clock)
		}
		k.ages[role] = map[string]model.Tick{}
		for _, m := range j.Moves {
			if limit, read := j.AgeLimit(role, m); read {
				k.ages[role][m.Name] = model.Tick(limit) + 1
			}
		}
	}
	return k
}

// spot sketches a state, reusing what has not changed since an earlier spot, which may be zero.
func (k *sketcher) spot(s *world.State, earlier spot) spot {
	pairs := s.Pairs()
	sketches := make([]sketch, len(pairs))
	for i, pair := range pairs {
		if earlier.State != nil {
			if old := earlier.sketches[i]; old.pair == pair && (earlier.Tick() == s.Tick() || !old.running()) {
				sketches[i] = old
				continue
			}
		}
		sketches[i].pair = pair
		k.record(&sketches[i], s, &pair.Records[0])
		k.record(&sketches[i], s, &pair.Records[1])
		k.network(&sketches[i], s, pair)
	}
	return spot{s, sketches}
}

// countdown is the ticks that are left until something happens.
func (sk *sketch) countdown(left model.Tick) int {
	if left > 0 && (!sk.running() || int(left) < sk.soonest) {
		sk.soonest = int(left)
	}
	return int(max(left, 0))
}

func (k *sketcher) record(sk *sketch, s *world.State, r *pfp.Record) {
	role := s.Role(r.Self)
	now, ages := s.Clock(role), k.ages[role]
	h := sk.text(role.Name).with(len(r.Held)).with(len(r.Owed))
	for i, w := range r.History {
		label := w.Utterance.SpeechAct.Label
		one := hash(0).text(label)
		again := func(later pfp.Witnessing) bool { return later.Utterance.SpeechAct.Label == label }
		if limit, read := ages[label]; read && !slices.ContainsFunc(r.History[i+1:], again) {
			one = one.with(sk.countdown(w.At.Tick + limit - now))
		}
		h += one // a sum, since no guard can read the order
	}
	for _, p := range r.Proposals {
		h = h.text(p.Utterance.SpeechAct.Label).with(int(p.Answer))
		if p.Answer == pfp.Unanswered || k.soundness {
			h = h.with(sk.countdown(p.Reply.Until.Tick + 1 - now))
		}
	}
	for _, sc := range r.Image.Commitments {
		h = h.text(string(sc.Commitment.Action)).with(int(sc.State.Status)).with(int(r.Condition(sc.Commitment)))
	}
	for _, reply := range r.Replies {
		h += hash(len(reply.Scope)).with(int(reply.Outcome)).text(reply.Utterance.SpeechAct.Label)
	}
	sk.hash = h
}

func (k *sketcher) network(sk *sketch, s *world.State, pair *world.Pair) {
	var ways [2]hash
	for _, p := range pair.InFlight {
		lasts := k.job.Network.Delay
		if lasts == job.Unlimited {
			lasts = k.skew
			for _, proposal := range pfp.ToPropose(p.Utterance.SpeechAct) {
				lasts = max(lasts, proposal.Reply.Until.Tick-p.Utterance.Time.Tick+1+k.skew)
			}
		}
		one := hash(p.Kind).text(p.Utterance.SpeechAct.Label).with(sk.countdown(p.Sent.Tick + lasts - s.Tick()))
		switch {
		case k.job.Network.Order == job.Unordered:
			ways[0] += one
		case p.From == pair.Records[0].Self:
			ways[0] = ways[0].and(one)
		default:
			ways[1] = ways[1].and(one)
		}
	}
	sk.hash = sk.and(ways[0]).and(ways[1])
}

// whole sketches the state, whichever agent of a role plays which part.
func (s spot) whole() hash {
	lost, duplicated := s.Mishaps()
	h := hash(lost).with(0).with(duplicated)
	for _, sk := range s.sketches {
		h += sk.hash
	}
	for _, p := range s.Job().Properties {
		if p.Kind == job.Whenever {
			h = h.with(len(s.Waiting(p)))
		}
	}
	return h
}

// steps lists the possible steps, but for a tick that would change nothing. If there is such a tick, it is at rest.
func (s spot) steps() (steps []world.Step, atRest bool) {
	steps = s.Steps()
	last := len(steps) - 1
	if last < 0 || steps[last].Kind != world.Tick || s.soonest() > 0 {
		return steps, false
	}
	return steps[:last], true
}

// soonest is the number of ticks until a window, an age or a delay next ends, or 0 if none is running.
func (s spot) soonest() (ticks int) {
	for _, sk := range s.sketches {
		if sk.running() && (ticks == 0 || sk.soonest < ticks) {
			ticks = sk.soonest
		}
	}
	return ticks
}

func (sk *sketch) running() bool { return sk.soonest > 0 }

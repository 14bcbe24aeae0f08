package simulate

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// sketcher makes sketches of as much of the past as a job can read.
type sketcher struct {
	*rule.Program
	agents    []member
	first     []int                // for each role, the place of its first agent among them
	ends      [][2]int             // for each pair, the places of its agents
	counters  map[[2]int][]counter // by the roles of the holder and the peer
	skew      model.Tick           // the most that two clocks differ
	soundness bool                 // the windows of answered proposals matter
}

type member struct {
	id           model.AgentID
	role, number int
}

// counter is the queries about one move or message, for some holder and peer.
type counter struct {
	counts  []*expr.Query
	read    bool        // some guard, statement or property depends on those
	age     *expr.Query // nil if no guard reads it
	ageEnds model.Tick
}

func newSketcher(start *world.State) *sketcher {
	j := start.Job()
	k := &sketcher{Program: rule.Lower(j), counters: map[[2]int][]counter{}}
	k.soundness = slices.ContainsFunc(j.Properties, func(p *job.Property) bool { return p.Kind == job.SoundReplies })
	places := map[model.AgentID]int{}
	for r, role := range j.Roles {
		k.soundness = k.soundness || role.Rules.Admit != pfp.AdmitRecorded
		for _, other := range j.Roles {
			k.skew = max(k.skew, role.Clock-other.Clock)
		}
		k.first = append(k.first, len(k.agents))
		for i := range role.Count {
			places[role.Agent(i)] = len(k.agents)
			k.agents = append(k.agents, member{role.Agent(i), r, i})
		}
	}
	for _, pair := range start.Pairs() {
		k.ends = append(k.ends, [2]int{places[pair.Records[0].Self], places[pair.Records[1].Self]})
	}
	k.addCounters()
	return k
}

func (k *sketcher) addCounters() {
	reads := k.AllReads()
	for _, r := range k.Rules {
		if r.Message == nil {
			k.addCounter(r.Role, r.Peer, r.Index, reads.Has(rule.Made, r.Index), expr.Made)
		}
	}
	for _, m := range k.Messages {
		if m == nil {
			continue
		}
		sent := len(m.Sightings) > 0 || reads.Has(rule.Made, m.Index) || reads.Has(rule.Sent, m.Index)
		received := len(m.Sightings) > 0 || reads.Has(rule.Received, m.Index)
		if m.Sender == m.Receiver {
			k.addCounter(m.Sender, m.Receiver, m.Index, sent || received, expr.Sent, expr.Received)
			continue
		}
		k.addCounter(m.Sender, m.Receiver, m.Index, sent, expr.Sent)
		k.addCounter(m.Receiver, m.Sender, m.Index, received, expr.Received)
	}
}

func (k *sketcher) addCounter(holder, peer, subject int, read bool, functions ...expr.Func) {
	query := func(f expr.Func) *expr.Query {
		return &expr.Query{
			Func: f, Subject: subject, Holder: expr.Name{Role: holder, Slot: expr.Self}, Other: expr.Name{Role: peer, Slot: expr.Peer},
		}
	}
	c := counter{read: read}
	for _, f := range functions {
		c.counts = append(c.counts, query(f))
	}
	if limit, aged := k.Job.AgeLimitOf(k.Job.Roles[holder], k.Subject(subject)); aged {
		c.age, c.ageEnds = query(expr.Age), model.Tick(limit)+1
	}
	if c.read || c.age != nil {
		k.counters[[2]int{holder, peer}] = append(k.counters[[2]int{holder, peer}], c)
	}
}

func (k *sketcher) count(sk *sketch, s *world.State, holder, peer member) {
	frame := world.Frame{Bound: []int{holder.number, peer.number}}
	for _, c := range k.counters[[2]int{holder.role, peer.role}] {
		happened := false
		for _, q := range c.counts {
			n := s.Eval(q, frame)
			happened = happened || n > 0
			if c.read {
				sk.hash = sk.with(n)
			}
		}
		if happened && c.age != nil {
			sk.hash = sk.with(c.age.Subject, sk.countdown(c.ageEnds-model.Tick(s.Eval(c.age, frame))))
		}
	}
}

func (k *sketcher) agent(s *world.State, place int, since map[hash]model.Tick) *agentSketch {
	a := k.agents[place]
	role, sk := k.Job.Roles[a.role], &agentSketch{sketch: sketch{hash: hash(0).with(a.role)}}
	k.count(&sk.sketch, s, a, member{role: expr.NoRole})
	if s.Down(a.id) {
		sk.hash = sk.with(1)
		if role.Crash.Down != job.Unlimited {
			sk.hash = sk.with(sk.countdown(role.Crash.Down - sk.elapsed(0, since, s.Tick())))
		}
	}
	for number, v := range k.Job.Variables {
		if v.Role == role {
			k.variable(sk, hash(number), v, s.Cells(a.id, v))
		}
	}
	return sk
}

func (k *sketcher) variable(sk *agentSketch, name hash, v *job.Variable, cells []int) {
	index := make([]int, len(v.Index))
	byAgent := slices.IndexFunc(v.Index, func(d *job.Domain) bool { return d.Kind == expr.Agents })
	for i, value := range cells {
		if value == v.Start {
			continue
		}
		expr.Combination(v.Index, i, index)
		if byAgent < 0 {
			sk.hash += name.with(i, value)
			continue
		}
		place := k.first[v.Index[byAgent].Role] + index[byAgent]
		index[byAgent] = 0
		cell := name.with(index...).with(value)
		if sk.rows == nil {
			sk.rows = map[int]hash{}
		}
		sk.hash += cell // as well, since the two agents need not be a pair
		sk.rows[place] += cell
	}
}

func (k *sketcher) pair(s *world.State, i int, pair *world.Pair, since map[hash]model.Tick) *pairSketch {
	sk := &pairSketch{pair: pair}
	for side, end := range k.ends[i] {
		holder := k.agents[end]
		k.count(&sk.sketch, s, holder, k.agents[k.ends[i][1-side]])
		k.record(&sk.sketch, &pair.Records[side], s.Clock(k.Job.Roles[holder.role]))
		k.deadlines(&sk.sketch, s, &pair.Records[side], since)
	}
	k.network(&sk.sketch, s, pair)
	return sk
}

func (k *sketcher) record(sk *sketch, r *pfp.Record, now model.Tick) {
	h := sk.with(len(r.Held), len(r.Owed))
	for _, p := range r.Proposals {
		h = h.text(p.Utterance.SpeechAct.Label).with(p.Utterance.SpeechAct.Fields...).with(int(p.Answer))
		if p.Reply != model.Ever() && (p.Answer == pfp.Unanswered || k.soundness) {
			h = h.with(sk.countdown(p.Reply.Until.Tick + 1 - now))
		}
	}
	for _, sc := range r.Image.Commitments {
		h = h.text(string(sc.Commitment.Action)).with(int(sc.State.Status), int(r.Condition(sc.Commitment)))
	}
	for _, reply := range r.Replies {
		h += hash(len(reply.Scope)).with(int(reply.Outcome)).text(reply.Utterance.SpeechAct.Label)
	}
	sk.hash = h
}

func (k *sketcher) deadlines(sk *sketch, s *world.State, r *pfp.Record, since map[hash]model.Tick) {
	for _, sc := range r.Image.Commitments {
		within := s.Commitment(sc.Commitment).Terms.Within
		if sc.State.Status == model.Active && within != job.Unlimited {
			what := hash(0).text(string(r.Self)).text(string(sc.Commitment.Action))
			sk.hash = sk.with(sk.countdown(max(1, within+1-sk.elapsed(what, since, s.Tick()))))
		}
	}
}

func (k *sketcher) network(sk *sketch, s *world.State, pair *world.Pair) {
	var ways [2]hash
	for _, p := range pair.InFlight {
		act, way := p.Utterance.SpeechAct, 0
		if p.From != pair.Records[0].Self {
			way = 1
		}
		one := hash(p.Kind).text(act.Label).with(act.Fields...).with(sk.countdown(p.Sent.Tick + k.matters(p) - s.Tick()))
		if k.Job.Network.Order == job.Unordered {
			ways[way] += one
		} else {
			ways[way] = ways[way].and(one)
		}
	}
	sk.hash = sk.and(ways[0]).and(ways[1])
}

// matters is for how many ticks it makes a difference how long a message has been in flight.
func (k *sketcher) matters(p world.Packet) model.Tick {
	if k.Job.Network.Delay != job.Unlimited {
		return k.Job.Network.Delay
	}
	ticks := k.skew
	for _, proposal := range pfp.ToPropose(p.Utterance.SpeechAct) {
		if proposal.Reply != model.Ever() {
			ticks = max(ticks, proposal.Reply.Until.Tick-p.Utterance.Time.Tick+1+k.skew)
		}
	}
	return ticks
}

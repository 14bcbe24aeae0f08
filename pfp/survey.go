package pfp

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/model"
)

// Referent is what a reply is taken to be about, in one agent's record.
type Referent struct {
	Proposal int // the step in which the agent witnessed the proposal
	Copy     int // for a discharge that is accepted, which of its copies of the commitment, from 1; 0 for none
	Part     int // which utterance of step Proposal: see [model.Time]
}

// at is when the agent witnessed the proposal, but for the tick.
func (r Referent) at() model.Time { return model.Time{Step: r.Proposal, Part: r.Part} }

func (p Proposal) referent(copy int) Referent {
	return Referent{Proposal: p.At.Step, Part: p.At.Part, Copy: copy}
}

// Handling is how an agent deals with one reply token.
type Handling struct {
	Witnessing     // of the reply
	Token      int // its index among the utterance's tokens
	Reply      model.Reply

	Time       model.Tick   // that it is judged by
	Scope      Conversation // see [Scope]
	Sound      bool         // see [SoundReply]
	Candidates []Proposal   // the unanswered part of the scope, if the reply is admitted
	Options    []Referent   // those that the rules let the agent take

	Outcome Outcome
	Taken   Referent // if the outcome is Taken
}

// Outcome is what becomes of a reply.
type Outcome uint8

// The outcomes of a reply.
const (
	Ignored Outcome = iota
	Taken           // the agent takes a referent
	Held            // the agent has several, and asks which was meant
)

func (o Outcome) String() string { return [...]string{"ignored", "taken", "held"}[o] }

// Survey says how the agent would handle each reply of a message that it made or heard at the given time. Where the
// rules leave several Options, Taken is the first: set it to another before [Record.Witness] to choose. A speaker
// may make an utterance only if every outcome is Taken.
//
// The replies of an utterance name different commitments, so none affects another.
func (r Record) Survey(m Message, now model.Time) []Handling {
	if m.Kind == Tell {
		return r.surveyTell(m)
	}
	if m.Kind == Ask || r.Recognises(m) {
		return nil
	}
	var handlings []Handling
	for _, reply := range ToReply(m.Utterance.SpeechAct) {
		h := Handling{Witnessing: Witnessing{Utterance: m.Utterance, At: now}, Reply: reply}
		h.Token = slices.Index(m.Utterance.SpeechAct.Tokens, model.Token(reply))
		h.Time = r.Rules.timeOf(h.Witnessing)
		h.Scope, h.Candidates = r.scope(h)
		h.Sound = len(h.Scope) > 0 && leavesOneOver(h.Scope, r.earlierScopes(h))
		if !h.Sound && r.Rules.Admit != AdmitRecorded {
			h.Candidates = nil
		}
		handlings = append(handlings, r.match(h, m))
	}
	return handlings
}

// scope gives a reply's [Scope], and the part of it that is unanswered.
func (r Record) scope(h Handling) (scope Conversation, unanswered []Proposal) {
	inScope := r.Rules.scopeOf(h.Witnessing, h.Reply.Answers())
	for i := range r.Proposals {
		p := &r.Proposals[i]
		if !inScope(p.Utterance, &p.Propose) {
			continue
		}
		scope = append(scope, p.Witnessing)
		if p.Answer == Unanswered {
			unanswered = append(unanswered, *p)
		}
	}
	return scope, unanswered
}

// earlierScopes gives those of the recorded replies that bear on whether this one is sound, as [SoundReply] has it.
// A reply from before the first proposal of its scope has none of them in its own.
func (r Record) earlierScopes(h Handling) []Conversation {
	var scopes []Conversation
	for i := len(r.Replies) - 1; i >= 0 && inOrder(r.Replies[i].At, h.Scope[0].At) > 0; i-- {
		if r.Replies[i].Reply.Answers() == h.Reply.Answers() {
			scopes = append(scopes, r.Replies[i].Scope)
		}
	}
	return scopes
}

// Recognises reports whether the agent knows the message for one that it has had before, and so takes no notice.
func (r Record) Recognises(m Message) bool {
	return m.Kind == Said && r.Rules.Match == MatchID && r.Image.Has(m.Utterance)
}

func (r Record) match(h Handling, m Message) Handling {
	all := r.referents(h)
	if len(all) == 0 {
		return h
	}
	speaking := m.Utterance.SpeechAct.Speaker == r.Self
	switch match := r.Rules.Match; {
	case match == MatchOldest:
		return h.offer(all[:1])
	case match == MatchNewest:
		return h.offer(all[len(all)-1:])
	case match == MatchEarliestDeadline:
		first := slices.MinFunc(h.Candidates, func(a, b Proposal) int {
			return cmp.Compare(a.Reply.Until.Tick, b.Reply.Until.Tick)
		})
		return h.offer([]Referent{first.referent(all[0].Copy)})
	case match == MatchID && !speaking:
		return h.offer(r.named(h, m.name(h.Token)))
	case match == MatchDialogue && !speaking && len(all) > 1:
		h.Outcome = Held
		return h
	}
	return h.offer(all)
}

func (h Handling) offer(options []Referent) Handling {
	h.Options, h.Outcome = options, Ignored
	if len(options) > 0 {
		h.Outcome, h.Taken = Taken, options[0]
	}
	return h
}

// referents pairs each candidate with each copy that the reply could discharge, oldest first.
func (r Record) referents(h Handling) []Referent {
	copies := r.dischargeable(h.Reply, func(model.State) bool { return true })
	var all []Referent
	for _, p := range h.Candidates {
		for _, n := range copies {
			all = append(all, p.referent(n))
		}
	}
	return all
}

// dischargeable numbers the accepted copies that fit, if the reply accepts a discharge. With none it gives just 0.
func (r Record) dischargeable(reply model.Reply, fits func(model.State) bool) []int {
	var numbers []int
	if a, ok := reply.(model.Accept); ok && a.Replying.Kind == model.Discharge {
		for i, state := range r.Copies(a.Replying.Commitment) {
			if state.Status.Accepted() && fits(state) {
				numbers = append(numbers, i+1)
			}
		}
	}
	if numbers == nil {
		return []int{0}
	}
	return numbers
}

// named is the first of a reply's candidates that has the name and is still unanswered, with the named copy.
func (r Record) named(h Handling, name Name) []Referent {
	copies := r.dischargeable(h.Reply, func(s model.State) bool { return s.Adopt == name.Copy && s.Given == name.Given })
	for _, p := range h.Candidates {
		if p.Utterance == name.Proposal && r.Proposals[r.entry(p.At, p.Proposing)].Answer == Unanswered {
			return []Referent{p.referent(copies[0])}
		}
	}
	return nil
}

// surveyTell gives the held reply that a tell releases, if there is one, as it is handled now.
func (r Record) surveyTell(m Message) []Handling {
	i := slices.IndexFunc(r.Held, m.isAbout)
	if i < 0 {
		return nil
	}
	return []Handling{r.Held[i].offer(r.named(r.Held[i], m.name(m.Token)))}
}

func (m Message) isAbout(h Handling) bool { return h.Utterance == m.Utterance && h.Token == m.Token }

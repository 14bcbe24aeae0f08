package pfp

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/model"
)

// Witnessing is one occasion on which an utterance was made or heard. A message that arrives twice has two.
type Witnessing struct {
	Utterance *model.Utterance
	At        model.Time // by the clock of the witness
}

// Conversation is the utterances between two agents, in the order witnessed. It takes the place of the two agents in
// the schemas of §4.2, so that they apply both to what the agents share and to what one of them has seen.
type Conversation []Witnessing

// Shared is the conversation of the paper's setting, in which each utterance is witnessed as it is made.
func Shared(utterances []*model.Utterance) Conversation {
	c := make(Conversation, len(utterances))
	for i, u := range utterances {
		c[i] = Witnessing{Utterance: u, At: u.Time}
	}
	slices.SortStableFunc(c, func(a, b Witnessing) int { return inOrder(a.At, b.At) })
	return c
}

// Before is the part of the conversation that was witnessed before the step, or part of a step, of t.
func (c Conversation) Before(t model.Time) Conversation {
	n := len(c)
	for n > 0 && inOrder(c[n-1].At, t) >= 0 {
		n--
	}
	return c[:n:n]
}

// inOrder compares two times by their place in a run, whatever the clocks read.
func inOrder(t, u model.Time) int {
	return cmp.Or(cmp.Compare(t.Step, u.Step), cmp.Compare(t.Part, u.Part))
}

// SharedProposals is the utterances of the conversation that were made within i and propose op (§4.2).
func SharedProposals(i model.Interval, c Conversation, op model.Operation) Conversation {
	var found Conversation
	for _, w := range c {
		proposes := func(p model.Propose) bool { return p.Proposing == op }
		if slices.ContainsFunc(ToPropose(w.Utterance.SpeechAct), proposes) && i.Contains(w.Utterance.Time) {
			found = append(found, w)
		}
	}
	return found
}

// SharedReplies is the utterances of the conversation that were made within i and reply to op. Reconstructed from
// §4.2, which does not print it.
func SharedReplies(i model.Interval, c Conversation, op model.Operation) Conversation {
	var found Conversation
	for _, w := range c {
		answers := func(r model.Reply) bool { return r.Answers() == op }
		if slices.ContainsFunc(ToReply(w.Utterance.SpeechAct), answers) && i.Contains(w.Utterance.Time) {
			found = append(found, w)
		}
	}
	return found
}

// SoundProposal reports whether p was proposed at time t and can be replied to (§4.2). The printed schema asks only
// that the window opens after t. This follows the prose, so the window must not be empty either.
func SoundProposal(t model.Time, c Conversation, p model.Propose) bool {
	return len(SharedProposals(model.At(t), c, p.Proposing)) > 0 && answerable(t, p)
}

func answerable(t model.Time, p model.Propose) bool {
	return p.Reply == model.Ever() || t.Before(p.Reply.From) && !p.Reply.Until.Before(p.Reply.From)
}

// Scope is the proposals of op, answered or not, that a reply could be to: the domain of `proposed` in §4.2's
// SoundReply. They were witnessed before it, and their windows contain its time. They are sound, which the printed
// schema does not ask. They were made by the reply's addressee, unless [Admit.OwnInScope].
func Scope(reply Witnessing, c Conversation, op model.Operation, rules Rules) Conversation {
	inScope := rules.scopeOf(reply, op)
	return where(c.Before(reply.At), func(w Witnessing) bool {
		return slices.ContainsFunc(ToPropose(w.Utterance.SpeechAct), func(p model.Propose) bool { return inScope(w.Utterance, &p) })
	})
}

// scopeOf gives the test of whether an earlier utterance's proposal is in the [Scope] of a reply.
func (r Rules) scopeOf(reply Witnessing, op model.Operation) func(*model.Utterance, *model.Propose) bool {
	accepts := slices.Contains(ToAccept(reply.Utterance.SpeechAct), model.Accept{Replying: op})
	return func(u *model.Utterance, p *model.Propose) bool {
		return p.Reply.ContainsTick(r.timeOf(reply)) && p.Proposing == op && answerable(u.Time, *p) &&
			(u.SpeechAct.Speaker != reply.Utterance.SpeechAct.Speaker || r.Admit.OwnInScope(accepts))
	}
}

func (r Rules) timeOf(reply Witnessing) model.Tick {
	if r.Timed == TimedSent {
		return reply.Utterance.Time.Tick
	}
	return reply.At.Tick
}

// SoundReply reports whether a reply to op has something left to answer (§4.2). It has not if each proposal in its
// [Scope] can be given its own earlier reply, which had that proposal in its scope.
func SoundReply(reply Witnessing, c Conversation, op model.Operation, rules Rules) bool {
	var earlier []Conversation
	for _, w := range SharedReplies(model.Ever(), c.Before(reply.At), op) {
		earlier = append(earlier, Scope(w, c, op, rules))
	}
	return leavesOneOver(Scope(reply, c, op, rules), earlier)
}

// leavesOneOver reports whether the proposals of a scope cannot each be given their own earlier scope that has them.
func leavesOneOver(proposals Conversation, earlier []Conversation) bool {
	if len(proposals) > len(earlier) {
		return true
	}
	replied := make([]*Witnessing, len(earlier)) // the proposal that each earlier reply is given to
	var give func(proposal *Witnessing, tried []bool) bool
	give = func(proposal *Witnessing, tried []bool) bool {
		for i, scope := range earlier {
			if tried[i] || !slices.Contains(scope, *proposal) {
				continue
			}
			tried[i] = true
			if replied[i] == nil || give(replied[i], tried) {
				replied[i] = proposal
				return true
			}
		}
		return false
	}
	for _, proposal := range proposals {
		if !give(&proposal, make([]bool, len(earlier))) {
			return true
		}
	}
	return false
}

// Proposing is the proposals of an utterance that are well formed and sound (§4.2).
func Proposing(u *model.Utterance, g Ground) []model.Propose {
	_, c := g.witnessing(u)
	return where(ToPropose(u.SpeechAct), func(p model.Propose) bool { return SoundProposal(u.Time, c, p) })
}

// Replying is the replies of an utterance that are well formed and sound (§4.2). A speaker's reply to its own
// proposal counts only if [Admit.OwnInScope].
func Replying(u *model.Utterance, g Ground) []model.Reply {
	w, c := g.witnessing(u)
	return where(ToReply(u.SpeechAct), func(r model.Reply) bool { return SoundReply(w, c, r.Answers(), g.Rules) })
}

// Accepting is the sound acceptances of an utterance. Reconstructed from §4.2, which only suggests it.
func Accepting(u *model.Utterance, g Ground) []model.Accept {
	return only[model.Accept](Replying(u, g))
}

// Rejecting is the sound rejections of an utterance. Reconstructed from §4.2.
func Rejecting(u *model.Utterance, g Ground) []model.Reject {
	return only[model.Reject](Replying(u, g))
}

// Countering is the counterproposals of an utterance whose two halves are both sound. Reconstructed from §4.2.
func Countering(u *model.Utterance, g Ground) []model.Counter {
	return countersAmong(Replying(u, g), Proposing(u, g))
}

// Offering is the sound proposals of an utterance whose debtor is the speaker. Reconstructed from §4.2.
func Offering(u *model.Utterance, g Ground) []model.Propose {
	return owedBy(u.SpeechAct.Speaker, Proposing(u, g))
}

// Requesting is the sound proposals of an utterance whose debtor is the addressee. Reconstructed from §4.2.
func Requesting(u *model.Utterance, g Ground) []model.Propose {
	return owedBy(u.SpeechAct.Addressee, Proposing(u, g))
}

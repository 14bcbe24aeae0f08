package pfp_test

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// commitment gives the tests' commitments: alice owes pay and evaluation, carol owes gift, and bob owes the rest.
func commitment(action string) model.SocialCommitment {
	switch action {
	case "pay", "evaluation":
		return model.SocialCommitment{Debtor: "alice", Creditor: "bob", Action: model.Action(action)}
	case "gift":
		return model.SocialCommitment{Debtor: "carol", Creditor: "alice", Action: "gift"}
	}
	return model.SocialCommitment{Debtor: "bob", Creditor: "alice", Action: model.Action(action)}
}

// utterance reads a line such as "bob: accept +task, propose -pay 0 1, counter +bid +work 0 2". A plus adopts, a
// minus discharges, and the numbers are a window.
func utterance(line string, now model.Time) *model.Utterance {
	operation := func(word string) model.Operation {
		return model.Operation{Kind: model.OperationKind(strings.IndexByte("+-", word[0])), Commitment: commitment(word[1:])}
	}
	propose := func(words []string) model.Propose {
		from, _ := strconv.Atoi(words[1])
		until, _ := strconv.Atoi(words[2])
		return model.Propose{Proposing: operation(words[0]), Reply: model.Window(now, model.Tick(from), model.Tick(until))}
	}
	speaker, tokens, _ := strings.Cut(line, ": ")
	act := model.ToSpeak{Speaker: "alice", Addressee: "bob"}
	if speaker == "bob" {
		act.Speaker, act.Addressee = "bob", "alice"
	}
	for text := range strings.SplitSeq(tokens, ", ") {
		words := strings.Fields(text)
		reject := model.Reject{Replying: operation(words[1])}
		var token model.Token = reject
		switch words[0] {
		case "propose":
			token = propose(words[1:])
		case "accept":
			token = model.Accept(reject)
		case "counter":
			token = model.Counter{Reject: reject, Propose: propose(words[2:])}
		}
		act.Tokens = append(act.Tokens, token)
	}
	return &model.Utterance{Time: now, SpeechAct: act}
}

// talk is alice and bob on a perfect network.
type talk struct {
	alice, bob pfp.Record
	now        model.Time
}

// converse plays lines that are utterances, "tick", or a deed such as "fulfil task".
func converse(rules pfp.Rules, lines ...string) *talk {
	t := &talk{
		alice: pfp.Record{Self: "alice", Peer: "bob", Rules: rules},
		bob:   pfp.Record{Self: "bob", Peer: "alice", Rules: rules},
	}
	for _, line := range lines {
		t.play(line)
	}
	return t
}

func (t *talk) play(line string) {
	verb, action, _ := strings.Cut(line, " ")
	if outcome, ok := map[string]model.Condition{"fulfil": model.Performed, "violate": model.Failed}[verb]; ok {
		t.alice, t.bob = t.alice.Observe(commitment(action), outcome), t.bob.Observe(commitment(action), outcome)
		return
	}
	if line == "tick" {
		t.now.Tick++
		return
	}
	u := t.next(line)
	speaker, addressee := t.parties(u)
	t.witness(speaker, pfp.Message{Utterance: u})
	t.witness(addressee, speaker.Send(u))
}

func (t *talk) next(line string) *model.Utterance {
	t.now.Step++
	return utterance(line, t.now)
}

func (t *talk) parties(u *model.Utterance) (speaker, addressee *pfp.Record) {
	if u.SpeechAct.Speaker == "alice" {
		return &t.alice, &t.bob
	}
	return &t.bob, &t.alice
}

func (t *talk) witness(r *pfp.Record, m pfp.Message) { *r = r.Witness(m, t.now, r.Survey(m, t.now)) }

func (t *talk) shared() pfp.Ground {
	agent := func(r pfp.Record) images.Agent {
		return images.NewAgent(r.Self, []model.AgentID{r.Peer}, func(model.AgentID) images.Image { return r.Image })
	}
	return pfp.SharedGround(agent(t.alice), agent(t.bob))
}

// then is a conversation followed by more lines.
func then(lines []string, more ...string) []string { return slices.Concat(lines, more) }

package casa_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// script reads messages such as "agree b a c=1 re=q id=r", with a semicolon between them.
func script(text string) (messages []acl.Message) {
	for line := range strings.SplitSeq(text, ";") {
		words := strings.Fields(line)
		m := acl.Message{Performative: words[0], Sender: words[1], Receivers: strings.Split(words[2], ",")}
		for _, word := range words[3:] {
			switch key, value, _ := strings.Cut(word, "="); key {
			case "to":
				m.ReplyTo = []string{value}
			case "missing":
				m.Content = "((action) (MTS-error (agent-identifier :name " + value + ") gone))"
			default:
				*map[string]*string{"c": &m.ConversationID, "id": &m.ReplyWith, "re": &m.InReplyTo, "on": &m.Content, "in": &m.Protocol}[key] = value
			}
		}
		messages = append(messages, m)
	}
	return messages
}

// outcome gives every commitment, such as "b reply 1-2 fulfilled" for b's from message 1 to message 2.
func outcome(p *casa.Policies, messages []acl.Message) string {
	o := casa.NewObserver(p)
	var all []casa.Commitment
	for _, m := range messages {
		all = append(all, o.Observe(m).Ended...)
	}
	all = append(all, o.Record()...)
	slices.SortFunc(all, func(a, b casa.Commitment) int {
		return cmp.Or(a.Added-b.Added, cmp.Compare(a.Debtor, b.Debtor), cmp.Compare(a.Action, b.Action), cmp.Compare(a.Creditor, b.Creditor))
	})
	var texts []string
	for _, c := range all {
		texts = append(texts, strings.Replace(fmt.Sprintf("%s %s %d-%d %s", c.Debtor, c.Action, c.Added, c.Ended, c.State), "-0 ", " ", 1))
	}
	return strings.Join(texts, "; ")
}

func TestFIPAProtocols(t *testing.T) {
	const (
		twoPhase = "cfp a b id=1; propose b a re=1 id=2; query-if a b re=2 id=3 in=Jade-Two-Phase-Commit; "
		prepared = "b reply 1-2 fulfilled; a reply 2-3 fulfilled; b reply 3-4 fulfilled"
	)
	for _, test := range []struct{ name, messages, want string }{
		{"no answer", "request a b", "b reply 1 open"},
		{"agree is optional", "request a b; inform b a", "b reply 1-2 fulfilled"},
		{"agreed only", "query-ref a b; agree b a", "b reply 1-2 fulfilled; b perform 2 open"},
		{"agreed and done", "request a b c=1 id=q; agree b a c=1 re=q; inform b a c=1 re=q", "b reply 1-2 fulfilled; b perform 2-3 fulfilled"},
		{"result names the agree", "request a b c=1 id=q; agree b a c=1 re=q id=r; inform b a c=1 re=r", "b reply 1-2 fulfilled; b perform 2-3 fulfilled"},
		{"agreed and failed", "request a b; agree b a; failure b a", "b reply 1-2 fulfilled; b perform 2-3 violated"},
		{"failed at once", "request a b; failure b a", "b reply 1-2 fulfilled"},
		{"refused", "request a b; refuse b a", "b reply 1-2 fulfilled"},
		{"news", "inform a b; confirm b a; failure a b", ""},
		{"contract net", "cfp a b,c c=1 id=q; propose b a c=1 re=q id=p; refuse c a c=1 re=q; accept-proposal a b c=1 re=p id=r; inform b a c=1 re=r",
			"b reply 1-2 fulfilled; c reply 1-3 fulfilled; a reply 2-4 fulfilled; b perform 4-5 fulfilled"},
		{"loser never told", "cfp a b; propose b a", "b reply 1-2 fulfilled; a reply 2 open"},
		{"iterated contract net", "cfp a b c=1; propose b a c=1; cfp a b c=1; refuse b a c=1", "b reply 1-2 fulfilled; a reply 2-3 fulfilled; b reply 3-4 fulfilled"},
		{"subscription", "subscribe a b c=1 id=q; agree b a c=1 re=q; inform b a c=1 re=q; inform b a c=1 re=q", "b notify 1 standing"},
		{"subscription cancelled", "subscribe a b c=1 id=q; inform b a c=1 re=q; cancel a b c=1; inform b a c=1", "b notify 1-3 cancelled"},
		{"subscription refused", "subscribe a b; refuse b a", "b notify 1-2 cancelled"},
		{"task cancelled", "request a b c=1; agree b a c=1; cancel a b c=1; failure b a c=1", "b reply 1-2 fulfilled; b perform 2-3 cancelled"},
		{"cancel names one", "request a b c=1 id=p; request a b c=1 id=q; cancel a b c=1 re=q", "b reply 1 open; b reply 2-3 cancelled"},
		{"debtor cannot cancel", "request a b c=1; cancel b a c=1", "b reply 1 open"},

		{"propose protocol", "propose a b in=fipa-propose; accept-proposal b a in=FIPA_PROPOSE", "b reply 1-2 fulfilled; a perform 2 standing"},
		{"propose protocol, failed", "accept-proposal b a in=fipa-propose; failure a b", "a perform 1-2 violated"},
		{"two-phase commit", twoPhase + "confirm b a re=3 id=4 in=Two-Ph; accept-proposal a b re=4 id=5; inform b a re=5",
			prepared + "; a reply 4-5 fulfilled; b perform 5-6 fulfilled"},
		{"two-phase commit, never decided", twoPhase + "confirm b a re=3 in=Two-Ph", prepared + "; a reply 4 open"},
		{"two-phase commit, voted down", twoPhase + "disconfirm b a re=3 in=Two-Ph", prepared},
		{"elsewhere a question is no answer", "propose b a id=1; query-if a b re=1; confirm b a", "a reply 1 open; b reply 2-3 fulfilled"},
		{"call to everyone", "cfp m Broadcast,*,jobs@TOPIC_,all@h; propose w m", "all@h reply 1 open; m reply 2 open"},
		{"the other bids are rejected at once", "propose v m; propose w m; accept-proposal m v; reject-proposal m all", "m reply 1-3 fulfilled; m reply 2-4 fulfilled; v perform 3 open"},
		{"a cancel to everyone", "request m v,w c=1; request m v c=2; request x v c=1; agree w m c=1; cancel m * c=1", "v reply 1-5 cancelled; w reply 1-4 fulfilled; v reply 2 open; v reply 3 open; w perform 4-5 cancelled"},
		{"an acceptance to everyone binds the bid that it names", "propose v m id=p; propose w m id=q; accept-proposal m all re=q", "m reply 1 open; m reply 2-3 fulfilled; w perform 3 open"},
		{"a result to everyone", "inform x all c=0; request a b c=1; inform b all c=1", "b reply 2-3 fulfilled"},
		{"news to everyone is no answer", "request a b; inform b all", "b reply 1 open"},
		{"a receiver named beside everyone counts once", "propose v m; propose v m; reject-proposal m v,all", "m reply 1-3 fulfilled; m reply 2 open"},
		{"KQML", "ask-one a b id=p; ask-all a b id=q; ask-if a b; sorry b a re=q; tell b a re=p", "b reply 1-5 fulfilled; b reply 2-4 fulfilled; b reply 3 open"},
		{"KQML's stream", "stream-all a b id=q; tell b a re=q; tell b a re=q; eos b a re=q", "b notify 1-4 fulfilled"},

		{"no such receiver", "request a b c=1 id=q; failure ams@h a c=1 re=q", "b reply 1-2 cancelled"},
		{"no such receiver, no ids", "request a b; failure ams a missing=b", "b reply 1-2 cancelled"},
		{"one receiver of several is missing", "cfp a b,c c=1 id=q; failure ams a c=1 re=q missing=c", "b reply 1 open; c reply 1-2 cancelled"},
		{"ams fails for itself", "request a b; request a ams; failure ams a", "b reply 1 open; ams reply 2-3 fulfilled"},
		{"ams owes too", "request a ams; request a b; failure ams a missing=b", "ams reply 1 open; b reply 2-3 cancelled"},
		{"only ams stands in", "request a b c=1 id=q; failure x a c=1 re=q", "b reply 1 open"},

		{"other conversation", "request a b c=1 id=q; request a b c=2 id=q; refuse b a c=2 re=q", "b reply 1 open; b reply 2-3 fulfilled"},
		{"other id", "request a b c=1 id=p; request a b c=1 id=q; refuse b a c=1 re=q", "b reply 1 open; b reply 2-3 fulfilled"},
		{"wrong id", "request a b c=1 id=p; refuse b a c=1 re=q", "b reply 1 open"},
		{"other creditor", "request a b id=q; request c b id=q; refuse b c re=q", "b reply 1 open; b reply 2-3 fulfilled"},
		{"id alone", "request a b c=1 id=q; agree b a re=q; inform b a c=1", "b reply 1-2 fulfilled; b perform 2-3 fulfilled"},
		{"conversation alone", "request a b c=1 id=q; inform b a c=1", "b reply 1-2 fulfilled"},
		{"one answer for two", "request a b; request a b; inform b a", "b reply 1-3 fulfilled; b reply 2 open"},
		{"by content", "request a b on=x; request a b on=y; refuse b a on=y", "b reply 1 open; b reply 2-3 fulfilled"},
		{"a result ends one debt", "request a b; agree b a; request a b; inform b a", "b reply 1-2 fulfilled; b perform 2-4 fulfilled; b reply 3 open"},
		{"reply-to", "request a b to=c id=q; agree b c re=q; inform b c re=q", "b reply 1-2 fulfilled; b perform 2-3 fulfilled"},
		{"case of names", "request Zoë@H B; inform b ZOË@h", "B reply 1-2 fulfilled"},
		{"names in Windows-1252", "request Ren\xe9 b; inform b Ren\xe8; inform b REN\xe9", "b reply 1-3 fulfilled"},
		{"other platform", "request a b@x; inform b@y a", "b@x reply 1 open"},
		{"receiver named twice", "request a b,B; inform b a", "b reply 1-2 fulfilled"},
		{"to itself", "propose a a", "a reply 1 open"},
		{"logged at both ends", "request a b id=q; request a b id=q; agree b a re=q; agree b a re=q; inform b a re=q; inform b a re=q",
			"b reply 1-3 fulfilled; b reply 2-4 fulfilled; b perform 3-5 fulfilled; b perform 4-6 fulfilled"},
		{"logged for each receiver", "cfp a b,c,d; cfp a b,c,d; refuse b a; cfp a b,c,d; refuse c a; refuse d a",
			"b reply 1-3 fulfilled; c reply 1-5 fulfilled; d reply 1-6 fulfilled"},
		{"called again", "cfp a b,c; refuse b a; refuse c a; cfp a b,c", "b reply 1-2 fulfilled; c reply 1-3 fulfilled; b reply 4 open; c reply 4 open"},
		{"more copies than receivers", "cfp a b,c; cfp a b,c; cfp a b,c", "b reply 1 open; c reply 1 open; b reply 3 open; c reply 3 open"},
		{"not quite a copy", "cfp a b,c id=p; cfp a b,c id=q", "b reply 1 open; c reply 1 open; b reply 2 open; c reply 2 open"},
		{"unknown performative", "haggle a b", ""},
	} {
		if got := outcome(casa.FIPA(), script(test.messages)); got != test.want {
			t.Errorf("%s: %s\n got %s\nwant %s", test.name, test.messages, got, test.want)
		}
	}
}

// The paper's Figure 5 shows no ids at all.
func TestTheMeetingNeedsNoIDs(t *testing.T) {
	got := outcome(casa.CASA(), script("request a b; agree b a; ack a b; propose-discharge b a; ack a b; confirm a b; ack b a"))
	want := "b ack 1-2 fulfilled; b reply 1-2 fulfilled; a ack 2-3 fulfilled; b perform 2-6 fulfilled; b propose-discharge 2-4 fulfilled; " +
		"a ack 4-5 fulfilled; a reply-propose-discharge 4-6 fulfilled; b ack 6-7 fulfilled"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestOffersAndFailuresUnderCASA(t *testing.T) {
	for messages, want := range map[string]string{
		"propose b a id=1; accept-proposal a b re=1":              "a reply 1-2 fulfilled; b perform 2 open; b propose-discharge 2 open",
		"propose b a id=1; accept-proposal a b re=1; failure b a": "a reply 1-2 fulfilled; b perform 2-3 violated; b propose-discharge 2-3 violated",
		"request a b id=1; agree b a re=1; failure b a re=1":      "b reply 1-2 fulfilled; b perform 2-3 violated; b propose-discharge 2-3 violated",
		"request a b id=1; agree b a re=1; refuse b a re=1":       "b reply 1-2 fulfilled; b perform 2-3 violated; b propose-discharge 2-3 violated",
		"request a b id=1; failure b a re=1":                      "b reply 1-2 fulfilled",
	} {
		if got := outcome(casa.CASA().Without("P-inform", "P-ack"), script(messages)); got != want {
			t.Errorf("%s\n got %s\nwant %s", messages, got, want)
		}
	}
}

func anyMessage(p *casa.Policies) *rapid.Generator[acl.Message] {
	agent, id := rapid.SampledFrom([]string{"a", "b", "ams"}), rapid.SampledFrom([]string{"", "1", "2"})
	return rapid.Custom(func(t *rapid.T) acl.Message {
		return acl.Message{
			Performative: rapid.SampledFrom(p.Distinct()).Draw(t, "performative"),
			Sender:       agent.Draw(t, "sender"), Receivers: rapid.SliceOfN(agent, 1, 2).Draw(t, "receivers"), Content: id.Draw(t, "content"),
			ConversationID: id.Draw(t, "conversation"), ReplyWith: id.Draw(t, "reply-with"), InReplyTo: id.Draw(t, "in-reply-to"),
		}
	})
}

func TestObserverIsApplyAndCommit(t *testing.T) {
	for _, p := range []*casa.Policies{casa.CASA(), casa.FIPA()} {
		rapid.Check(t, func(t *rapid.T) {
			o := casa.NewObserver(p)
			var record []casa.Commitment
			for i, m := range rapid.SliceOfN(anyMessage(p), 10, 40).Draw(t, "messages") {
				effect, before := o.Observe(m), record
				if effect.CopyOf == 0 {
					record = p.Commit(record, p.Apply(i+1, m))
				}
				if !slices.Equal(record, o.Record()) {
					t.Fatalf("after message %d, commit gives %v and the observer %v", i+1, record, o.Record())
				}
				if len(record) != len(before)+len(effect.Added)-len(effect.Ended) {
					t.Fatalf("message %d: %+v does not lead from %v to %v", i+1, effect, before, record)
				}
				for _, c := range effect.Ended {
					matched := slices.ContainsFunc(effect.Operators, func(op casa.Operator) bool {
						op.Debtor = cmp.Or(op.Debtor, c.Debtor)
						return op.Delete && p.Match(op.Commitment, []casa.Commitment{c}) != nil
					})
					if !matched || c.Conversation != "" && m.ConversationID != "" && c.Conversation != m.ConversationID {
						t.Fatalf("message %d has ended %v", i+1, c)
					}
				}
			}
		})
	}
}

func TestTheOrderOfAFileDoesNotMatter(t *testing.T) {
	for _, name := range []string{"casa", "fipa"} {
		parts := strings.Split(casa.Source(name), "\n  P-")
		rapid.Check(t, func(t *rapid.T) {
			shuffled := append(parts[:1:1], rapid.Permutation(parts[1:]).Draw(t, "policies")...)
			p, q := parse(t, casa.Source(name)), parse(t, strings.Join(shuffled, "\n  P-"))
			messages := rapid.SliceOfN(anyMessage(p), 10, 40).Draw(t, "messages")
			if want, got := outcome(p, messages), outcome(q, messages); got != want {
				t.Fatalf("\n got %s\nwant %s", got, want)
			}
		})
	}
}

package area

import (
	"errors"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/internal/wire"
)

func TestAMessageArrivesInItsReceiversForm(t *testing.T) {
	f := listening(t, Config{})
	alice, bob := f.agent("alice"), f.member("Bob")
	alice.say(`(REQUEST :receiver (set bob BOB) :content "two\" lines` + "\n" + `)" :ontology parcels :x-domain room)`)
	if e := bob.hear("request alice>Bob two\" lines\n)"); bob.reader.Form() != wire.JSON || len(e.Other) != 1 || wire.Get(&e, "ontology") != "parcels" {
		t.Errorf("bob got %v", e)
	}
	bob.hearNothing()
	f.wantRecord("Bob owes alice reply")
	bob.say(`{"performative": "refuse", "sender": "bob", "receiver": "alice"}`)
	if alice.hear("refuse Bob>alice"); alice.reader.Form() != wire.String {
		t.Error("alice was sent JSON")
	}
	f.wantRecord("")
}

func TestWhatIsTurnedDownIsNeitherDeliveredNorRecorded(t *testing.T) {
	f := listening(t, Config{})
	alice, bob := f.agent("alice"), f.member("bob")
	before := f.logged()
	for text, want := range map[string]string{
		"(request :sender bob :receiver bob)": `refuse lac>alice this connection speaks as "alice"`,
		"(request :sender lac :receiver bob)": "refuse lac>alice",
		"(request :receiver nobody)":          `failure lac>alice no agent "nobody"`,
		"(request :content x)":                "not-understood lac>alice it has no receiver",
		"(requst :receiver bob)":              `not-understood lac>alice the policies of this area have no performative "requst"; did you mean "request"?`,
		"hello":                               "not-understood lac>alice it is not one message",
		"(request :receiver room :content x)": "refuse room>alice alice is not a member",
	} {
		alice.say("%s", text)
		alice.hear(want)
	}
	if after := f.logged(); after != before {
		t.Errorf("the log has gained %s", after[len(before):])
	}
	bob.hearNothing()
}

func TestANameHasOneHolder(t *testing.T) {
	f := listening(t, Config{})
	alice := f.agent("alice")
	for _, name := range []string{"ALICE", "lac", "lac@elsewhere", "room", " ", strings.Repeat("x", MaxName+1)} {
		c := f.connect()
		c.say("(inform :sender %q :receiver alice)", name)
		c.hear("refuse lac>")
		c.hearEnd()
	}
	alice.hearNothing()
	alice.Close()
	f.wantAgents("")
	f.agent("alice")
}

func TestTheCoordinator(t *testing.T) {
	f := listening(t, Config{Name: "here"})
	alice := f.agent("alice")
	f.agent("bob smith")
	for content, want := range map[string]string{
		"list":                `inform lac>alice alice "bob smith" lac room`,
		"(resolve ALICE)":     "inform lac>alice alice@here",
		`resolve "bob smith"`: "inform lac>alice bob smith@here",
		"resolve(room)":       "inform lac>alice room@here",
		"resolve carol":       "failure lac>alice no agent",
		"register carol":      "refuse lac>alice",
		"start sh":            "refuse lac>alice the operator",
		"resolve":             "not-understood lac>alice the coordinator takes",
		"dance":               "not-understood lac>alice the coordinator takes",
	} {
		alice.say(`{"performative": "request", "receiver": "lac", "content": %q, "reply-with": "q", "conversation-id": "c"}`, content)
		if e := alice.hear(want); e.InReplyTo != "q" || e.ConversationID != "c" {
			t.Errorf("%s: the answer is %v", content, e)
		}
	}
	f.wantRecord("")
}

func TestAContractNetThroughADomain(t *testing.T) {
	f := listening(t, Config{})
	boss, van, bike, outsider := f.member("boss"), f.member("van"), f.member("bike"), f.agent("outsider")
	say := func(from *client, text, want string) {
		t.Helper()
		from.say("(%s :receiver room :conversation-id c)", text)
		for _, c := range []*client{boss, van, bike} {
			if c != from {
				c.hear(want)
			}
		}
	}
	say(boss, "cfp :reply-with call", "cfp boss>van,bike")
	f.wantRecord("van owes boss reply, bike owes boss reply")
	say(van, "propose :in-reply-to call :reply-with v", "propose van>boss")
	say(bike, "propose :reply-with b", "propose bike>boss")
	f.wantRecord("boss owes van reply, boss owes bike reply")
	say(boss, "accept-proposal :in-reply-to b :content parcel", "accept-proposal boss>bike")
	say(boss, "reject-proposal :in-reply-to v", "reject-proposal boss>van")
	f.wantRecord("bike owes boss perform")
	say(van, "inform :content news", "inform van>room news")
	say(bike, "failure", "failure bike>boss")
	f.wantRecord("")
	f.wantReported(Violated, `bike violated its commitment to boss: perform "parcel" in conversation c, by its failure`)
	boss.hearNothing()
	outsider.hearNothing()
}

func TestACallToAnEmptyRoomIsRefused(t *testing.T) {
	f := listening(t, Config{})
	alice := f.member("alice")
	alice.say("(inform :receiver room)(cfp :receiver room)")
	alice.hear("refuse room>alice room has no other member")
	f.wantRecord("")
}

// This is the conversation of Figure 7.
func TestJoiningUnderThePapersPolicies(t *testing.T) {
	f := listening(t, Config{Policies: casa.CASA()})
	var clients []*client
	for _, name := range []string{"alice", "bob"} {
		c := f.connect()
		c.say("(request :sender %s :receiver room :content join)", name)
		done := c.hear("done room>" + name + " join")
		f.wantRecord(name + " owes room reply-propose-discharge, " + name + " owes room ack")
		c.say("(ack :receiver room :in-reply-to %s)(confirm :receiver room :in-reply-to %[1]s)", done.ReplyWith)
		c.hear("ack room>" + name)
		f.wantRecord("")
		clients = append(clients, c)
	}
	clients[1].say("(inform :receiver room :content first)")
	clients[0].hear("inform bob>alice first")
}

func TestPoliciesThatKnowNoRequest(t *testing.T) {
	policies, err := casa.Parse("mine", []byte(`
version: 1
performatives: {order: []}
actions: {deliver: []}
policies: {P-order: {performative: order, operators: [{add: deliver, debtor: receiver}]}}`))
	must(t, err)
	f := listening(t, Config{Policies: policies})
	alice, bob := f.member("alice"), f.member("bob")
	alice.say("(order :receiver room)")
	bob.hear("order alice>bob")
	f.wantRecord("bob owes alice deliver")
}

func TestTheSecret(t *testing.T) {
	f := listening(t, Config{Secret: "sesame"})
	for _, given := range []string{"", ":x-secret sesam"} {
		c := f.connect()
		c.say("(request :sender a :receiver room :content join %s)", given)
		c.hear("refuse lac>a the first message must give")
		c.hearEnd()
	}
	c := f.connect()
	c.say("(inform :sender a :receiver a :X-Secret sesame)")
	if e := c.hear("inform a>a"); strings.Contains(e.String()+f.logged(), "sesame") {
		t.Errorf("the secret is in %v or in %s", e, f.logged())
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWhatCannotBeLoggedIsNotDelivered(t *testing.T) {
	f := listening(t, Config{Log: fullDisk{}})
	c := f.connect()
	c.say("(inform :sender a :receiver a)")
	c.hearEnd()
	if <-f.Failed(); f.Close() != errFull {
		t.Errorf("it stopped with %v", f.Close())
	}
}

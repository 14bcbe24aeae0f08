package area

import (
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func (c *client) endInput() { must(c.t, c.Conn.(*net.TCPConn).CloseWrite()) }

func (f *fixture) wantAgents(want string) {
	f.t.Helper()
	eventually(f.t, want, func() string { return strings.Join(f.Snapshot().Agents, " ") })
}

func TestLeavingWithACommitmentOpenIsReportedOnce(t *testing.T) {
	f := listening(t, Config{})
	alice, bob, carol := f.member("alice"), f.member("bob"), f.member("carol")
	alice.say("(request :receiver room :content x)")
	bob.hear("request alice>bob,carol")
	bob.say("(request :receiver room :content withdraw)")
	bob.hear("inform room>bob withdraw")
	bob.say("(request :receiver room :content withdraw)")
	bob.hear("refuse room>bob")
	bob.Close()
	carol.Close()
	f.wantReported(LeftOpen, `bob left room with an open commitment to alice: reply "x"`, `carol left room with an open commitment to alice: reply "x"`)
	alice.say("(request :receiver room :content members)")
	if e := alice.hear("inform room>alice"); e.Content != "alice" {
		t.Errorf("the members are %s", e.Content)
	}
}

func TestAnAnswerToOneWhoHasGoneCounts(t *testing.T) {
	f := listening(t, Config{})
	alice, bob := f.connect(), f.agent("bob")
	alice.say("(request :sender alice :receiver bob :x-no-wait true)")
	bob.hear("request")
	alice.Close()
	f.wantAgents("bob")
	bob.say("(inform :receiver alice)")
	bob.hear("failure lac>bob")
	f.wantRecord("")
}

func TestAClientThatHasSaidAllStillGetsItsAnswers(t *testing.T) {
	c := listening(t, Config{}).connect()
	c.Write([]byte("(request :sender a :receiver room :content join)(request :receiver room :content members)"))
	c.endInput()
	c.hear("inform room>a join")
	c.hear("inform room>a a")
	c.hearEnd()
}

func TestAClientThatHasSaidAllGetsWhatItIsOwedAndNoMore(t *testing.T) {
	for name, route := range map[string]struct {
		apart    bool
		receiver string
	}{"direct": {false, "bob"}, "through a domain": {false, "room"}, "over a link": {true, "bob"}, "through a far domain": {true, "room"}} {
		t.Run(name, func(t *testing.T) {
			west, home := linked(t)
			others := ""
			if !route.apart {
				home, others = west, "bob"
			}
			bob, alice := west.member("bob"), home.member("alice")
			alice.say("(request :receiver %s :reply-with q)", route.receiver)
			alice.endInput()
			bob.hear("request alice>bob")
			home.wantAgents(others)
			bob.say("(inform :receiver room :conversation-id news)")
			for _, performative := range []string{"agree", "inform"} {
				bob.say("(%s :receiver %s :in-reply-to q)", performative, strings.Replace(route.receiver, "bob", "alice", 1))
				alice.hear(performative + " bob>alice")
			}
			alice.hearEnd()
			bob.hearNothing()
			west.wantRecord("")
			home.wantRecord("")
		})
	}
}

func TestAClientThatHasSaidAllGetsTheAnswerOfAFarDomain(t *testing.T) {
	_, east := linked(t)
	c := east.connect()
	c.say("(request :sender a :receiver room :content join)")
	c.endInput()
	c.hear("inform room>a join")
	c.hearEnd()
}

func TestAnAgentThatAwaitsAnswersHasLeft(t *testing.T) {
	f := listening(t, Config{})
	alice, bob := f.member("alice"), f.member("bob")
	bob.say("(request :receiver alice)")
	alice.hear("request bob>alice")
	alice.say("(request :receiver bob)")
	alice.endInput()
	bob.hear("request alice>bob")
	f.wantReported(LeftOpen, "alice left room with an open commitment to bob: reply")
	bob.say("(cfp :receiver alice :conversation-id new)")
	bob.hear("failure lac>bob no agent")
	again := f.agent("alice")
	alice.hearEnd()
	bob.say("(inform :receiver alice)")
	again.hear("inform bob>alice")
}

func TestAnAgentThatAwaitsAnswersHasLeftOtherAreasToo(t *testing.T) {
	west, east := linked(t)
	bob, alice := west.member("bob"), east.member("alice")
	bob.say("(request :receiver alice)")
	alice.hear("request bob>alice")
	alice.say("(request :receiver bob)")
	alice.endInput()
	bob.hear("request alice>bob")
	west.wantReported(LeftOpen, "alice left room with an open commitment to bob: reply")
	bob.say("(request :receiver lac :content list)")
	bob.hear("inform lac>bob bob lac")
	bob.say("(request :receiver lac :content (resolve alice))")
	bob.hear("failure lac>bob no agent")
	bob.say("(cfp :receiver alice :conversation-id new)")
	bob.hear("failure lac>bob no agent")
	bob.say("(inform :receiver alice)")
	alice.hear("inform bob>alice")
	alice.hearEnd()
}

func TestAnAnswerIsNotAwaitedForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := inProcess(t, Config{})
		alice, bob := f.agent("alice"), f.agent("bob")
		alice.say("(request :receiver bob)")
		bob.hear("request")
		alice.Close()
		time.Sleep(answerTimeout + time.Second)
		bob.say("(inform :receiver alice)")
		bob.hear("failure lac>bob")
	})
}

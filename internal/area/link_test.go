package area

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/wire"
)

// linked starts the area west, with the domain "room", and east, which lists it as a peer.
func linked(t *testing.T) (west, east *fixture) {
	west = listening(t, Config{Name: "west"})
	return west, listening(t, Config{Name: "east", Domains: []string{}, Peers: []string{west.address}})
}

func TestALinkServesBothWaysInOrder(t *testing.T) {
	west, east := linked(t)
	alice, bob := west.agent("alice"), east.agent("bob")
	alice.say("(request :receiver bob :ontology parcels)")
	if e := bob.hear("request alice>bob"); len(e.Other) != 1 || wire.Get(&e, "ontology") != "parcels" {
		t.Errorf("bob got %v", e)
	}
	west.wantRecord("bob owes alice reply")
	east.wantRecord("bob owes alice reply")
	for i := range 300 {
		bob.say("(inform :receiver %s :content %d.)", []string{"alice", "alice@west", "alice@" + west.address}[i%3], i)
	}
	for i := range 300 {
		alice.hear(fmt.Sprint("inform bob>alice ", i, "."))
	}
	west.wantRecord("")
	east.wantRecord("")
	bob.say("(request :receiver lac :content list)")
	bob.hear("inform lac>bob alice bob lac lac@west room")
	bob.say(`(request :receiver lac@west :content "resolve bob")`)
	bob.hear("inform lac@west>bob bob@east")
	bob.say("(inform :receiver nobody@west)")
	bob.hear("failure lac>bob")
	east.wantRecord("")
}

func TestTwoAgentsOfOneName(t *testing.T) {
	west, east := linked(t)
	here, there := west.agent("bob"), east.agent("bob")
	there.say("(request :receiver bob@west)")
	here.hear("request bob@east>bob")
	here.say("(inform :sender bob@east :receiver bob)")
	here.hear("refuse lac>bob")
	here.say("(inform :receiver bob@east)")
	there.hear("inform bob@west>bob")
	west.wantRecord("")
	east.wantRecord("")
}

func TestALinkSpeaksOnlyForItsOwnAgents(t *testing.T) {
	f := listening(t, Config{Name: "west"})
	alice := f.agent("alice")
	f.agent("bob")
	peer := f.connect()
	peer.say("(inform :sender lac :receiver lac :content peer :x-area east)")
	peer.say(`(inform :sender lac :receiver lac :content "agent bob")`)
	for _, sender := range []string{"bob", "bob@west", "lac@west", "carol@east", "bob@east"} {
		peer.say("(inform :sender %s :receiver alice@west :x-to alice@west)", sender)
	}
	alice.hear("inform bob@east>alice")
	peer.say("(inform :sender bob@west :receiver alice@west :x-to alice@west :x-domain hall)")
	alice.hear("inform bob@west@east>alice")
}

func TestADomainWithMembersInAnotherArea(t *testing.T) {
	west, east := linked(t)
	alice, bob, carol := west.member("alice"), east.member("bob"), east.member("carol")
	bob.say("(cfp :receiver room :conversation-id c)")
	alice.hear("cfp bob>alice,carol")
	carol.hear("cfp bob>alice,carol")
	for _, f := range []*fixture{west, east} {
		f.wantRecord("alice owes bob reply, carol owes bob reply")
	}
	carol.say("(refuse :receiver room :conversation-id c)")
	bob.hear("refuse carol>bob")
	alice.hear("refuse carol>bob")
	alice.say("(propose :receiver bob :conversation-id c)")
	bob.hear("propose alice>bob")
	for _, f := range []*fixture{west, east} {
		f.wantRecord("bob owes alice reply")
	}
	east.Close()
	west.wantReported(LeftOpen, "bob left room with an open commitment to alice: reply in conversation c")
	west.wantReported(Unlinked, "lost the link to the area east")
}

func TestAreasThatListEachOther(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	west := listening(t, Config{Name: "west", Peers: []string{listener.Addr().String()}}) // which does not answer yet
	east := inProcess(t, Config{Name: "east", Domains: []string{}, Peers: []string{west.address}})
	east.Serve(listener)
	alice, bob := west.member("alice"), east.member("bob")
	eventually(t, "2", func() (links string) {
		west.exclusively(func() { links = fmt.Sprint(len(west.links)) })
		return links
	})
	bob.say("(inform :receiver room :content once)")
	alice.hear("inform bob>room once")
	alice.say("(inform :receiver room :content back)")
	bob.hear("inform alice>room back")
	alice.hearNothing()
}

func TestAPeerNeedsTheSecretAndANameOfItsOwn(t *testing.T) {
	west := listening(t, Config{Name: "west", Secret: "sesame"})
	for want, config := range map[string]Config{
		"linked to the area west": {Name: "east", Secret: "sesame"},
		"this area's secret":      {Name: "east", Secret: "other"},
		"both areas are called":   {Name: "west", Secret: "sesame"},
	} {
		config.Peers = []string{west.address}
		f := inProcess(t, config)
		eventually(t, "true", func() string { return fmt.Sprint(strings.Contains(f.reported(Linked, Unlinked), want)) })
	}
}

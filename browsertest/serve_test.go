package browsertest

import (
	"context"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/casa/live"
	"github.com/sccheck/sccheck/internal/area"
	"github.com/sccheck/sccheck/internal/livepage"
)

// awaitText is wantText for a page that changes by itself.
func (b *browser) awaitText(t *testing.T, selector, want string) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for b.eval(t, "visible(`"+selector+"`).map((e) => e.textContent)") != want && time.Now().Before(deadline) {
		time.Sleep(100 * time.Millisecond)
	}
	b.wantText(t, selector, want)
}

func TestTheLivePageFollowsAContractNet(t *testing.T) {
	const (
		room    = `<i>room</i>`
		manager = `<img src=x onerror=alert(1)>`
		van     = `</td></table><script>alert(2)</script>`
		bike    = `"bike" &amp; co`
		task    = `<svg onload=alert(3)><b>parcel</b>`
	)
	b := startBrowser(t)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	listen := func() net.Listener {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(err)
		return listener
	}
	place, err := area.New(area.Config{Name: "</title><u>shop", Policies: casa.FIPA(), Domains: []string{room}})
	check(err)
	defer place.Close()
	agents, browsers, server := listen(), listen(), livepage.NewServer(place, "")
	place.Serve(agents)
	go server.Serve(browsers)
	defer server.Close()
	address := "http://" + browsers.Addr().String() + "/"
	b.do(t, chromedp.Navigate(address))
	b.wantText(t, ".domain li", "none")

	member := func(name string, actions map[string]live.Action) *live.Agent {
		agent, err := live.Dial(t.Context(), agents.Addr().String(), live.Config{Name: name, Actions: actions})
		check(err)
		t.Cleanup(func() { agent.Close() })
		check(agent.Join(t.Context(), room))
		return agent
	}
	bid := live.Action{Do: func(context.Context, casa.Commitment) (live.Answer, error) {
		return live.Answer{Performative: "propose"}, nil
	}}
	boss, bidder, idler := member(manager, nil), member(van, map[string]live.Action{"reply": bid}), member(bike, nil)
	say := func(from *live.Agent, performative, to string) {
		check(from.Send(acl.Message{Performative: performative, Receivers: []string{to}, Content: task, ConversationID: "<hr>"}))
	}
	owes := func(debtor, creditor, action string) string {
		return debtor + " owes " + creditor + ": " + action + " " + task
	}

	say(boss, "cfp", room)
	b.awaitText(t, "#commitments .open .wide", owes(manager, van, "reply")+","+owes(bike, manager, "reply"))
	b.wantText(t, ".domain li", manager+","+van+","+bike)
	b.want(t, "visible('#commitments .open s').length", "0")
	b.wantText(t, "#messages tr:first-child td:nth-child(n+2)", strings.Join([]string{"propose", van, manager, task, "<hr>"}, ","))

	say(boss, "accept-proposal", van)
	b.awaitText(t, "#commitments .open .wide", owes(van, manager, "perform")+","+owes(bike, manager, "reply"))
	say(bidder, "failure", manager)
	check(idler.Close())
	b.awaitText(t, ".domain li", manager+","+van)
	b.awaitText(t, "#commitments .violated s", owes(van, manager, "perform"))
	b.want(t, "new Set(visible('#commitments tr:not(.open) .wide > *').map((e) => getComputedStyle(e).textDecorationLine)).values().toArray()", "line-through")
	b.want(t, "visible('#reports li').map((e) => e.className).sort()", "left-open,violated")

	check(server.Close())
	b.awaitText(t, "#offline", "The area does not answer. This is the last that it showed.")
	b.do(t, chromedp.EmulateViewport(phone.width, phone.height))
	b.want(t, "document.documentElement.scrollWidth <= innerWidth", "true")
	b.want(t, "document.querySelectorAll('body :is(i, img, script, svg, b, hr, u)').length", "0")
	b.want(t, "document.title", "Area </title><u>shop · sccheck")
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, event := range b.events {
		if page, _ := strings.CutPrefix(event, address); page != "" && page != "page.css" && page != "page.js" && event != "data:," {
			t.Errorf("the page has caused %s", event)
		}
	}
}

package area

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/wire"
)

// handoverTimeout is how long a connection waits for its name, whose last holder may have hung up a moment ago.
const handoverTimeout = 300 * time.Millisecond

// A connection is that of an agent, or of another area.
type connection struct {
	net.Conn
	reader  *wire.Reader
	outbox  *outbox
	written chan struct{} // closed when the outbox is done
	left    chan struct{} // closed when the name is free again

	// These are under the area's lock.
	name    string    // of its agent, from the first message on
	form    wire.Form // of that message, and of all that it is sent
	link    *link     // if it is another area's
	visited []string  // the other areas to whose domains its agent has spoken
	dropped bool
}

func (a *Area) open(conn net.Conn) *connection {
	c := &connection{
		Conn: conn, reader: wire.NewReader(conn, wire.MaxMessage), outbox: newOutbox(conn),
		written: make(chan struct{}), left: make(chan struct{}),
	}
	c.SetReadDeadline(time.Now().Add(nameTimeout))
	a.connections = append(a.connections, c)
	go func() {
		defer close(c.written)
		c.outbox.run()
	}()
	return c
}

// hangUp ends a connection once it has been sent all that is queued.
func (a *Area) hangUp(c *connection) {
	a.exclusively(func() { a.leave(c) })
	close(c.left)
	c.outbox.finish()
	<-c.written
	if tcp, ok := c.Conn.(*net.TCPConn); ok && a.ctx.Err() == nil {
		// To close with input unread would reset the connection, and might destroy the notice that says why.
		tcp.CloseWrite()
		tcp.SetReadDeadline(time.Now().Add(patience))
		io.Copy(io.Discard, tcp)
	}
	c.Close()
	a.exclusively(func() {
		a.connections = slices.DeleteFunc(a.connections, func(other *connection) bool { return other == c })
	})
}

// drop cuts a connection off at once.
func (a *Area) drop(c *connection, reason string) {
	if !c.dropped {
		c.dropped = true
		c.outbox.finish()
		c.Close()
		who := cmp.Or(c.name, c.RemoteAddr().String())
		a.report(Event{Kind: Dropped, Agent: c.name, Text: who + " was disconnected: " + reason})
	}
}

// send queues bytes for a connection.
func (a *Area) send(c *connection, message []byte) {
	if !c.outbox.put(message) && !slices.Contains(a.overfull, c) {
		a.overfull = append(a.overfull, c)
	}
}

// converse reads a connection to its end.
func (a *Area) converse(c *connection) {
	defer a.hangUp(c)
	e, ok := a.nextMessage(c)
	for ok && e.Sender == "" {
		a.tell(c, notice(notUnderstood, &e, "the first message must name its agent as the sender"))
		e, ok = a.nextMessage(c)
	}
	if !ok {
		return
	}
	if subtle.ConstantTimeCompare([]byte(wire.Get(&e, wire.Secret)), []byte(a.config.Secret)) == 0 && a.config.Secret != "" {
		a.tell(c, notice(refuse, &e, "the first message must give this area's secret as "+wire.Secret))
		return
	}
	if isGreeting(&e) {
		a.acceptLink(c, &e)
		return
	}
	if err := a.register(c, e.Sender); err != nil {
		a.tell(c, notice(refuse, &e, err.Error()))
		return
	}
	if len(e.Receivers) == 0 {
		e.Receivers = []string{wire.Coordinator}
	}
	for ; ok; e, ok = a.nextMessage(c) {
		a.receive(c, e)
	}
}

// nextMessage answers broken text until it finds a message. It returns false when no more can be read.
func (a *Area) nextMessage(c *connection) (acl.Envelope, bool) {
	for a.ctx.Err() == nil {
		e, err := c.reader.Read()
		if err == nil {
			return e, true
		}
		if broken, ok := errors.AsType[*wire.Broken](err); ok {
			a.tell(c, notice(notUnderstood, &e, broken.Reason))
			continue
		}
		switch {
		case errors.Is(err, wire.ErrTooLong):
			a.tell(c, notice(refuse, &e, fmt.Sprintf("the message is longer than the limit of %d MiB; closing", wire.MaxMessage>>20)))
		case errors.Is(err, wire.ErrHTTP):
			a.tell(c, notice(refuse, &e, err.Error()))
		case errors.Is(err, os.ErrDeadlineExceeded) && a.ctx.Err() == nil:
			a.tell(c, notice(refuse, &e, fmt.Sprintf("no message named an agent within %v; closing", nameTimeout)))
		}
		break
	}
	return acl.Envelope{}, false
}

// tell sends a notice to a connection, from the goroutine that reads it.
func (a *Area) tell(c *connection, n acl.Envelope) {
	a.exclusively(func() {
		form := c.reader.Form()
		if c.name != "" {
			form, n.Receivers = c.form, []string{c.name}
		}
		a.send(c, form.Encode(&n))
	})
}

func checkName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a name cannot be blank")
	case len(name) > MaxName:
		return fmt.Errorf("a name has at most %d bytes", MaxName)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q has a control code", name)
	}
	return nil
}

// register gives a connection its agent's name.
func (a *Area) register(c *connection, name string) error {
	if bare, area := splitName(name); wire.Same(area, a.config.Name) {
		name = bare
	}
	if err := checkName(name); err != nil {
		return err
	}
	holder, err := a.claim(c, name)
	if holder != nil {
		select {
		case <-holder.left:
			_, err = a.claim(c, name)
		case <-time.After(handoverTimeout):
		}
	}
	return err
}

// claim takes a name if it is free. If an agent has it, the error comes with that agent's connection.
func (a *Area) claim(c *connection, name string) (holder *connection, err error) {
	a.exclusively(func() {
		bare, area := splitName(name)
		if p := a.findLocal(name); p.kind != absent || wire.Same(bare, wire.Coordinator) || a.isArea(area) {
			holder, err = p.connection, fmt.Errorf("the name %q is taken", name)
			return
		}
		c.name, c.form = name, c.reader.Form()
		a.agents[wire.Fold(name)] = c
		a.clearDeadline(c)
		a.announce(agentHere, name)
		a.reviewMembers()
		a.started(name)
	})
	return holder, err
}

// clearDeadline lets a connection be silent for as long as it likes, unless the area has stopped meanwhile.
func (a *Area) clearDeadline(c *connection) {
	if a.ctx.Err() == nil {
		c.SetReadDeadline(time.Time{})
	}
}

// leave forgets the agent or the area of a connection.
func (a *Area) leave(c *connection) {
	switch {
	case c.link != nil:
		a.unlink(c.link)
	case c.name != "":
		delete(a.agents, wire.Fold(c.name))
		a.announce(agentGone, c.name)
		a.reviewMembers()
		a.reportDebts(c.name, "", func(string) bool { return true })
	}
}

// receive takes a message from an agent.
func (a *Area) receive(c *connection, e acl.Envelope) {
	if a.needsPeers(&e) {
		a.catchUp()
	}
	echo := wire.Get(&e, wire.Echo)
	e.Other = slices.DeleteFunc(e.Other, wire.Reserved)
	a.exclusively(func() {
		claimed := e.Sender
		e.Sender = c.name
		switch {
		case claimed != "" && a.find(claimed).connection != c:
			a.turnDown(notice(refuse, &e, fmt.Sprintf("this connection speaks as %q, and as no other", c.name)))
		case len(e.Receivers) == 0:
			a.turnDown(notice(notUnderstood, &e, "it has no receiver"))
		default:
			a.route(e, echo != "")
		}
	})
}

// unknownPerformative says why the policies cannot judge a message, if they cannot. A request always passes, since
// the coordinator and the domains must be reachable under any policies.
func (a *Area) unknownPerformative(performative string) string {
	known := a.config.Policies.Performatives()
	if known.Has(performative) || performative == request {
		return ""
	}
	reason := fmt.Sprintf("the policies of this area have no performative %q", shorten(performative))
	if near, ok := nearmiss.Find(shorten(performative), known.Names()); ok {
		reason += fmt.Sprintf("; did you mean %q?", near)
	}
	return reason
}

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
	"time"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/wire"
)

// A connection is that of an agent, or of another area.
type connection struct {
	net.Conn
	reader  *wire.Reader
	outbox  *outbox
	written chan struct{} // closed when the outbox is done
	left    chan struct{} // closed when the name is free again

	answered chan struct{} // nudged when a commitment to its agent ends, after that has left
	saidAll  bool          // its input has ended, with no error
	noWait   bool          // its agent wants no answers after that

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
		written: make(chan struct{}), left: make(chan struct{}), answered: make(chan struct{}, 1),
	}
	c.SetReadDeadline(time.Now().Add(nameTimeout))
	a.connections = append(a.connections, c)
	go func() {
		defer close(c.written)
		c.outbox.run()
	}()
	return c
}

// hangUp ends a connection once it has been sent its answers, and all that is queued.
func (a *Area) hangUp(c *connection) {
	if c.wantsAnswers() && len(c.visited) > 0 {
		a.syncLinks(a.ctx) // what a domain of another area owes it is not on this one's record
	}
	a.exclusively(func() { a.leave(c) })
	close(c.left)
	a.awaitAnswers(c)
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
	c.noWait = wire.Get(&e, wire.NoWait) != ""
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
		case err == io.EOF:
			c.saidAll = true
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

// clearDeadline lets a connection be silent for as long as it likes, unless the area has stopped meanwhile.
func (a *Area) clearDeadline(c *connection) {
	if a.ctx.Err() == nil {
		c.SetReadDeadline(time.Time{})
	}
}

package area

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/sccheck/sccheck/internal/wire"
)

const redialInterval = 500 * time.Millisecond

// A peer is an area to which this one keeps a link.
type peer struct {
	address string
	hurry   chan struct{} // cuts the wait for the next attempt short

	// These are under the area's lock.
	linked  bool
	waiting []chan struct{} // closed after the next attempt
}

// keepLinked dials a peer whenever it has no link to it, until the area stops.
func (a *Area) keepLinked(p *peer) {
	reported := false
	for a.ctx.Err() == nil {
		var waiting []chan struct{}
		a.exclusively(func() { waiting, p.waiting = p.waiting, nil })
		c, err := a.dial(p.address)
		a.exclusively(func() {
			p.linked = err == nil
			if p.linked {
				waiting, p.waiting = append(waiting, p.waiting...), nil
			} else if !reported && !a.closing {
				a.report(Event{Kind: Unlinked, Text: fmt.Sprintf("cannot reach the peer %s, and will keep trying: %v", p.address, err)})
			}
		})
		reported = true
		for _, attempted := range waiting {
			close(attempted)
		}
		if err == nil {
			a.readLink(c.link)
			a.exclusively(func() { p.linked = false })
		}
		if c != nil {
			a.tasks.Go(func() { a.hangUp(c) })
		}
		select {
		case <-p.hurry:
		case <-time.After(redialInterval):
		case <-a.ctx.Done():
		}
	}
}

// dial makes a link. If it returns a connection, even with an error, the caller must hang up.
func (a *Area) dial(address string) (c *connection, err error) {
	conn, err := (&net.Dialer{Timeout: peerTimeout}).DialContext(a.ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	a.exclusively(func() {
		c = a.open(conn)
		c.SetReadDeadline(time.Now().Add(peerTimeout))
		a.send(c, wire.JSON.Encode(new(wire.With(a.greeting(), wire.Secret, a.config.Secret))))
	})
	hello, err := c.reader.Read()
	if err != nil {
		return c, err
	}
	a.exclusively(func() {
		err = a.checkGreeting(&hello)
		if err == nil {
			a.addLink(c, &hello, address)
		}
	})
	return c, err
}

// catchUp waits, for a short time, until this area knows of every agent that was in the others when it was called.
func (a *Area) catchUp() {
	ctx, cancel := context.WithTimeout(a.ctx, peerTimeout)
	defer cancel()
	var attempts signals
	a.exclusively(func() {
		for _, p := range a.peers {
			if !p.linked {
				p.waiting = append(p.waiting, attempts.add())
				nudge(p.hurry)
			}
		}
	})
	attempts.await(ctx)
	a.syncLinks(ctx)
}

// syncLinks waits, for a short time, until each linked area has dealt with all that it has been sent.
func (a *Area) syncLinks(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, peerTimeout)
	defer cancel()
	var answers signals
	a.exclusively(func() {
		for _, l := range a.links {
			l.syncs = append(l.syncs, answers.add())
			a.sendControl(l, syncAsked, "")
		}
	})
	answers.await(ctx)
}

// signals are channels that others will close.
type signals []chan struct{}

func (s *signals) add() chan struct{} {
	signal := make(chan struct{})
	*s = append(*s, signal)
	return signal
}

func (s signals) await(ctx context.Context) {
	for _, signal := range s {
		select {
		case <-signal:
		case <-ctx.Done():
		}
	}
}

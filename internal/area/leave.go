package area

import (
	"time"

	"github.com/sccheck/sccheck/internal/wire"
)

// A client may shut down its sending half and still expect its answers, as `printf … | nc -N` does. TCP does not tell
// that from a client that has gone. So its agent leaves at once, and its connection awaits only what it is owed.

const answerTimeout = 10 * time.Second // for the answers to an agent that has said all

// leave forgets the agent or the area of a connection.
func (a *Area) leave(c *connection) {
	switch {
	case c.link != nil:
		a.unlink(c.link)
	case c.name != "":
		delete(a.agents, wire.Fold(c.name))
		a.awaiting[wire.Fold(c.name)] = c
		if c.wantsAnswers() && a.ledger.isOwed(c.name) {
			a.announce(agentLeft, c.name)
		} else {
			a.dismiss(c)
		}
		a.reviewMembers()
		a.reportDebts(c.name, "", anyCreditor)
	}
}

func (c *connection) wantsAnswers() bool { return c.saidAll && !c.noWait }

// awaitAnswers waits until the agent that has left a connection is owed nothing, or has been dismissed.
func (a *Area) awaitAnswers(c *connection) {
	timeout := time.After(answerTimeout)
	for owed := true; owed; {
		a.exclusively(func() { owed = a.isAwaiting(c) && a.ledger.isOwed(c.name) })
		if owed {
			select {
			case <-c.answered:
			case <-timeout:
				owed = false
			case <-a.ctx.Done():
				owed = false
			}
		}
	}
	a.exclusively(func() { a.dismiss(c) })
}

func (a *Area) isAwaiting(c *connection) bool { return c != nil && a.awaiting[wire.Fold(c.name)] == c }

// dismiss ends the wait of a connection, if it is waiting. Other areas pass on no answer after that.
func (a *Area) dismiss(c *connection) {
	if a.isAwaiting(c) {
		delete(a.awaiting, wire.Fold(c.name))
		a.announce(agentGone, c.name)
		nudge(c.answered)
	}
}

// awaits reports whether an agent has left, and its connection still takes answers.
func (a *Area) awaits(name string) bool {
	return a.awaiting[wire.Fold(name)] != nil || a.find(name).left
}

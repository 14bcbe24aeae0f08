package live

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/wire"
)

// ErrClosed is what an agent's methods return once it has been closed, or its area has hung up.
var ErrClosed = errors.New("live: the agent is not connected")

const closeTimeout = 5 * time.Second // for the area to take the agent's last messages

// An Agent is a running agent. Its methods are safe for concurrent use. All but Close, Wait and Settle may be called
// from its own actions, which run one at a time.
type Agent struct {
	config  Config
	conn    net.Conn
	ctx     context.Context // ends with the connection
	running sync.WaitGroup
	sending sync.Mutex // keeps the messages on the wire in the order of the record

	mutex     sync.Mutex
	changed   *sync.Cond
	agenda    *agenda
	inbox     []acl.Envelope // what a reactive agent has yet to react to
	sightings []sighting     // that Witness has yet to be told
	busy      bool           // its code runs
	questions map[string]*question
	domains   []string // that it has joined
	prefix    string   // of its reply-withs
	sent      int
}

type sighting struct {
	message      acl.Message
	added, ended []casa.Commitment
}

func start(ctx context.Context, conn net.Conn, config Config) (*Agent, error) {
	config, err := config.completed()
	if err != nil {
		conn.Close()
		return nil, err
	}
	a := &Agent{config: config, conn: conn, questions: map[string]*question{}}
	a.changed, a.agenda = sync.NewCond(&a.mutex), newAgenda(&a.config)
	// The area may still hold commitments from an earlier agent of this name, whose ids must not come again.
	a.prefix = config.Name + "-" + strconv.FormatInt(time.Now().UnixMilli()%1e9, 36) + "-"
	var disconnected context.CancelFunc
	a.ctx, disconnected = context.WithCancel(context.Background())
	a.running.Go(func() {
		a.listen()
		disconnected()
		conn.Close()
		a.update(func() {})
	})
	a.running.Go(a.work)
	hello := wire.With(request(wire.Coordinator, "register"), wire.NoWait, "true") // or Close would wait for answers
	if _, err := a.ask(ctx, wire.With(hello, wire.Secret, config.Secret)); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// update changes the agent under its lock, and wakes those who wait for that.
func (a *Agent) update(change func()) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	change()
	a.changed.Broadcast()
}

// listen takes each message as it comes, whatever the agent's code is doing.
func (a *Agent) listen() {
	for reader := wire.NewReader(a.conn, acl.MaxSize); ; {
		e, err := reader.Read()
		if err != nil {
			return
		}
		a.update(func() {
			if a.config.Kind == casa.Reactive {
				a.inbox = append(a.inbox, e)
			} else {
				a.hear(e)
			}
			if q := a.questions[e.InReplyTo]; q != nil {
				q.offer(&e)
			}
		})
	}
}

// hear applies the policies to the part of an incoming message that concerns the agent.
func (a *Agent) hear(e acl.Envelope) {
	part := e.Message
	switch {
	case wire.Get(&e, wire.Notice) != "":
		a.agenda.retract(e.InReplyTo, wire.Get(&e, wire.Absent))
		part.Receivers = nil
	case !wire.Same(e.Sender, a.config.Name): // its own rebroadcast concerns it in whole
		part.Receivers = slices.DeleteFunc(slices.Clone(e.Receivers), func(to string) bool { return !wire.Same(to, a.config.Name) })
	}
	a.witness(e.Message, part)
}

func (a *Agent) witness(whole, part acl.Message) {
	added, ended := a.agenda.observe(part)
	if a.config.Kind == casa.Reactive {
		added, ended = nil, nil
	}
	if a.config.Witness != nil {
		a.sightings = append(a.sightings, sighting{whole, added, ended})
	}
}

// Send sends a message as the agent. It fills in the sender, and the reply-with if there is none. If the area turns the
// message down, its notice comes to Witness.
//
// A message whose one receiver is a domain that the agent has joined is rebroadcast. It enters the agent's record when
// the domain has said to which members it went.
func (a *Agent) Send(m acl.Message) error { return a.send(a.addressed(m), nil) }

func (a *Agent) addressed(m acl.Message) acl.Envelope {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	e := acl.Envelope{Message: m}
	if len(m.Receivers) == 1 && slices.Contains(a.domains, wire.Fold(m.Receivers[0])) && wire.DomainRequest(a.config.Policies, &m) == "" {
		return wire.With(e, wire.Echo, "true")
	}
	return e
}

// send also notes the question, if the message is one, before its answer can come.
func (a *Agent) send(e acl.Envelope, q *question) error {
	switch {
	case a.ctx.Err() != nil:
		return ErrClosed
	case len(e.Receivers) == 0:
		return fmt.Errorf("live: the %s has no receiver", e.Performative)
	case !a.config.Policies.Performatives().Has(e.Performative) && !wire.IsRequest(a.config.Policies, &e.Message):
		return fmt.Errorf("live: the policies have no performative %q", e.Performative)
	}
	a.sending.Lock()
	defer a.sending.Unlock()
	e.Sender = a.config.Name
	a.sent++
	if e.ReplyWith == "" {
		e.ReplyWith = a.prefix + strconv.Itoa(a.sent)
	}
	text := wire.JSON.Encode(&e)
	if len(text) > wire.MaxMessage {
		return fmt.Errorf("live: the %s has %d bytes, and an area takes at most %d", e.Performative, len(text), wire.MaxMessage)
	}
	a.update(func() {
		if q != nil {
			q.id = e.ReplyWith
			a.questions[q.id] = q
		}
		if wire.Get(&e, wire.Echo) == "" {
			a.witness(e.Message, e.Message)
		}
	})
	if _, err := a.conn.Write(text); err != nil {
		return ErrClosed
	}
	return nil
}

// Record returns the open and standing commitments that the agent is a party to, the oldest first. Their messages are
// numbered as the agent saw them. A reactive agent keeps none.
func (a *Agent) Record() []casa.Commitment {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.config.Kind == casa.Reactive {
		return nil
	}
	return a.agenda.record()
}

// Private returns the commitments that the agent has to itself: to run the code of an action, for a debt on its record.
// They are in the order in which it would take them, if none had to wait for another.
func (a *Agent) Private() []casa.Commitment {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	var private []casa.Commitment
	for _, d := range a.agenda.pending {
		if a.config.Actions[d.Action].Do != nil {
			c := d.Commitment
			c.Creditor = c.Debtor
			private = append(private, c)
		}
	}
	return private
}

// Settle waits until the agent is idle, and has no open commitment as debtor or as creditor.
func (a *Agent) Settle(ctx context.Context) error {
	return a.await(ctx, func() bool { return a.idle() && !a.agenda.anyOpen() })
}

func (a *Agent) idle() bool {
	return !a.busy && len(a.inbox)+len(a.sightings) == 0 && a.agenda.next() == nil
}

// await waits until something is true under the agent's lock.
func (a *Agent) await(ctx context.Context, done func() bool) error {
	defer context.AfterFunc(ctx, func() { a.update(func() {}) })()
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for !done() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if a.ctx.Err() != nil {
			return ErrClosed
		}
		a.changed.Wait()
	}
	return nil
}

// Wait waits until the agent has been closed, or its area has hung up.
func (a *Agent) Wait() { a.running.Wait() }

// Close disconnects the agent, and waits for the action that is running. The area reports what the agent still owes, so
// call [Agent.Settle] first.
func (a *Agent) Close() error {
	if tcp, ok := a.conn.(*net.TCPConn); ok && tcp.CloseWrite() == nil {
		tcp.SetReadDeadline(time.Now().Add(closeTimeout)) // the area hangs up when it has read all
	} else {
		a.conn.Close()
	}
	a.Wait()
	return nil
}

// Package area runs one area of Kremer and Flores's architecture (§1.2): it passes messages between the agents that
// connect to it, and holds their local area coordinator, their cooperation domains and an observer.
//
// Each connection has a goroutine that reads and one that writes. One lock orders all messages, and nothing waits for a
// connection while it holds that lock.
package area

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/internal/wire"
)

// The limits, beside [wire.MaxMessage].
const (
	MaxConnections = 1024
	MaxName        = 256       // bytes
	MaxQueue       = 32 << 20  // bytes that wait for one connection
	MaxRecord      = 250_000   // commitments that have not ended
	MaxRecordText  = 256 << 20 // bytes of their contents and ids

	nameTimeout  = time.Minute      // for a connection's first message
	peerTimeout  = 2 * time.Second  // for a peer's answer
	startTimeout = 10 * time.Second // for a started program to connect
	stopTimeout  = 2 * time.Second  // for a program to heed SIGTERM
)

// Config says what an area holds. Only Policies is required.
type Config struct {
	Name     string // what other areas call it
	Policies *casa.Policies
	Domains  []string
	Secret   string // if set, a connection's first message must give it

	Peers    []string  // the addresses of other areas
	Programs []Program // the agents that may be started
	Address  string    // where those connect
	Output   io.Writer // what those print

	Log    io.Writer   // gets each message, as one line in one write, before any agent does
	Report func(Event) // is called under the area's lock, so it must not wait
}

// An Area is a running area.
type Area struct {
	config Config
	ctx    context.Context // ends when the area stops; the cause says why
	stop   context.CancelCauseFunc
	tasks  sync.WaitGroup

	mutex       sync.Mutex
	closing     bool
	connections []*connection          // the oldest first
	agents      map[string]*connection // by folded name
	awaiting    map[string]*connection // likewise: those whose agents have left, and may still get answers
	domains     []*domain
	links       []*link
	peers       []*peer
	running     map[string]*process // by folded name
	ledger      *ledger
	history     history
	answers     int           // how many messages the coordinator and the domains have sent
	overfull    []*connection // those whose queues have passed their limit since the lock was taken
}

// Check finds a name in the configuration that is not fit for use, or is used twice.
func (c *Config) Check() error {
	if strings.Contains(c.Name, "@") {
		return fmt.Errorf("the area's name %q has an @, which would end an agent's name", c.Name)
	}
	names := slices.Clone(c.Domains)
	for _, p := range c.Programs {
		names = append(names, p.Name)
	}
	taken := map[string]bool{wire.Coordinator: true}
	for _, name := range names {
		if err := checkName(name); err != nil {
			return err
		}
		if taken[wire.Fold(name)] {
			return fmt.Errorf("the name %q is taken: the coordinator, each domain and each agent need one of their own", name)
		}
		taken[wire.Fold(name)] = true
	}
	return nil
}

// New starts an area, which must be closed.
func New(config Config) (*Area, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	config.Name = cmp.Or(config.Name, "local")
	a := &Area{
		config: config, ledger: newLedger(config.Policies),
		agents: map[string]*connection{}, awaiting: map[string]*connection{}, running: map[string]*process{},
	}
	a.ctx, a.stop = context.WithCancelCause(context.Background())
	for _, name := range config.Domains {
		a.domains = append(a.domains, &domain{name: name})
	}
	for _, address := range config.Peers {
		a.peers = append(a.peers, &peer{address: address, hurry: make(chan struct{}, 1)})
	}
	for _, p := range a.peers {
		a.tasks.Go(func() { a.keepLinked(p) })
	}
	return a, nil
}

// Serve takes the connections of a listener, in the background, and closes the listener when the area stops. It
// returns when each peer has been tried once.
func (a *Area) Serve(listener net.Listener) {
	context.AfterFunc(a.ctx, func() { listener.Close() })
	a.tasks.Go(func() {
		for {
			conn, err := listener.Accept()
			switch {
			case err == nil:
				a.Attach(conn)
			case errors.Is(err, net.ErrClosed):
				return
			default: // such as too many open files, which passes
				time.Sleep(100 * time.Millisecond)
			}
		}
	})
	a.catchUp()
}

// Attach takes one connection, in the background.
func (a *Area) Attach(conn net.Conn) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.closing || len(a.connections) >= MaxConnections && !a.makeRoom() {
		conn.Close()
		return
	}
	c := a.open(conn)
	a.tasks.Go(func() { a.converse(c) })
}

// makeRoom closes the oldest connection whose agent is not named or has left, so that silent ones keep nobody out.
func (a *Area) makeRoom() bool {
	i := slices.IndexFunc(a.connections, func(c *connection) bool { return c.name == "" && c.link == nil || a.isAwaiting(c) })
	if i < 0 {
		a.report(Event{Kind: Dropped, Text: fmt.Sprintf("a connection was turned away: %d are open, which is the limit", MaxConnections)})
		return false
	}
	a.dismiss(a.connections[i])
	a.connections[i].Close()
	a.connections = slices.Delete(a.connections, i, i+1)
	return true
}

// Failed is closed when the area cannot go on, or has been closed. [Area.Close] says why.
func (a *Area) Failed() <-chan struct{} { return a.ctx.Done() }

// Close ends the programs that the area has started, and its connections. It returns the error that stopped the area,
// if one did.
func (a *Area) Close() error {
	a.mutex.Lock()
	a.closing = true
	a.mutex.Unlock()
	a.stopPrograms() // first, so that their last messages are passed on
	a.stop(nil)
	a.eachConnection(func(c *connection) { c.SetReadDeadline(time.Now()) })
	impatience := time.AfterFunc(patience, func() { a.eachConnection(func(c *connection) { c.Close() }) })
	defer impatience.Stop()
	a.tasks.Wait()
	if err := context.Cause(a.ctx); err != context.Canceled {
		return err
	}
	return nil
}

func (a *Area) eachConnection(do func(*connection)) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, c := range a.connections {
		do(c)
	}
}

// Record returns the commitments that the observer holds to be open or standing, the oldest first.
func (a *Area) Record() []casa.Commitment {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.ledger.observer.Record()
}

// exclusively does something under the lock. Then it waits for room in each queue that this has filled, so that a fast
// sender cannot drown a receiver that keeps reading. One that does not is disconnected.
func (a *Area) exclusively(do func()) {
	a.mutex.Lock()
	do()
	var waits sync.WaitGroup // all at once, so that many stalled receivers cost no more than one
	for _, c := range a.overfull {
		limit := patience
		if c.link != nil {
			limit = linkPatience
		}
		waits.Go(func() {
			if !c.outbox.awaitRoom(limit) {
				a.exclusively(func() { a.drop(c, fmt.Sprintf("it does not read, and %d MiB are waiting for it", MaxQueue>>20)) })
			}
		})
	}
	a.overfull = nil
	a.mutex.Unlock()
	waits.Wait()
}

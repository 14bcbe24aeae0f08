package area

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/wire"
)

const testTimeout = 2 * time.Minute // only a failing test meets it

// A fixture is an area with the domain "room", and all that it has logged and reported.
type fixture struct {
	*Area
	t       testing.TB
	address string // empty if its clients use pipes

	guard  sync.Mutex
	log    bytes.Buffer
	events []Event
}

func (f *fixture) Write(line []byte) (int, error) {
	f.guard.Lock()
	defer f.guard.Unlock()
	return f.log.Write(line)
}

// inProcess starts an area that has no socket.
func inProcess(t testing.TB, config Config) *fixture {
	f := &fixture{t: t}
	if config.Policies == nil {
		config.Policies = casa.FIPA()
	}
	if config.Domains == nil {
		config.Domains = []string{"room"}
	}
	if config.Log == nil {
		config.Log = f
	}
	config.Report = func(e Event) {
		f.guard.Lock()
		defer f.guard.Unlock()
		f.events = append(f.events, e)
	}
	var err error
	f.Area, err = New(config)
	must(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func listening(t testing.TB, config Config) *fixture {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	config.Address = listener.Addr().String()
	f := inProcess(t, config)
	f.address = config.Address
	f.Serve(listener)
	return f
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits until what get returns is as wanted.
func eventually(t testing.TB, want string, get func() string) {
	t.Helper()
	for deadline := time.Now().Add(testTimeout); get() != want; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("got  %s\nwant %s", get(), want)
		}
	}
}

// reported gives the texts of the events of some kinds, a line each.
func (f *fixture) reported(kinds ...EventKind) string {
	f.guard.Lock()
	defer f.guard.Unlock()
	var texts []string
	for _, e := range f.events {
		if slices.Contains(kinds, e.Kind) {
			texts = append(texts, e.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (f *fixture) wantReported(kind EventKind, want ...string) {
	f.t.Helper()
	eventually(f.t, strings.Join(want, "\n"), func() string { return f.reported(kind) })
}

func (f *fixture) logged() string {
	f.guard.Lock()
	defer f.guard.Unlock()
	return f.log.String()
}

func debts(record []casa.Commitment) string {
	var texts []string
	for _, c := range record {
		texts = append(texts, fmt.Sprintf("%s owes %s %s", c.Debtor, c.Creditor, c.Action))
	}
	return strings.Join(texts, ", ")
}

// replayed gives what an observer of the log holds at its end.
func (f *fixture) replayed() string {
	f.t.Helper()
	observer := casa.NewObserver(f.config.Policies)
	for r := acl.NewReader("log", strings.NewReader(f.logged())); ; {
		m, err := r.Read()
		if err == io.EOF {
			return debts(observer.Record())
		}
		must(f.t, err)
		observer.Observe(m)
	}
}

// wantRecord checks the area's record, and that of its log.
func (f *fixture) wantRecord(want string) {
	f.t.Helper()
	eventually(f.t, want, func() string { return debts(f.Record()) })
	eventually(f.t, want, f.replayed)
}

// A client is what a user of nc is.
type client struct {
	net.Conn
	t      testing.TB
	reader *wire.Reader
}

func (f *fixture) connect() *client {
	var conn net.Conn
	if f.address == "" {
		var far net.Conn
		conn, far = net.Pipe()
		f.Attach(far)
	} else {
		var err error
		conn, err = net.Dial("tcp", f.address)
		must(f.t, err)
	}
	f.t.Cleanup(func() { conn.Close() })
	conn.SetDeadline(time.Now().Add(testTimeout))
	return &client{conn, f.t, wire.NewReader(conn, acl.MaxSize)}
}

func (f *fixture) agent(name string) *client {
	f.t.Helper()
	c := f.connect()
	c.say("(request :sender %q :receiver lac :content register)", name)
	c.hear("inform lac>" + name)
	return c
}

func (f *fixture) member(name string) *client {
	f.t.Helper()
	c := f.connect()
	c.say(`{"performative": "request", "sender": %q, "receiver": "room", "content": "join"}`, name)
	c.hear("inform room>" + name + " join")
	return c
}

func (c *client) say(format string, args ...any) {
	c.t.Helper()
	_, err := fmt.Fprintf(c, format+"\n", args...)
	must(c.t, err)
}

// hear reads a message, which must start as "performative sender>receivers content" does.
func (c *client) hear(want string) acl.Envelope {
	c.t.Helper()
	e, err := c.reader.Read()
	if err != nil {
		c.t.Fatalf("%v, want %s", err, want)
	}
	if got := fmt.Sprintf("%s %s>%s %s", e.Performative, e.Sender, strings.Join(e.Receivers, ","), e.Content); !strings.HasPrefix(got, want) {
		c.t.Fatalf("got  %.200s\nwant %.200s", got, want)
	}
	return e
}

// hearNothing shows that nothing is on its way, since the answer to a later request comes first.
func (c *client) hearNothing() {
	c.t.Helper()
	c.say("(request :receiver lac :content register)")
	c.hear("inform lac>")
}

func (c *client) hearEnd() {
	c.t.Helper()
	if e, err := c.reader.Read(); err != io.EOF {
		c.t.Fatalf("got %v and %v, want the end of the connection", e, err)
	}
}

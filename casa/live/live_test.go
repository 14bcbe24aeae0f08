package live_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/casa/live"
	"github.com/sccheck/sccheck/internal/area"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Errorf("waited in vain for %s", what)
			return
		}
	}
}

// A transcript is what an agent, or the observer, has made of the conversation "x": a line for each message.
type transcript struct {
	mutex sync.Mutex
	lines []string
}

func (s *transcript) witness(m acl.Message, added, ended []casa.Commitment) {
	if m.ConversationID != "x" {
		return
	}
	line := m.Sender + " " + m.Performative
	for sign, changed := range [][]casa.Commitment{ended, added} {
		for _, c := range changed {
			line += fmt.Sprintf(" %c%s:%s", "-+"[sign], c.Debtor, c.Action)
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.lines = append(s.lines, line)
}

func (s *transcript) read() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.lines)
}

// A logObserver is an observer of an area's log.
type logObserver struct {
	*casa.Observer
	transcript
}

func (o *logObserver) Write(line []byte) (int, error) {
	e, err := acl.Parse(line)
	effect := o.Observe(e.Message)
	o.witness(e.Message, effect.Added, effect.Ended)
	return len(line), err
}

// Figure 5, row by row. Figure 8 has the request acknowledged on its own.
var (
	figure5 = []string{
		"Alice request +Bob:reply +Bob:ack",
		"Bob agree -Bob:reply -Bob:ack +Bob:perform +Bob:propose-discharge +Alice:ack",
		"Alice ack -Alice:ack",
		"Bob propose-discharge -Bob:propose-discharge +Alice:reply-propose-discharge +Alice:ack",
		"Alice ack -Alice:ack",
		"Alice confirm -Bob:perform -Alice:reply-propose-discharge +Bob:ack",
		"Bob ack -Bob:ack",
	}
	figure8 = slices.Concat(figure5[:1], []string{
		"Bob ack -Bob:ack",
		"Bob agree -Bob:reply +Bob:perform +Bob:propose-discharge +Alice:ack",
	}, figure5[2:])
)

func TestThePapersConversationsOverSockets(t *testing.T) {
	kinds := map[string]casa.Kind{"commitment-based": casa.CommitmentBased, "reactive": casa.Reactive}
	for name, figure := range map[string]struct {
		want       []string
		replyAfter []string
	}{"Figure 5": {want: figure5}, "Figure 8": {figure8, []string{"ack"}}} {
		for aliceKind := range kinds {
			for bobKind := range kinds {
				t.Run(fmt.Sprintf("%s, %s to %s", name, aliceKind, bobKind), func(t *testing.T) {
					meet(t, kinds[aliceKind], kinds[bobKind], figure.replyAfter, figure.want)
				})
			}
		}
	}
}

func meet(t *testing.T, aliceKind, bobKind casa.Kind, replyAfter, want []string) {
	observer := &logObserver{Observer: casa.NewObserver(casa.CASA())}
	place, err := area.New(area.Config{Policies: casa.CASA(), Domains: []string{"office"}, Log: observer})
	must(t, err)
	defer place.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	place.Serve(listener)

	transcripts := []*transcript{{}, {}}
	attend := func(context.Context, casa.Commitment) (live.Answer, error) {
		eventually(t, "time to pass until the meeting", func() bool { return slices.Contains(observer.read(), "Alice ack -Alice:ack") })
		return live.Answer{}, nil
	}
	configs := []live.Config{
		{Name: "Alice", Kind: aliceKind},
		{Name: "Bob", Kind: bobKind, Actions: map[string]live.Action{"reply": {After: replyAfter}, "perform": {Do: attend}}},
	}
	var agents []*live.Agent
	for i, config := range configs {
		config.Policies, config.Witness = casa.CASA(), transcripts[i].witness
		agent, err := live.Dial(t.Context(), listener.Addr().String(), config)
		must(t, err)
		defer agent.Close()
		must(t, agent.Join(t.Context(), "office"))
		agents = append(agents, agent)
	}
	must(t, agents[0].Send(acl.Message{Performative: "request", Receivers: []string{"Bob"}, Content: "attend(Bob, x)", ConversationID: "x"}))
	eventually(t, "the end", func() bool { return len(observer.read()) >= len(want) && len(place.Record()) == 0 })
	if diff := cmp.Diff(want, observer.read()); diff != "" {
		t.Errorf("(-paper +observer):\n%s", diff)
	}
	for i, agent := range agents {
		eventually(t, "the last message", func() bool { return len(transcripts[i].read()) >= len(want) })
		must(t, agent.Settle(t.Context()))
		if configs[i].Kind == casa.Reactive {
			continue // it has no record to compare
		}
		// Bob may speak again before he has read the ack that the area has seen, so the order of his lines may differ.
		if diff := cmp.Diff(slices.Sorted(slices.Values(observer.read())), slices.Sorted(slices.Values(transcripts[i].read()))); diff != "" {
			t.Errorf("(-observer +%s):\n%s", configs[i].Name, diff)
		}
	}
}

func inProcess(t *testing.T, policies *casa.Policies, configs ...live.Config) (*live.Area, []*live.Agent) {
	place, err := live.NewArea(policies, "room")
	must(t, err)
	t.Cleanup(func() { place.Close() })
	var agents []*live.Agent
	for _, config := range configs {
		config.Policies = policies
		agent, err := place.Start(t.Context(), config)
		must(t, err)
		t.Cleanup(func() { agent.Close() })
		must(t, agent.Join(t.Context(), "room"))
		agents = append(agents, agent)
	}
	return place, agents
}

func to(receiver, performative, content string) acl.Message {
	return acl.Message{Performative: performative, Receivers: []string{receiver}, Content: content, ConversationID: content}
}

func owed(record []casa.Commitment) string {
	var texts []string
	for _, c := range record {
		texts = append(texts, fmt.Sprintf("%s>%s %s %s", c.Debtor, c.Creditor, c.Action, c.Content))
	}
	return strings.Join(texts, ", ")
}

func TestOnlyACommitmentBasedAgentPrioritisesAndDropsWhatIsCancelled(t *testing.T) {
	for kind, want := range map[casa.Kind]string{casa.CommitmentBased: "1 333 22 x", casa.Reactive: "1 22 4444 x 333"} {
		var done []string
		begun, resume := make(chan struct{}), make(chan struct{})
		_, agents := inProcess(t, casa.FIPA(), live.Config{Name: "alice"}, live.Config{
			Name: "bob", Kind: kind,
			Priority: func(c casa.Commitment) int { return len(c.Content) },
			Actions: map[string]live.Action{"reply": {Do: func(_ context.Context, c casa.Commitment) (live.Answer, error) {
				if done = append(done, c.Content); len(done) == 1 {
					close(begun)
					<-resume
				}
				return live.Answer{Performative: "inform"}, nil
			}}},
		})
		alice, bob := agents[0], agents[1]
		must(t, alice.Send(to("bob", "request", "1")))
		<-begun
		for _, m := range []acl.Message{to("bob", "request", "22"), to("bob", "request", "4444"), to("bob", "cancel", "4444"), to("bob", "request", "x"), to("bob", "request", "333")} {
			must(t, alice.Send(m))
		}
		if kind == casa.CommitmentBased {
			eventually(t, "three private commitments", func() bool { return owed(bob.Private()) == "bob>bob reply 333, bob>bob reply 22, bob>bob reply x" })
		}
		close(resume)
		must(t, alice.Settle(t.Context()))
		must(t, bob.Settle(t.Context()))
		if got := strings.Join(done, " "); got != want {
			t.Errorf("kind %d did %s, want %s", kind, got, want)
		}
	}
}

func TestTheOutcomeOfAPerformanceReachesTheCreditor(t *testing.T) {
	for _, test := range []struct {
		policies *casa.Policies
		err      error
		want     string
	}{
		{casa.FIPA(), nil, "inform 42"},
		{casa.FIPA(), errors.New("no van"), "failure no van"},
		{casa.CASA(), nil, "propose-discharge 42"},
		{casa.CASA(), errors.New("no van"), "failure no van"},
	} {
		heard := make(chan string, 10)
		_, agents := inProcess(t, test.policies,
			live.Config{Name: "alice", Witness: func(m acl.Message, _, _ []casa.Commitment) {
				if m.Sender == "bob" && m.Performative != "ack" {
					heard <- m.Performative + " " + m.Content
				}
			}},
			live.Config{Name: "bob", Actions: map[string]live.Action{"reply": {}, "perform": {
				Do: func(context.Context, casa.Commitment) (live.Answer, error) {
					return live.Answer{Content: "42"}, test.err
				},
			}}})
		must(t, agents[0].Send(to("bob", "request", "sum")))
		if got := []string{<-heard, <-heard}; got[0] != "agree sum" || got[1] != test.want {
			t.Errorf("alice heard %q, want %s", got, test.want)
		}
		must(t, agents[1].Send(to("alice", "inform", "end")))
		if got := <-heard; got != "inform end" {
			t.Errorf("after %s came %s", test.want, got)
		}
	}
}

func TestNothingIsProposedForATaskThatHasNoCode(t *testing.T) {
	place, agents := inProcess(t, casa.CASA(), live.Config{Name: "alice"}, live.Config{Name: "bob", Actions: map[string]live.Action{"reply": {}}})
	_, err := agents[0].Ask(t.Context(), to("bob", "request", "x"))
	must(t, err)
	_, err = agents[1].Members(t.Context(), "room")
	must(t, err)
	eventually(t, "the task alone to be open", func() bool { return owed(place.Record()) == "bob>alice perform x, bob>alice propose-discharge x" })
}

func TestARebroadcastIsOnEachRecordAsTheObserverHasIt(t *testing.T) {
	place, agents := inProcess(t, casa.FIPA(), live.Config{Name: "a"}, live.Config{Name: "b"}, live.Config{Name: "c"})
	must(t, agents[0].Send(to("room", "cfp", "x")))
	const both = "b>a reply x, c>a reply x"
	for i, want := range []string{both, "b>a reply x", "c>a reply x"} {
		eventually(t, want, func() bool { return owed(agents[i].Record()) == want })
	}
	if got := owed(place.Record()); got != both {
		t.Errorf("the observer has %s", got)
	}
	must(t, agents[1].Withdraw(t.Context(), "room"))
	if members, err := agents[1].Members(t.Context(), "room"); !slices.Equal(members, []string{"a", "c"}) {
		t.Errorf("the members are %q: %v", members, err)
	}
}

func TestErrors(t *testing.T) {
	place, agents := inProcess(t, casa.CASA(), live.Config{Name: "alice"})
	alice := agents[0]
	starting := func(config live.Config) error {
		_, err := place.Start(t.Context(), config)
		return err
	}
	_, unanswered := alice.Ask(t.Context(), to("nobody", "request", "x"))
	for want, err := range map[string]error{
		`no agent "nobody"`:       unanswered,
		`no agent "hall"`:         alice.Join(t.Context(), "hall"),
		`no performative "shout"`: alice.Send(to("alice", "shout", "")),
		"no receiver":             alice.Send(acl.Message{Performative: "inform"}),
		"takes at most":           alice.Send(to("alice", "inform", strings.Repeat("x", 1<<20))),
		"has no name":             starting(live.Config{}),
		"is taken":                starting(live.Config{Name: "Alice"}),
		`no action "perfrom"`:     starting(live.Config{Name: "b", Actions: map[string]live.Action{"reply": {After: []string{"perfrom"}}}}),
		"comes after itself":      starting(live.Config{Name: "b", Policies: casa.CASA(), Actions: map[string]live.Action{"perform": {After: []string{"propose-discharge"}}}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	must(t, alice.Settle(t.Context())) // what was turned down has left nothing open
	must(t, place.Close())
	alice.Wait()
	if err := alice.Send(to("room", "inform", "")); err != live.ErrClosed {
		t.Errorf("after the end: %v", err)
	}
}

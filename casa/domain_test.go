package casa

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/explore"
)

var aRequest = Opening{Performative: "request", Sender: "a", Receiver: "b", Content: "x"}

func newDomain(t interface{ Fatal(...any) }, p *Policies, a, b Kind, openings ...Opening) Domain {
	d, err := NewDomain(p, []Agent{{Name: "a", Kind: a}, {Name: "b", Kind: b}}, openings...)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func spoken(messages []acl.Message) string {
	var words []string
	for _, m := range messages {
		words = append(words, m.Sender+":"+m.Performative)
	}
	return strings.Join(words, " ")
}

func say(t *testing.T, d Domain, performatives ...string) Domain {
	for _, performative := range performatives {
		i := slices.IndexFunc(d.Moves(), func(m acl.Message) bool { return m.Performative == performative })
		if i < 0 {
			t.Fatalf("no %s among %s", performative, spoken(d.Moves()))
		}
		d = d.Send(d.Moves()[i])
	}
	return d
}

func TestTheTwoKindsDiffer(t *testing.T) {
	for kind, want := range map[Kind]struct {
		moves string
		held  int
	}{
		CommitmentBased: {"a:request a:ack b:propose-discharge b:done", 4},
		Reactive:        {"b:propose-discharge b:done", 0},
	} {
		agreed := say(t, newDomain(t, CASA(), CommitmentBased, kind, aRequest, aRequest), "request", "agree")
		reported := say(t, agreed, "propose-discharge")
		if got := spoken(agreed.Moves()); got != want.moves {
			t.Errorf("kind %d: after agree come %s", kind, got)
		}
		if got := reported.Agents()[1].Record(); len(got) != want.held {
			t.Errorf("kind %d: the debtor holds %v", kind, got)
		}
	}
}

// A state must lose nothing that decides what happens next.
func TestAStateIsAsGoodAsItsDomain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, kind := rapid.SampledFrom([]*Policies{CASA(), FIPA()}).Draw(t, "policies"), rapid.SampledFrom([]Kind{CommitmentBased, Reactive})
		second := Opening{rapid.SampledFrom(p.distinct).Draw(t, "opening"), "b", "a", rapid.SampledFrom([]string{"", "x"}).Draw(t, "content")}
		start := newDomain(t, p, kind.Draw(t, "a"), kind.Draw(t, "b"), aRequest, second, aRequest)
		successors := func(d Domain) (states []string) {
			for _, m := range d.Moves() {
				states = append(states, string(d.Send(m).encode()))
			}
			return slices.Sorted(slices.Values(states))
		}
		for d, left := start, 12; left > 0 && len(d.Moves()) > 0; left-- {
			d = d.Send(rapid.SampledFrom(d.Moves()).Draw(t, "move"))
			if !slices.Equal(successors(d), successors(start.decode(d.encode()))) {
				t.Fatalf("the successors differ at %v", d.observed)
			}
		}
	})
}

func TestExplore(t *testing.T) {
	const answer = "{delete: reply, debtor: sender, state: fulfilled}"
	for _, test := range []struct{ set, old, new, repertoire, want string }{
		{"fipa", "", "", "", "settled [a:request b:reject-proposal] stuck [] endless []"},
		{"casa", "", "", "", "settled [a:request b:reject-proposal a:ack] stuck [] endless []"},
		{"fipa", "", "", "propose", "settled [] stuck [] endless [a:request]"},
		{"fipa", "", "", "propose refuse", "settled [a:request b:refuse] stuck [] endless []"},
		{"fipa", "", "", "agree failure", "settled [a:request b:failure] stuck [a:request b:agree] endless []"},
		{"fipa", answer, answer + "\n      - {add: reply, debtor: receiver}", "", "settled [] stuck [] endless [a:request]"},
		{"casa", "  ack: []", "  ack: [inform]", "", "settled [] stuck [] endless [a:request]"},
	} {
		p, err := Parse("p", []byte(strings.Replace(Source(test.set), test.old, test.new, 1)))
		if err != nil {
			t.Fatal(err)
		}
		d := newDomain(t, p, CommitmentBased, CommitmentBased, aRequest)
		for i := range d.agents {
			d.agents[i].Repertoire = strings.Fields(test.repertoire)
		}
		e, err := d.Explore(t.Context(), explore.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("settled [%s] stuck [%s] endless [%s]", spoken(e.Settled), spoken(e.Stuck), spoken(e.Endless)); got != test.want {
			t.Errorf("%s with %q:\n got %s\nwant %s", test.set, test.new+test.repertoire, got, test.want)
		}
	}
}

func TestACommitmentThatTheObserverLacksIsNoticed(t *testing.T) {
	d := say(t, newDomain(t, CASA(), CommitmentBased, CommitmentBased, aRequest), "request")
	before := d.expand(nil).unseen
	if d.observed = d.observed[1:]; before || !d.expand(nil).unseen {
		t.Errorf("unseen was %v, and is %v", before, d.expand(nil).unseen)
	}
}

func TestAnExplorationThatIsCutShortGivesNoResult(t *testing.T) {
	d := newDomain(t, CASA(), CommitmentBased, CommitmentBased, aRequest, aRequest)
	if e, err := d.Explore(t.Context(), explore.Options{MaxStates: 10}); e != nil || !errors.Is(err, explore.ErrStates) {
		t.Errorf("at the limit: %v, %v", e, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if e, err := d.Explore(ctx, explore.Options{}); e != nil || err == nil {
		t.Errorf("when cancelled: %v, %v", e, err)
	}
}

func TestNewDomainRefuses(t *testing.T) {
	two := []Agent{{Name: "a"}, {Name: "b"}}
	for want, test := range map[string]struct {
		agents   []Agent
		openings []Opening
	}{
		"name of its own":    {[]Agent{{Name: "a"}, {Name: "A"}}, nil},
		"not between two":    {two[:1], []Opening{aRequest}},
		`performative "ack"`: {[]Agent{{Name: "a", Repertoire: []string{"ack"}}}, nil},
		"limit of 8":         {two, slices.Repeat([]Opening{aRequest}, 9)},
	} {
		if _, err := NewDomain(FIPA(), test.agents, test.openings...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

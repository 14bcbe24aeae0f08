package chart

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// summary lists each event's steps, sentence and remarks, and the arrow that ends at it.
func summary(rows []Row) []string {
	for i := range rows {
		rows[i].Step = i + 1
	}
	l := Chart{Rows: rows}.layout()
	var lines []string
	for _, e := range l.events {
		line := e.step + " " + l.sentence(e)
		if remarks := e.remarks().String(); remarks != "" {
			line += " (" + remarks + ")"
		}
		if origin := e.origin(); origin != nil {
			line += fmt.Sprintf(" [%s, from %s]", e.stroke(), origin.step)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestLayout(t *testing.T) {
	send, tick := Row{Kind: Send, From: "a", To: "b", Text: "m"}, Row{Kind: Tick}
	for name, c := range map[string]struct {
		rows []Row
		want []string
	}{
		"overtaken": {
			[]Row{send, send, {Kind: Receive, Sent: 2}, {Kind: Receive, Sent: 1, Ignored: true}},
			[]string{"1 a → b: m", "2 a → b: m", "3 b receives m [arrives, from 2]", "4 b receives m (ignored) [ignored, from 1]"},
		},
		"repeated, then lost": {
			[]Row{send, {Kind: Duplicate, Sent: 1}, {Kind: Duplicate, Sent: 1}, {Kind: Lose, Sent: 1}},
			[]string{
				"1 a → b: m", "2 b receives m (a copy stays in flight) [arrives, from 1]",
				"3 b receives m again (a copy stays in flight) [repeated, from 1]", "4 a → b: m is lost [lost, from 1]",
			},
		},
		"still in flight": {
			[]Row{send, tick},
			[]string{"1 a → b: m", "2 tick", " a → b: m is still in flight [in flight, from 1]"},
		},
		"instant": {
			[]Row{{Kind: Instant, From: "a", To: "b", Text: "m", Label: "offer", Notes: []string{"x", "y"}}},
			[]string{"1 a → b: m (offer: x; y) [arrives, from 1]"},
		},
		"a label stands apart from a change": {
			[]Row{{Kind: Private, From: "a", Text: "m", Label: "plain", Changes: []Change{{"n", "0", "1"}}}},
			[]string{"1 a: m (plain; n: 0 → 1)"},
		},
		"each message of a step has its own fate": {
			[]Row{
				{Kind: Send, From: "a", To: "b", Text: "m", Sends: []Message{{To: "b", Text: "n"}}},
				{Kind: Receive, Sent: 1, Part: 1, Handler: "ack", Sends: []Message{{To: "a", Text: "ack"}}},
				{Kind: Vanish, Sent: 2}, {Kind: Lose, Sent: 1},
			},
			[]string{
				"1 a → b: m", "1 a → b: n", "2 b receives n [arrives, from 1]", "2 b → a: ack",
				"3 b → a: ack vanishes (a is down) [vanished, from 2]", "4 a → b: m is lost [lost, from 1]",
			},
		},
		"only three idle ticks or more are folded": {
			[]Row{tick, tick, {Kind: Tick, Notes: []string{"x"}}, tick, tick, tick, {Kind: Tick, Fault: true}},
			[]string{"1 tick", "2 tick", "3 tick (x)", "4–6 3 ticks", "7 tick"},
		},
		"an arrival of nothing is only a deed": {
			[]Row{{Kind: Receive, Sent: 9, From: "b", Text: "m"}},
			[]string{"1 b: m"},
		},
	} {
		if diff := cmp.Diff(c.want, summary(c.rows)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestLanesThatOnlyRowsNameComeLast(t *testing.T) {
	c := Chart{Lanes: []string{"idle", "b"}, Rows: []Row{{Kind: Instant, From: "a", To: "b"}}}
	if got := c.layout().lanes; !slices.Equal(got, []string{"idle", "b", "a"}) {
		t.Errorf("got %q", got)
	}
}

func TestRemarksBreakBetweenPhrases(t *testing.T) {
	got := remarks{"a", "b", "bob adopts", "alice ignores the reply"}.wrap(14)
	if want := []string{"a; b;", "bob adopts;", "alice ignores", "the reply"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongRemarkBreaksAtAComma(t *testing.T) {
	got := remarks{"propose adopt bid, answer by 6", "late"}.wrap(27)
	if want := []string{"propose adopt bid,", "answer by 6;", "late"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnArrivalNamesItsSendingOnlyWhereAnotherCouldBeMeant(t *testing.T) {
	send := func(from string) Row { return Row{Kind: Send, From: from, To: "b", Text: "m"} }
	receive := func(sent int) Row { return Row{Kind: Receive, Sent: sent} }
	for name, c := range map[string]struct {
		rows              []Row
		sentence, remarks string // of the last row
	}{
		"one after the other": {[]Row{send("a"), receive(1), send("a"), receive(3)}, "b receives m", ""},
		"two in flight":       {[]Row{send("a"), send("a"), receive(2)}, "b receives m", "sent by a at step 2"},
		"overtaken":           {[]Row{send("a"), send("a"), receive(2), receive(1)}, "b receives m", "sent by a at step 1"},
		"two speakers":        {[]Row{send("a"), receive(1), send("c"), receive(3)}, "b receives m from c", "sent by c at step 3"},
	} {
		for i := range c.rows {
			c.rows[i].Step = i + 1
		}
		l := Chart{Rows: c.rows}.layout()
		e := l.events[len(c.rows)-1]
		if sentence, remarks := l.sentence(e), l.textRemarks(e).String(); sentence != c.sentence || remarks != c.remarks {
			t.Errorf("%s: got %q and %q", name, sentence, remarks)
		}
	}
}

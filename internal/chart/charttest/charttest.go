// Package charttest has charts for the tests of whatever draws one.
package charttest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/chart"
)

// Hostile is text that would be syntax in DOT, XML, HTML, Mermaid or a terminal, were it not escaped.
const Hostile = `"q" 'a' \N\l\ <script>alert(1)</script> ]]> --> &amp; {a|b} %%{x}%% #59; $$x$$ ` +
	"`t`\t\x00\x1b[2J\xff\u202e 入札者\\"

// Shown is what a reader should see of Hostile.
const Shown = `"q" 'a' \N\l\ <script>alert(1)</script> ]]> --> &amp; {a|b} %%{x}%% #59; $$x$$ ` +
	"`t`" + `\t\x00\x1b[2J\xff\u202e 入札者\`

// WantShown looks for phrases, however they are wrapped.
func WantShown(t *testing.T, text string, phrases ...string) {
	t.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for _, phrase := range phrases {
		if !strings.Contains(squeeze(text), squeeze(phrase)) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

// Places are the words that come before the text in a chart from Everywhere, but for its title.
const Places = "caption lane move label note deed time forgotten handler variable old new reply field value gap"

// Everywhere returns a chart with the text in each field that takes any, and with lanes named like keywords.
func Everywhere(text string) chart.Chart {
	return chart.Chart{
		Title: "title " + text, Caption: "caption " + text, Lanes: []string{"node", "graph", "end", "lane " + text},
		Rows: []chart.Row{
			{Step: 1, Kind: chart.Send, From: "node", To: "graph", Text: "move " + text, Label: "label " + text},
			{Step: 2, Kind: chart.Receive, Sent: 1, Notes: []string{"note " + text}, Fault: true},
			{Step: 3, Kind: chart.Act, From: "lane " + text, Text: "deed " + text},
			{Step: 4, Kind: chart.Tick, Time: "time " + text},
			{Step: 5, Kind: chart.Crash, From: "node", Forgets: []string{"forgotten " + text}},
			{Step: 6, Kind: chart.Restart, From: "node", Handler: "handler " + text, Aside: true,
				Changes: []chart.Change{{Name: "variable " + text, Old: "old " + text, New: "new " + text}},
				Sends: []chart.Message{
					{To: "end", Text: "reply " + text, Fields: []chart.Field{{Name: "field " + text, Value: "value " + text}}},
				}},
			{Kind: chart.Gap, Text: "gap " + text},
		},
	}
}

// Eventful returns a chart with every kind of row and of arrow.
func Eventful() chart.Chart {
	rows := []chart.Row{
		{Time: "0", Kind: chart.Send, From: "manager", To: "bidder1", Text: "call", Label: "request",
			Notes: []string{"propose adopt bid, answer by 2"}},
		{Time: "0", Kind: chart.Send, From: "manager", To: "bidder2", Text: "call"},
		{Time: "0", Kind: chart.Duplicate, Sent: 1},
		{Time: "0", Kind: chart.Lose, Sent: 2},
		{Time: "1", Kind: chart.Tick},
		{Time: "1", Kind: chart.Receive, Sent: 1},
		{Time: "1", Kind: chart.Send, From: "bidder1", To: "manager", Text: "join", Notes: []string{"adopts bid"}},
		{Time: "2", Kind: chart.Tick},
		{Time: "3", Kind: chart.Tick},
		{Time: "4", Kind: chart.Tick},
		{Time: "4", Kind: chart.Receive, Sent: 7, Notes: []string{"too late: ignored"}, Ignored: true, Fault: true},
		{Time: "4", Kind: chart.Act, From: "bidder1", Text: "submit", Notes: []string{"fulfils bid"}},
		{Time: "4", Kind: chart.Instant, From: "bidder2", To: "bidder1", Text: "greet"},
		{Time: "4", Kind: chart.Send, From: "manager", To: "bidder2", Text: "award"},
	}
	for i := range rows {
		rows[i].Step = i + 1
	}
	return chart.Chart{
		Title: "Contract net", Caption: "bidder1 holds bid, manager does not.\nThe acceptance came too late.",
		Lanes: []string{"manager", "bidder1", "bidder2"}, Rows: rows,
	}
}

// Stateful returns a chart with fields, variables, handlers, a crash, and steps that send several messages.
func Stateful() chart.Chart {
	key := []chart.Field{{Name: "key", Value: "1"}, {Name: "amount", Value: "20"}}
	rows := []chart.Row{
		{Kind: chart.Private, From: "client", Text: "try", Fields: key[:1], Sends: []chart.Message{
			{To: "server", Text: "pay", Fields: key}, {To: "auditor", Text: "announce_payment", Fields: key},
		}},
		{Kind: chart.Receive, Sent: 1, Handler: "serve", Sends: []chart.Message{{To: "client", Text: "paid"}},
			Changes: []chart.Change{{Name: "charges", Old: "0", New: "1"}, {Name: "seen(1)", Old: "false", New: "true"}}},
		{Kind: chart.Receive, Sent: 1, Part: 1, Handler: "noted", Sends: []chart.Message{{To: "server", Text: "noted"}}, Aside: true},
		{Kind: chart.Lose, Sent: 2},
		{Kind: chart.Crash, From: "server", Forgets: []string{"seen"}, Fault: true},
		{Kind: chart.Vanish, Sent: 3, Aside: true},
		{Kind: chart.Send, From: "client", To: "server", Text: "pay", Fields: key},
		{Kind: chart.Restart, From: "server", Handler: "recover", Changes: []chart.Change{{Name: "epoch", Old: "0", New: "1"}}},
		{Kind: chart.Gap, Text: "2 steps left out"},
		{Kind: chart.Receive, Sent: 7, Handler: "serve", Fault: true, Changes: []chart.Change{{Name: "charges", Old: "1", New: "2"}},
			Sends: []chart.Message{{To: "client", Text: "paid"}, {To: "auditor", Text: "charged", Instant: true}}},
	}
	for i := range 8 {
		rows[i].Step = i + 1
	}
	rows[9].Step = 11
	return chart.Chart{
		Title: "Charge once", Caption: "server crashed and forgot `seen`. So it took the retry for a new payment.",
		Lanes: []string{"client", "server", "auditor"}, Rows: rows,
	}
}

// Busy is Crowded with handlers: about half the arrivals run one, and most of those send more.
func Busy(seed uint64, agents, steps int) chart.Chart {
	random, c := rand.New(rand.NewPCG(seed, 1)), Crowded(seed, agents, steps)
	for i := range c.Rows {
		row := &c.Rows[i]
		if row.Kind != chart.Receive || random.IntN(2) == 0 {
			continue
		}
		sent := c.Rows[row.Sent-1]
		row.Handler = []string{"on", "handle_the_request"}[random.IntN(2)]
		row.Sends = slices.Repeat([]chart.Message{{To: sent.From, Text: "ack"}}, random.IntN(3))
	}
	return c
}

// Crowded returns a random but repeatable chart, in which many messages are in flight at once.
func Crowded(seed uint64, agents, steps int) chart.Chart {
	random := rand.New(rand.NewPCG(seed, 0))
	moves := []string{"ok", "call", "counter_offer", "入札", "WOW"}
	agent := func(i int) string { return fmt.Sprint("agent", i%agents) }
	c := chart.Chart{Title: "A crowded run"}
	var inFlight []int
	for step := 1; step <= steps; step++ {
		from := random.IntN(agents)
		row := chart.Row{
			Step: step, Time: fmt.Sprint(step / 9), Kind: chart.Kind(random.IntN(int(chart.Tick) + 1)),
			From: agent(from), To: agent(from + 1 + random.IntN(agents-1)), Text: moves[random.IntN(len(moves))],
			Notes: slices.Repeat([]string{"adopts a bid"}, max(0, random.IntN(9)-3)), Fault: step == steps,
		}
		arrives := row.Kind == chart.Receive || row.Kind == chart.Duplicate
		if row.Kind == chart.Send || len(inFlight) < 3 {
			row.Kind, inFlight = chart.Send, append(inFlight, step)
		} else if arrives || row.Kind == chart.Lose {
			i := random.IntN(len(inFlight))
			row.Sent, row.Ignored = inFlight[i], arrives && random.IntN(3) == 0
			if row.Kind != chart.Duplicate {
				inFlight = slices.Delete(inFlight, i, i+1)
			}
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

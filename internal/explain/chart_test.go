package explain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/trace"
)

func TestChartSaysWhatEachStepChanged(t *testing.T) {
	end := play(t, "deal\nname=A deal\nroles.bob=3\nnetwork={order: fifo, lose: 1, duplicate: 1}",
		"say request bob2, duplicate, lose, say request bob2, say agree, tick, tick, do finish, deliver agree, deliver")
	got := explain.Property(end.Job().Property("same_commitments"), end).Chart()
	request := []string{"propose adopt task, answer by 1"}
	want := chart.Chart{
		Title: "same_commitments: violated in 10 steps (A deal)", Caption: got.Caption, Lanes: []string{"alice", "bob2"},
		Rows: []chart.Row{
			{Step: 1, Time: "0", Kind: chart.Send, From: "alice", To: "bob2", Text: "request", Label: "request", Notes: request},
			{Step: 2, Time: "0", Kind: chart.Duplicate, Sent: 1},
			{Step: 3, Time: "0", Kind: chart.Lose, Sent: 1, Aside: true},
			{Step: 4, Time: "0", Kind: chart.Send, From: "alice", To: "bob2", Text: "request", Label: "request", Notes: request},
			{Step: 5, Time: "0", Kind: chart.Send, From: "bob2", To: "alice", Text: "agree", Label: "acceptance", Notes: []string{"adopts task"}, Blamed: []int{0}},
			{Step: 6, Time: "1", Kind: chart.Tick},
			{Step: 7, Time: "2", Kind: chart.Tick, Notes: []string{"request (step 1) and request (step 4) expire for alice"}},
			{Step: 8, Time: "2", Kind: chart.Act, From: "bob2", Text: "finish", Notes: []string{"task is fulfilled"}, Aside: true},
			{Step: 9, Time: "2", Kind: chart.Receive, Sent: 5, Notes: []string{"ignores it: too late"}, Ignored: true, Fault: true},
			{Step: 10, Time: "2", Kind: chart.Receive, Sent: 4, Notes: []string{"the window [0,1] has already ended"}},
		},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLabels(t *testing.T) {
	for _, c := range []struct{ job, script, want string }{
		{"deal", "say request", "request"},
		{"marketplace", "say offer", "offer"},
		{"contract-net", "say call", "call for proposals"},
		{"deal", "say request, say agree", "acceptance"},
		{"deal", "say request, say refuse", "rejection"},
		{"life-cycle", "say request, say haggle", "counterproposal, offer"},
		{"deal", "say request, say agree, say release", "withdrawal, release"},
		{"deal", "say request, say agree, do finish, say release", "release"},
		{"deal\nmoves.request.by=bob\nmoves.agree.by=alice\nmoves.release.by=bob", "say request, say agree, say release", "withdrawal"},
		{"dialogue-race", "say request, say agree, say withdraw", "proposal to discharge"},
		{"sound-reply-too-strict", "say urgent, say relaxed, say agree, tick, say agree", "unsound acceptance"},
		{"netbill", "say quote", "offer, request"},
		{"call-cancel", "say invite, say cancel", "plain message"},
	} {
		rows := explain.Account{End: play(t, c.job, c.script)}.Chart().Rows
		if got := rows[len(rows)-1].Label; got != c.want {
			t.Errorf("%s: %s: labelled %q, want %q", c.job, c.script, got, c.want)
		}
	}
}

func TestWitnessIsDrawnAsAGoal(t *testing.T) {
	end := play(t, "life-cycle", "say request, say agree, do perform")
	if c := explain.Property(end.Job().Property("can_fulfil"), end).Chart(); !c.Witness || !c.Rows[2].Fault {
		t.Errorf("the last step is not marked as the goal: %+v", c)
	}
}

func TestReportHasBothRecordsAfterEachStep(t *testing.T) {
	end := play(t, "deal\nclocks.alice=-1\nmoves.request.say=propose adopt task within 1..1", "say request, say agree")
	got := explain.Property(end.Job().Property("shared_state"), end).Report().States
	state := func(alice, bob []string) report.State {
		return report.State{Pairs: []report.Pair{{
			Left:  report.Record{Title: "alice's record of bob", Lines: alice},
			Right: report.Record{Title: "bob's record of alice", Lines: bob},
		}}}
	}
	task := "bob owes alice task"
	open := []string{"request (step 1) proposes adopt task in [0,0]: open"}
	agreed := []string{task + ": active, adopted in steps 1 and 2", "request (step 1) proposes adopt task in [0,0]: agreed"}
	if diff := cmp.Diff([]report.State{state([]string{}, []string{}), state(open, open), state(open, agreed)}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestChartOfARunWithState(t *testing.T) {
	saved, err := trace.Load("../../trace/testdata/v1-state.json")
	if err != nil {
		t.Fatal(err)
	}
	run, err := saved.Replay()
	if err != nil {
		t.Fatal(err)
	}
	got := explain.Property(run.Property, run.End).Report()
	field := func(name, value string) []chart.Field { return []chart.Field{{Name: name, Value: value}} }
	large, adopts := field("size", "large"), []string{"adopts carry(large), as proposed in step 1"}
	ask := func(to string) chart.Message { return chart.Message{To: to, Text: "ask", Fields: large} }
	want := []chart.Row{
		{
			Kind: chart.Private, From: "shop", Text: "pick", Fields: slices.Concat(field("who", "courier2"), field("rush", "true"), field("slot", "2")),
			Sends: []chart.Message{ask("courier1"), ask("courier2"), ask("courier2")}, Notes: []string{"propose adopt carry(large)"},
			Changes: []chart.Change{{Name: "chosen", Old: "none", New: "courier2"}, {Name: "booked(courier2, 2)", Old: "false", New: "true"}},
		},
		{Kind: chart.Receive, Sent: 1, Part: 2, Notes: []string{"no handler is enabled"}},
		{Kind: chart.Duplicate, Sent: 1, Part: 1, Handler: "agree", Fields: large, Sends: []chart.Message{{To: "shop", Text: "agree", Fields: large}}, Notes: adopts},
		{Kind: chart.Lose, Sent: 1, Part: 1, Aside: true},
		{Kind: chart.Receive, Sent: 3, Handler: "note", Sends: []chart.Message{{To: "courier2", Text: "label", Fields: field("who", "courier2")}}, Notes: adopts},
		{Kind: chart.Send, From: "courier1", To: "shop", Text: "quit", Fields: large, Notes: []string{"holds no carry(large) itself"}},
		{Kind: chart.Crash, From: "shop", Forgets: []string{"chosen", "booked(courier2, 2)", "carry(large) with courier2"}, Fault: true},
		{Kind: chart.Vanish, Sent: 6},
		{Kind: chart.Restart, From: "shop", Handler: "boot", Fields: field("n", "2"), Changes: []chart.Change{{Name: "starts", Old: "0", New: "2"}}},
		{Kind: chart.Receive, Sent: 5, Notes: []string{"carry(large) is active"}},
		{Kind: chart.Tick},
		{Kind: chart.Tick, Notes: []string{"carry(large) is violated for courier2"}},
	}
	if diff := cmp.Diff(want, got.Chart.Rows, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(chart.Row{}, "Step", "Time")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for step, want := range map[int]string{0: "false {chosen none}", 6: "false {chosen courier2}", 7: "true {chosen none}", 9: "false {chosen none}"} {
		agents := got.States[step].Agents
		if got := fmt.Sprint(agents[0].Down, agents[0].Variables[0]); got != want || len(agents) != 1 || len(agents[0].Variables) != 6 {
			t.Errorf("after step %d: %+v, want %s", step, agents, want)
		}
	}
}

func TestAReportLeavesOutValuesThatAreTooMany(t *testing.T) {
	for ticks, kept := range map[int]bool{100: true, 1000: false} {
		end := play(t, "deal\nvars={alice: {seen(1..1000): bool}}", "say request"+strings.Repeat(", tick", ticks))
		if run := (explain.Account{End: end}).Report(); (run.States != nil) != kept || len(run.Chart.Rows) != ticks+1 {
			t.Errorf("%d ticks give %d states and %d rows", ticks, len(run.States), len(run.Chart.Rows))
		}
	}
}

// In a race between handlers, the messages that start them are innocent.
func TestChartBlamesTheMessagesOfARace(t *testing.T) {
	for _, c := range []struct {
		job, property, script string
		blamed, blameless     []int
	}{
		{"meeting", "no_clash", "say invite person1 person2, say invite person2 person3, deliver invite person3, deliver invite person2, deliver yes person3", []int{3}, []int{3, 4}},
		{"call-cancel", "nobody_left_on_the_line", "say invite, deliver, say ok, say cancel, deliver ok, deliver cancel", []int{3, 4}, nil},
	} {
		end := play(t, c.job, c.script)
		var blamed, blameless []int
		for _, row := range explain.Property(end.Job().Property(c.property), end).Chart().Rows {
			if len(row.Blamed) > 0 {
				blamed = append(blamed, row.Step)
			}
			if row.Blameless {
				blameless = append(blameless, row.Step)
			}
		}
		if !slices.Equal(blamed, c.blamed) || !slices.Equal(blameless, c.blameless) {
			t.Errorf("%s: blames what steps %v send, and not what steps %v receive", c.job, blamed, blameless)
		}
	}
}

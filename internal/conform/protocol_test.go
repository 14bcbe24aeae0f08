package conform

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

const order = `
sccheck: 1
roles: {shop: 1, buyer: 2}
commitments:
  ship: {debtor: shop, creditor: buyer, with: {item: 1..2}}
vars:
  shop: {mood: [calm, busy], last: buyer, "sold(buyer, 1..2)": bool}
messages:
  note: {from: shop, to: buyer, with: {urgent: bool, about: buyer}}
moves:
  ask:   {by: buyer, with: {item: 1..2}, say: propose adopt ship(item) within 1}
  agree: {by: shop, with: {item: 1..2}, say: accept adopt ship(item), urgency: optional}
  work:  {by: shop, with: {item: 1..2}, do: fulfil ship(item)}
  greet: {by: shop, peer: buyer, then: "send note(urgent = true, about = peer)", urgency: optional}
replies: {match: dialogue}
network: {order: fifo}
`

// recording is an agent that gives some lines as its first answers, and is then silent.
type recording struct{ lines, left []string }

func (r *recording) Answer(_ context.Context, e Event, _ time.Duration) (Answer, error) {
	if e.Kind == Start {
		r.left = r.lines
	}
	if len(r.left) == 0 {
		return Answer{}, nil
	}
	line := r.left[0]
	r.left = r.left[1:]
	return parseAnswer([]byte(line))
}

func (*recording) Crash(context.Context, time.Duration) error { return nil }
func (*recording) End(context.Context, time.Duration) error   { return nil }

// play has buyer1 ask for item 1, and gives what comes of the answers: "", "deviates: …" or "error: …".
func play(t *testing.T, j *job.Job, answers string) string {
	test, err := New(t.Context(), j, j.Role("shop"), &recording{lines: strings.Split(answers, "\n")}, Options{PeerField: `a "to"`})
	if err != nil {
		t.Fatal(err)
	}
	fault, err := test.Replay(Script{
		{Kind: cueKind(world.Say), Agent: "buyer1", Peer: "shop", Move: "ask", With: "item=1"},
		{Kind: cueKind(world.Deliver), Agent: "shop", Peer: "buyer1", Move: "ask", Fields: "item=1"},
	})
	switch {
	case err != nil:
		return "error: " + err.Error()
	case fault != nil:
		fault.Run().Chart.Text(80)
		return "deviates: " + fault.Cause
	}
	return ""
}

func orderJob(t testing.TB) *job.Job {
	file, err := job.Parse("order", []byte(order))
	if err != nil {
		t.Fatal(err)
	}
	j, err := file.Job("")
	if err != nil {
		t.Fatal(err)
	}
	return j
}

const agree = `{"message": "agree", "to": "buyer1", "with": {"item": 1}, "replies": [{"proposal": "ask#1"}]}`

var answers = map[string]string{
	`{}`:                         "",
	`{"send": null, "debug": 1}`: "",
	`{"send": [{"message": "note", "to": "buyer2", "with": {"urgent": true, "about": "buyer2"}, "from": "shop"}]}`: "",
	`{"vars": {"mood": "calm", "last": null, "sold(buyer1, 2)": false}}`:                                           "",
	`{"vars": {"sold": {"buyer2": [false, 0], "buyer1,1": false}}}`:                                                "",
	"{}\n" + `{"send": [` + agree + `], "holds": [{"commitment": "ship(1)", "peer": "buyer1"}]}`:                   "",
	`{"deeds": true}` + "\n" + `{"send": [` + agree + `, {"deed": "work", "to": "buyer1", "with": {"item": 1}}]}`:  "",

	`{"deeds": true}` + "\n" + `{"send": [` + agree + `]}`:                                          "deviates: is silent, but time has run out",
	"{}\n" + `{"send": [` + agree + `], "holds": []}`:                                               "deviates: holds nothing, but by the job it holds ship(1) with buyer1",
	`{"send": [{"message": "note", "to": "buyer2", "with": {"urgent": true, "about": "buyer1"}}]}`:  "the job sends note(urgent=true, about=buyer2) here",
	`{"send": [{"message": "note", "to": "buyer2", "with": {"urgent": "yes", "about": "buyer2"}}]}`: `"yes" is outside bool`,
	`{"send": [{"message": "note", "to": "buyer2", "with": {"urgent": true}}]}`:                     "it needs the field about",
	`{"send": [{"message": "note"}]}`:                                                               `it needs a "to"`,
	`{"send": [{"message": "greet"}]}`:                                                              "that move is no message or deed",
	`{"send": [{"message": "nots"}]}`:                                                               `deviates: makes a move that the job does not allow, nots: the job has no message "nots"; did you mean "note"?`,
	`{"send": [{"tell": "x"}]}`:                                                                     "it owes no such tell",
	`{"vars": {"sold": [[false, false], [true, false]]}}`:                                           "deviates: has sold(buyer2, 1) = true",

	`null`:                                "error: it is not a JSON object",
	`{"send": [], "var": {}}`:             `error: it has the unknown key "var"; did you mean "vars"?`,
	`{"send": {"message": "note"}}`:       "error: send cannot be a JSON object",
	`{"send": ["note"]}`:                  "error: in an entry of send",
	`{"send": [{"to": "buyer1"}]}`:        `error: an entry of send has no "message"`,
	`{"holds": [{"status": "actve"}]}`:    `did you mean "active"?`,
	`{"vars": {"sold": true}}`:            "sold is a table",
	`{"vars": {"mood(1)": true}}`:         "too many indexes",
	`{"vars": {"sold(buyer3, 1)": true}}`: `"buyer3" is outside buyer`,
}

func TestAnswers(t *testing.T) {
	j := orderJob(t)
	for lines, want := range answers {
		if got := play(t, j, lines); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s\ngot  %q\nwant %q", lines, got, want)
		}
	}
}

func FuzzAnswers(f *testing.F) {
	for lines := range answers {
		f.Add(lines)
	}
	j := orderJob(f)
	f.Fuzz(func(t *testing.T, lines string) {
		if first, again := play(t, j, lines), play(t, j, lines); first != again {
			t.Errorf("%q, and then %q", first, again)
		}
	})
}

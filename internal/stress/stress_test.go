package stress_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/stress"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

type checker struct {
	*testing.T
	file *job.File
}

func (c checker) Read(set ...string) (*job.Job, error) { return c.file.Job("", set...) }

func (c checker) Decide(row stress.Row) (verdicts []job.Verdict) {
	checked, err := props.Check(c.Context(), row.Job, props.Options{Workers: 1})
	if err != nil {
		c.Fatal(err)
	}
	for _, o := range checked.Outcomes {
		verdicts = append(verdicts, o.Verdict)
	}
	return verdicts
}

func (checker) Decided(stress.Row, bool) {}

func read(t *testing.T, text string) (checker, *job.Job) {
	file, err := job.Parse("job", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	j, err := file.Job("")
	if err != nil {
		t.Fatal(err)
	}
	return checker{t, file}, j
}

func survey(t *testing.T, text string) *stress.Survey {
	c, j := read(t, text)
	return stress.Run(j, c)
}

// A repeat is harmless until the server forgets that it has seen one.
const payment = `
sccheck: 1
roles: {client: 1, server: 1}
vars: {server: {seen: bool}}
moves:
  pay:    {by: client, to: server, when: not sent(pay)}
  charge: {by: server, on: pay, when: not seen, then: seen = true}
network: {order: fifo, delay: 1}
properties:
  charged_once: {always: server.made(charge) <= 1}
  charged:      {finally: server.made(charge) > 0}
`

func TestEachAssumptionHasItsSettings(t *testing.T) {
	var got []string
	for _, row := range survey(t, payment).Singles {
		got = append(got, row.Words()+": "+strings.Join(row.Set, " "))
	}
	want := []string{
		"reordering: network.order=unordered",
		"a delay of 2 ticks: network.delay=2",
		"an unbounded delay: network.delay=unbounded",
		"a loss: network.lose=1",
		"a duplicate: network.duplicate=1",
		"a crash of client: crashes.client.forgets=[]",
		"a long crash of client: crashes.client.forgets=[] crashes.client.down=unbounded",
		"a crash of client for ever: crashes.client.forgets=[] crashes.client.down=forever",
		"a crash of server: crashes.server.forgets=[]",
		"a crash of server that forgets seen: crashes.server.forgets=[seen]",
		"a long crash of server: crashes.server.forgets=[] crashes.server.down=unbounded",
		"a crash of server for ever: crashes.server.forgets=[] crashes.server.down=forever",
		"one more use of pay: moves.pay.times=2",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAPairCanBreakWhatNeitherDoes(t *testing.T) {
	s := survey(t, payment)
	table := s.Table()
	const pair = "a duplicate together with a crash of server that forgets seen"
	if last := table[len(table)-1]; last.Words != pair || len(table) != 15 {
		t.Errorf("the table is %v", table)
	}
	sentences := s.Sentences()
	if !strings.HasSuffix(sentences[1], "but not "+pair+".") || !strings.HasPrefix(sentences[1], "charged_once survives reordering") {
		t.Errorf("got %q", sentences)
	}
	if want := "but not a loss, a crash of client for ever or a crash of server."; !strings.HasSuffix(sentences[2], want) {
		t.Errorf("got %q, want it to end %q", sentences[2], want)
	}
	if notes := strings.Join(s.Notes(), "\n"); !strings.Contains(notes, "would not be valid: one more client or server") {
		t.Errorf("the notes are %q", notes)
	}
}

// A worker that answers at once is late only if it is down for a while, and then comes back.
const prompt = `
sccheck: 1
roles: {boss: 1, worker: 1}
moves:
  ask:     {by: boss, to: worker}
  answer:  {by: worker, to: boss, when: received(ask), urgency: immediate}
  give_up: {by: boss, when: age(ask) > 1 and not received(answer)}
network: {order: fifo, delay: 0}
properties:
  in_time: {never: boss.made(give_up) and boss.received(answer)}
`

func TestALongCrashBreaksWhatNoOtherDoes(t *testing.T) {
	for crashes, want := range map[string][]string{
		"": {"a crash of worker: holds", "a long crash of worker: violated", "a crash of worker for ever: holds"},
		"crashes: {worker: {forgets: [], down: 1}}": {
			"one more crash of worker: violated", "a longer crash of worker: violated", "no restart of worker: holds",
		},
		"crashes: {worker: {forgets: [], down: forever}}": {"one more crash of worker: holds"},
	} {
		var got []string
		for _, row := range survey(t, prompt+crashes).Singles {
			if strings.Contains(row.Words(), "of worker") {
				got = append(got, row.Words()+": "+row.Verdicts[0].String())
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with %q (-want +got):\n%s", crashes, diff)
		}
	}
}

func TestAHarsherFormOfWhatBreaksIsNotSaidToBeSurvived(t *testing.T) {
	const gift = `
sccheck: 1
roles: {a: 1, b: 1}
commitments: {c: {debtor: a, creditor: b}}
moves: {give: {by: a, say: create c, when: not sent(give)}}
network: {order: unordered}
check: [same_commitments]
`
	if got := survey(t, gift).Sentences()[0]; strings.Contains(got, "of b for ever") || !strings.Contains(got, "but not") {
		t.Errorf("got %q", got)
	}
}

func TestASynchronousJobGetsTheMildestNetwork(t *testing.T) {
	const offer = `
sccheck: 1
roles: {a: 1, b: 1}
commitments: {c: {debtor: b, creditor: a}}
moves:
  ask:   {by: a, say: propose adopt c within 1}
  agree: {by: b, say: accept adopt c}
check: [same_commitments]
`
	want := map[string]job.Verdict{
		"network.order=fifo network.delay=0":                job.Holds,
		"network.order=fifo network.delay=1":                job.Violated,
		"network.order=fifo network.delay=0 network.lose=1": job.Violated,
		"clocks.b=-1": job.Violated,
		"roles.b=2":   job.Holds,
	}
	for _, row := range survey(t, offer).Singles {
		set := strings.Join(row.Set, " ")
		if verdict, ok := want[set]; ok && verdict == row.Verdicts[0] {
			delete(want, set)
		}
	}
	if len(want) > 0 {
		t.Errorf("these rows are missing or wrong: %v", want)
	}
}

// unsure is a checker that hits a limit whenever a message can be lost.
type unsure struct{ checker }

func (u unsure) Decide(row stress.Row) []job.Verdict {
	if row.Job.Network.Lose > 0 {
		return make([]job.Verdict, len(row.Job.Properties))
	}
	return u.checker.Decide(row)
}

func TestALimitIsNeverSurvival(t *testing.T) {
	c, j := read(t, payment)
	want := "in_range survives all that could be decided; a limit left it unknown in 1 row."
	if got := stress.Run(j, unsure{c}).Sentences()[0]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package monitor_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/logfile"
	"github.com/sccheck/sccheck/internal/monitor"
	"github.com/sccheck/sccheck/job"
)

// load reads an example by its name, or else the text of a job.
func load(t testing.TB, source string, settings ...string) *job.Job {
	t.Helper()
	text, isExample := examples.Source(source)
	if !isExample {
		text = []byte("sccheck: 1\n" + source)
	}
	file, err := job.Parse("job", text)
	if err != nil {
		t.Fatal(err)
	}
	j, err := file.Job("", settings...)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func read(t testing.TB, j *job.Job, log string, opts monitor.Options) (*monitor.Monitor, error) {
	t.Helper()
	opts.Unread = func(error) {}
	m, err := monitor.New(j, opts)
	if err != nil {
		t.Fatal(err)
	}
	return m, m.Read(t.Context(), logfile.Logs{Names: []string{logfile.Stdin}, Stdin: strings.NewReader(log)})
}

func judge(t testing.TB, j *job.Job, log string) []monitor.Result {
	t.Helper()
	m, err := read(t, j, log, monitor.Options{MaxStates: mostStates})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(m.Results(t.Context(), ""))
}

// records makes a log of "message from to", each perhaps with further members, and with semicolons between them.
func records(short string) string {
	var log strings.Builder
	for record := range strings.SplitSeq(short, ";") {
		words := append(strings.Fields(record), "")
		more := strings.Join(words[3:], "")
		if more != "" {
			more = "," + more
		}
		fmt.Fprintf(&log, "{\"message\":%q,\"from\":%q,\"to\":%q%s}\n", words[0], strings.Trim(words[1], "_"), strings.Trim(words[2], "_"), more)
	}
	return log.String()
}

const (
	payment = "idempotent-payment"
	pay     = `pay web api "with":{"key":"k"};`
	charge  = `charge api visa "with":{"key":"k"};`
	charged = `charged visa api "with":{"key":"k"};`

	poll = `
roles: {chair: 1, voter: 2}
vars: {chair: {votes: 0..5}}
messages:
  ask:  {from: chair, to: voter}
  vote: {from: voter, to: chair}
  done: {from: chair, to: voter}
moves:
  begin:  {by: chair, then: send ask to all}
  answer: {by: voter, on: ask, then: send vote}
  count:  {by: chair, on: vote, then: votes = votes + 1}
  close:  {by: chair, when: "all(received(vote, v) for v in voter)", then: send done to all}
properties: {few: {always: chair.votes <= 4}}
`
	knocks = `
roles: {client: 1, server: 1}
moves: {knock: {by: client, to: server}}
properties: {once: {always: client.sent(knock) <= 1}, few: {always: sum(c.sent(knock) for c in client) <= 2}}
`
	election = `
roles: {node: 3}
moves:
  challenge: {by: node, to: node, when: self < peer, urgency: optional}
  lead:      {by: node, to: node, when: "all(n <= self for n in node)", urgency: optional}
properties: {any: {possible: true}}
`
	ping = `
roles: {client: 1, server: 1}
messages: {pong: {from: server, to: client}}
moves:
  ping:  {by: client, to: server, when: not sent(ping) or age(ping) > 2, times: 2, urgency: optional}
  reply: {by: server, on: ping, then: send pong}
network: {delay: 1}
properties: {any: {possible: true}}
log: {tick: 1s}
`
)

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		name, job, log string
		want           string // the verdict and its line
		cause          string
	}{
		{"a whole payment", payment, pay + charge + charged + "paid api web", "finished 0", ""},
		{"parties left out", payment, pay + `charge _ _ "with":{"key":"k"};` + charged + "paid _ _", "finished 0", ""},
		{"half a payment", payment, pay + charge + charged + pay[:len(pay)-1], "pending 0", "server owes charge(key=1) to cards"},
		{"a receipt too soon", payment, pay + "paid api web", "deviates 2", "replay sends it, but its guard `done(pay.key)` is false"},
		{"two charges", payment, pay + charge + charged + pay + charge + charged + "paid api web;paid api web", "violates 6", "charged_once"},
		{"another id", payment, pay + `charge api visa "with":{"key":"other"}`, "deviates 2", `the job sends charge(key=1) here`},
		{"a number outside", payment, `pay web api "with":{"key":7}`, "deviates 1", "7 is outside 1..3, the domain of key"},
		{"a number as a float", payment, `pay web api "with":{"key":1.0}`, "pending 0", ""},
		{"no field", payment, pay + "charge api visa;paid api web", "unknown 2", "the field key of charge is missing"},
		{"a fault before a flaw", payment, "paid api web;charge api visa", "deviates 1", ""},
		{"the wrong way round", payment, pay + `charge web visa "with":{"key":"k"}`, "deviates 2", `"web" has the role client`},
		{"another role's name", payment, `pay cards api "with":{"key":1}`, "deviates 1", `"cards" has the role cards`},
		{"a role that cannot grow", payment, pay + charge + charged + "paid api other", "deviates 4", "one more agent of role client"},
		{"a message that is called limit", "roles: {a: 1, b: 1}\nmessages: {limit: {from: a, to: b}}\nmoves: {set: {by: a, then: send limit}}\nproperties: {p: {possible: true}}",
			"limit _ x;limit _ y", "deviates 2", "one more agent of role b"},
		{"too many ids", "roles: {a: 1, b: 1}\nmoves: {put: {by: a, to: b, with: {k: 1..2}, times: 3}}\nproperties: {p: {possible: true}}",
			`put _ _ "with":{"k":"x"};put _ _ "with":{"k":"y"};put _ _ "with":{"k":"z"}`, "deviates 3", "1..2, the domain of k, has room for 2"},

		{"sends in any order", poll, "ask c b;vote b c;ask c a;vote a c;done c a;done c b", "finished 0", ""},
		{"sends missing at the end", poll, "ask c a;ask c b;vote a c;vote b c;done c b", "finished 0", "ends without done from chair to voter1"},
		{"a send left out", poll, "ask c a;vote a c;vote b c;done c a", "deviates 4", "ask to voter2 must come first"},
		{"a role grows", poll, "ask c x;ask c y;ask c z;vote x c;vote y c;vote z c;done c z", "finished 0", ""},
		{"growth changes the past", poll, "ask c x;ask c y;vote x c;vote y c;done c x;vote z c", "deviates 5", ""},
		{"a property is for one", knocks, "knock a s;knock b s", "unknown 0", "properties cannot be read"},
		{"another is for any number", knocks, "knock a s;knock b s;knock c s", "violates 3", "few"},
		{"the job's names come late", poll, "ask c x;ask c voter1;vote voter1 c;vote voter1 c", "deviates 4", `voter2 is "x"`},
		{"a list of addressees", poll, `ask c _ "to":["a","b"];vote a c;vote b c`, "pending 0", "chair owes done"},
		{"an addressee is needed", poll, "ask c _", "unknown 1", "the addressee is missing"},
		{"a vote twice", poll, "ask c a;ask c b;vote a c;vote a c", "deviates 4", "`network.duplicate=1`"},

		{"names go by their order", election, "challenge n9 n10;challenge n2 n9;lead n10 n2", "finished 0", ""},
		{"against their order", election, "challenge n2 n9;challenge n10 n9", "deviates 2", "self < peer"},
		{"an agent never appears", election, "lead b a", "finished 0", ""},
		{"it may be any that violates nothing", strings.Replace(election, "{possible: true}", `{never: "any(a.sent(challenge, b) and all(a <= n for n in node) for a in node for b in node)"}`, 1),
			"challenge a b", "finished 0", ""},
		{"the lower of two cannot lead", election, "lead a b", "deviates 1", ""},

		{"in time", ping, `ping c s "time":100.2;pong s c "time":101.9;ping c s "time":103.2;pong s c "time":103.2`, "finished 0", ""},
		{"too early", ping, `ping c s "time":100.2;pong s c "time":100.3;ping c s "time":103.1`, "deviates 3", "age(ping)"},
		{"too late", ping, `ping c s "time":"2030-01-01T00:00:00Z";pong s c "time":"2030-01-01T01:00:02+01:00"`, "deviates 2", "at most 1 can pass"},
		{"an offset with no colon", ping, `ping c s "time":"2030-01-01T00:00:00Z";pong s c "time":"2030-01-01T01:00:01.5+0100"`, "finished 0", ""},
		{"years later", ping, `ping c s "time":0;pong s c "time":0;ping c s "time":4e9`, "pending 0", "server owes pong"},
		{"time goes back", ping, `ping c s "time":10;pong s c "time":5`, "finished 0", ""},
		{"milliseconds", ping, `ping c s "time":1893456000000`, "unknown 1", "smaller unit"},
		{"a bound on times", ping, `ping c s "time":0;pong s c "time":0;ping c s "time":3;pong s c "time":3;ping c s "time":6`, "deviates 5", "`moves.ping.times=3`"},
	} {
		t.Run(c.name, func(t *testing.T) {
			j := load(t, c.job)
			for _, alert := range []func(monitor.Result){nil, func(monitor.Result) {}} { // record by record, it must end the same
				m, err := read(t, j, records(c.log), monitor.Options{Alert: alert})
				if err != nil {
					t.Fatal(err)
				}
				r := slices.Collect(m.Results(t.Context(), ""))[0]
				got := fmt.Sprint(r.Verdict, " ", r.Line)
				if got != c.want || !strings.Contains(r.Explanation(), c.cause) {
					t.Errorf("got %s, want %s with %q:\n%s", got, c.want, c.cause, r.Explanation())
				}
				if run := m.Draw(t.Context(), r); (run == nil) != (r.Verdict == monitor.Unknown) {
					t.Errorf("the run is %v", run)
				}
			}
		})
	}
}

func TestALimitIsNamed(t *testing.T) {
	m, _ := read(t, load(t, payment), records(pay+charge+"paid api web"), monitor.Options{MaxStates: 3})
	if r := slices.Collect(m.Results(t.Context(), ""))[0]; r.Verdict != monitor.Unknown || !strings.Contains(r.Cause, "More than 3 states") {
		t.Errorf("%v: %s", r.Verdict, r.Cause)
	}
}

// countdown is a context that ends once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnInterruptionLeavesNoWrongVerdict(t *testing.T) {
	j, log := load(t, poll), records("ask c a;ask c b;vote a c;vote b c;done c a;vote a c")
	want := judge(t, j, log)[0]
	for patience, interrupted := 0, true; interrupted; patience += 1 + patience/16 {
		m, err := monitor.New(j, monitor.Options{})
		if err != nil {
			t.Fatal(err)
		}
		ctx := &countdown{t.Context(), patience}
		if err := m.Read(ctx, logfile.Logs{Names: []string{logfile.Stdin}, Stdin: strings.NewReader(log)}); err != nil {
			t.Fatal(err)
		}
		hasty := slices.Collect(m.Results(ctx, ""))[0]
		interrupted = hasty.Verdict == monitor.Unknown
		if !interrupted && (hasty.Verdict != want.Verdict || hasty.Line != want.Line || patience == 0) {
			t.Fatalf("interrupted after %d, it gives %+v", patience, hasty)
		}
		if resumed := slices.Collect(m.Results(t.Context(), ""))[0]; resumed.Line != want.Line || resumed.Cause != want.Cause {
			t.Fatalf("resumed after %d, it gives %+v", patience, resumed)
		}
	}
}

func TestOnlyFaultsStandInALogThatIsCutShort(t *testing.T) {
	m, _ := read(t, load(t, poll), records(`ask c a "conversation":1;vote a c "conversation":2`), monitor.Options{})
	r := slices.Collect(m.Results(t.Context(), "Cut."))
	if r[0].Verdict != monitor.Unknown || r[0].Cause != "Cut." || r[1].Verdict != monitor.Deviates {
		t.Errorf("%+v", r)
	}
}

func TestTheLimitHoldsWithinAStepOfMillionsOfWays(t *testing.T) {
	var commitments, proposals, acceptances []string
	for i := range 12 {
		commitments = append(commitments, fmt.Sprintf("c%d: {debtor: b, creditor: a}", i))
		proposals, acceptances = append(proposals, fmt.Sprintf("propose adopt c%d within 2", i)), append(acceptances, fmt.Sprint("accept adopt c", i))
	}
	j := load(t, fmt.Sprintf("roles: {a: 1, b: 1}\ncommitments: {%s}\nmoves: {ask: {by: a, times: 2, say: [%s]}, agree: {by: b, say: [%s]}}",
		strings.Join(commitments, ","), strings.Join(proposals, ","), strings.Join(acceptances, ",")))
	m, _ := read(t, j, records("ask a b;ask a b;agree b a"), monitor.Options{MaxStates: 50})
	if r := slices.Collect(m.Results(t.Context(), ""))[0]; r.Line != 3 || !strings.Contains(r.Cause, "More than 50 states") {
		t.Errorf("%v at %d: %s", r.Verdict, r.Line, r.Cause)
	}
}

func TestForgettingChangesNoVerdict(t *testing.T) {
	var log strings.Builder
	for _, message := range []string{"put", "put", "got", "got"} {
		for k := range 40 {
			fmt.Fprintf(&log, `{"conversation":%d,"message":%q,"with":{"k":%d}}`+"\n", k, message, k)
		}
	}
	log.WriteString(`{"conversation":7,"message":"got","with":{"k":7}}`)
	j := load(t, `
roles: {a: 1, b: 1}
messages: {got: {from: b, to: a, with: {k: 0..39}}}
moves: {put: {by: a, to: b, with: {k: 0..39}, times: 2}, take: {by: b, on: put, then: send got(k = put.k)}}
properties: {any: {possible: true}}`)
	m, _ := read(t, j, log.String(), monitor.Options{MaxStates: 5})
	for r := range m.Results(t.Context(), "") {
		if r.Conversation == "7" && r.Line != 161 || r.Conversation != "7" && r.Verdict != monitor.Finished {
			t.Errorf("%+v", r)
		}
	}
}

func FuzzLog(f *testing.F) {
	jobs := []*job.Job{load(f, payment), load(f, poll), load(f, election), load(f, ping)}
	f.Add(uint8(0), records(pay+charge+charged+"paid api web"))
	f.Add(uint8(1), "INFO "+records(`ask c _ "to":["a","b"];vote a c;vote z c`))
	f.Add(uint8(1), "(ask :sender c :receiver (set a b) :conversation-id 1)\n(vote :sender a :receiver c :conversation-id 1)")
	f.Add(uint8(2), "[\n{\n\"message\": \"lead\",\n\"from\": \"b\", \"to\": \"node1\"\n},\n{\"message\":")
	f.Add(uint8(3), records(`ping c s "time":100.2;pong s c "time":"2030-01-01T00:00:00Z"`))
	f.Add(uint8(3), `{"resourceSpans":[{"resource":{},"scopeSpans":[{"spans":[{"startTimeUnixNano":"1","events":[{}],`+
		`"attributes":[{"key":"message","value":{"stringValue":"ping"}},{"key":"k","value":{"kvlistValue":{"values":[]}}}]}]}]}]}`)
	f.Fuzz(func(t *testing.T, which uint8, log string) {
		judgeAnything(t, jobs[int(which)%len(jobs)], log)
	})
}

func FuzzMapping(f *testing.F) {
	source, _ := examples.Source(payment)
	file, err := job.Parse("job", source)
	if err != nil {
		f.Fatal(err)
	}
	f.Add("{message: e.type, from: src, with: {key: e.ids.0}, names: {Buy: pay}}", `{"e":{"type":"Buy","ids":["k"]},"src":"a"} {"e.type":"PAID"}`)
	f.Add("{conversation: log.c, message: log.m, time: t, tick: 1s}", `{"t":5,"log":"INFO {\"c\":1,\"m\":\"paid\"}"}`)
	f.Fuzz(func(t *testing.T, mapping, log string) {
		if j, err := file.Job("", "log="+mapping); err == nil && j.Log.Err == nil {
			judgeAnything(t, j, log)
		}
	})
}

// judgeAnything demands that a log is refused only for want of a message, and that each fault has a place and a cause.
func judgeAnything(t *testing.T, j *job.Job, log string) {
	m, err := read(t, j, log, monitor.Options{MaxStates: 200})
	if (err != nil) != (m.Messages == 0) {
		t.Fatalf("%d messages, and the error %v", m.Messages, err)
	}
	m.Warnings()
	for r := range m.Results(t.Context(), "") {
		if r.Verdict.Fault() && (r.Cause == "" || r.Line < 1 || r.Line > 1+len(log)) {
			t.Errorf("%+v", r)
		}
		m.Draw(t.Context(), r)
	}
}

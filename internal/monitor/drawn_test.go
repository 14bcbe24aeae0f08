package monitor_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/monitor"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

var drawnJobs = flag.Int("jobs", 24, "how many drawn jobs have their logs judged")

// mostStates keeps both searches of a drawn job short.
const mostStates = 1500

// line is one record of a log.
type line struct {
	message  string
	from, to model.AgentID
	fields   string // as JSON
}

func linesOf(after *world.State) (lines []line) {
	for _, p := range after.Event().Sent {
		if p.Kind != pfp.Said {
			continue
		}
		act, with := p.Utterance.SpeechAct, map[string]any{}
		for i, f := range after.Job().Message(act.Label).With {
			with[f.Name] = f.Domain.Format(act.Fields[i])
			if f.Domain.Kind == expr.Numbers || f.Domain.Kind == expr.Bools {
				with[f.Name] = json.RawMessage(f.Domain.Format(act.Fields[i]))
			}
		}
		fields, _ := json.Marshal(with)
		lines = append(lines, line{act.Label, p.From, p.To, string(fields)})
	}
	return lines
}

func randomRun(at *world.State, rng *rand.Rand) *world.State {
	for range 5 + rng.IntN(30) {
		next := slices.Collect(at.Successors())
		if len(next) == 0 {
			break
		}
		at = next[rng.IntN(len(next))]
	}
	return at
}

// randomLog is the messages of a random run, and whether that has come to an end.
func randomLog(start *world.State, rng *rand.Rand) (log []line, final bool) {
	end := randomRun(start, rng)
	for _, s := range end.History() {
		log = append(log, linesOf(s)...)
	}
	return log, end.Final()
}

func spoil(log, others []line, rng *rand.Rand) []line {
	log = slices.Clone(log)
	i, k := rng.IntN(len(log)), rng.IntN(len(log))
	switch rng.IntN(4) {
	case 0:
		log[i], log[k] = log[k], log[i]
	case 1:
		log = slices.Insert(log, i, log[k])
	case 2:
		log = slices.Insert(log, i, others[rng.IntN(len(others))])
	default:
		log[i] = log[len(log)-1]
		log = log[:max(1, len(log)-1)]
	}
	return log
}

// outcome is what the two judges must agree on.
type outcome struct {
	verdict monitor.Verdict
	record  int // at fault, from 1
}

// searchPlainly judges a log by one search over pairs of a state and a position in the log. It shares nothing with the
// monitor but package world.
func searchPlainly(start *world.State, log []line) outcome {
	type visit struct {
		state    *world.State
		position int
		unlogged []line
		violated uint64
	}
	always, canEnd := map[int]uint64{}, false // by position, what every visit has violated
	seen := map[string]bool{}
	var queue []visit
	add := func(v visit) {
		for i, p := range start.Job().Properties {
			if (p.Kind.BuiltIn() || p.Kind == job.Always || p.Kind == job.Never) && v.state.Shows(p) {
				v.violated |= 1 << i
			}
		}
		if key := fmt.Sprint(v.position, v.unlogged, v.violated, v.state.Key()); !seen[key] {
			seen[key], queue = true, append(queue, v)
		}
	}
	logNext := func(v visit) {
		if v.position == len(log) {
			return
		}
		want := log[v.position]
		i := slices.IndexFunc(v.unlogged, func(l line) bool { return l.from == want.from && l.to == want.to })
		if i >= 0 && v.unlogged[i] == want {
			add(visit{v.state, v.position + 1, slices.Delete(slices.Clone(v.unlogged), i, i+1), v.violated})
		}
	}
	for add(visit{state: start}); len(queue) > 0; queue = queue[1:] {
		if len(seen) > mostStates {
			return outcome{verdict: monitor.Unknown}
		}
		v := queue[0]
		if before, visited := always[v.position]; visited {
			always[v.position] = before & v.violated
		} else {
			always[v.position] = v.violated
		}
		canEnd = canEnd || v.position == len(log) && v.state.Final()
		logNext(v)
		for next := range v.state.Successors() {
			said := linesOf(next)
			switch {
			case len(said) == 0:
				add(visit{next, v.position, v.unlogged, v.violated})
			case v.position < len(log) && said[0].from == log[v.position].from &&
				!slices.ContainsFunc(v.unlogged, func(l line) bool { return l.from == said[0].from }):
				logNext(visit{next, v.position, slices.Concat(v.unlogged, said), v.violated})
			}
		}
	}
	for position := 1; position <= len(log); position++ {
		switch violated, explained := always[position]; {
		case !explained:
			return outcome{monitor.Deviates, position}
		case violated != 0:
			return outcome{monitor.Violates, position}
		}
	}
	if canEnd {
		return outcome{verdict: monitor.Finished}
	}
	return outcome{verdict: monitor.Pending}
}

func TestDrawnLogsGetTheVerdictOfAPlainSearch(t *testing.T) {
	met := make(map[monitor.Verdict]int)
	for seed := range *drawnJobs {
		j := jobgen.Jobs(jobgen.Shape{Moves: 3, Window: 1, Extra: 1, State: seed%4 > 0}).Example(seed)
		start, err := world.Start(j)
		if err != nil {
			t.Fatal(err)
		}
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		var logs [][]line
		var all []line
		for range 2 {
			log, final := randomLog(start, rng)
			if len(log) == 0 {
				continue
			}
			all = append(all, log...)
			logs = append(logs, log, spoil(log, all, rng))
			got := judge(t, j, write("", log))[0]
			if got.Verdict == monitor.Deviates || final && got.Verdict == monitor.Pending {
				t.Errorf("seed %d: the log of a run is %v: %s\n%s%s", seed, got.Verdict, got.Cause, write("", log), document(j))
			}
		}
		if len(logs) == 0 {
			continue
		}

		// As one log, they go through what the monitor remembers of each other.
		var text string
		for i, log := range logs {
			text += write(fmt.Sprint(i), log)
		}
		before := 0
		for i, r := range judge(t, j, text) {
			got := outcome{verdict: r.Verdict}
			if r.Verdict.Fault() {
				got.record = r.Line - before
			}
			before += len(logs[i])
			want := outcome{verdict: monitor.Unknown}
			if got.verdict != monitor.Unknown {
				want = searchPlainly(start, logs[i])
			}
			met[want.verdict]++
			if got != want && want.verdict != monitor.Unknown {
				t.Errorf("seed %d: got %v, want %v: %s\n%s%s", seed, got, want, r.Cause, write("", logs[i]), document(j))
			}
		}
	}
	t.Log(met)
	if len(met) < 4 || met[monitor.Violates] == 0 || 2*met[monitor.Unknown] > met[monitor.Finished]+met[monitor.Pending]+met[monitor.Deviates] {
		t.Errorf("the logs are too alike, or too many are too big: %v", met)
	}
}

// With names of its own for agents and with the time of each record, the log of a run is still explained.
func TestTheTimedLogOfARunNeverDeviates(t *testing.T) {
	judged := 0
	for seed := range *drawnJobs {
		file, err := job.Parse("drawn", document(jobgen.Jobs(jobgen.Shape{Moves: 3, Window: 2, Extra: 2, State: true}).Example(seed)))
		if err != nil {
			t.Fatal(err)
		}
		j, err := file.Job("", "log={tick: 500ms}")
		if err != nil {
			t.Fatal(err)
		}
		start, _ := world.Start(j)
		var log string
		for _, s := range randomRun(start, rand.New(rand.NewPCG(uint64(seed), 3))).History() {
			log += strings.ReplaceAll(write("", linesOf(s)), `{"conversation"`, fmt.Sprintf(`{"time":%.1f,"conversation"`, 1.9e9+0.1+float64(s.Tick())/2))
		}
		for _, agent := range start.Agents() {
			log = strings.ReplaceAll(log, fmt.Sprintf(`:%q`, agent), fmt.Sprintf(`:"host-%s"`, agent))
		}
		if log == "" {
			continue
		}
		r := judge(t, j, log)[0]
		if r.Verdict == monitor.Deviates {
			t.Errorf("seed %d: line %d: %s\n%s%s", seed, r.Line, r.Explanation(), log, document(j))
		}
		if r.Verdict != monitor.Unknown {
			judged++
		}
	}
	if 2*judged < *drawnJobs {
		t.Errorf("only %d logs were judged", judged)
	}
}

func write(conversation string, log []line) string {
	var text strings.Builder
	for _, l := range log {
		fmt.Fprintf(&text, `{"conversation":%q,"message":%q,"from":%q,"to":%q,"with":%s}`+"\n", conversation, l.message, l.from, l.to, l.fields)
	}
	return text.String()
}

func document(j *job.Job) []byte {
	text, _ := j.MarshalJSON()
	return text
}

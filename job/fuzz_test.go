package job_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
)

// readOrRefused gives the jobs of a text, after checking that they survive JSON or that each error has a position.
func readOrRefused(t *testing.T, text string, settings ...string) []*job.Job {
	jobs, err := readAll(text, settings...)
	var list job.Errors
	if err != nil && (!errors.As(err, &list) || len(list) == 0) {
		t.Fatalf("%v has no position", err)
	}
	for _, e := range list {
		if e.Line < 1 || e.Column < 1 || e.Message == "" || strings.Contains(e.Error(), "\x1b") {
			t.Errorf("malformed error %q", e)
		}
	}
	for _, j := range jobs {
		if j.Log.Err == nil {
			roundTrip(t, j)
			continue
		}
		// Only monitor refuses a wrong log key, so the job must still open from a saved run.
		saved, err := j.MarshalJSON()
		if err == nil {
			_, err = readAll(string(saved))
		}
		if err != nil {
			t.Errorf("%.1000s\ndoes not read back: %v", saved, err)
		}
	}
	return jobs
}

func FuzzJob(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Add(base + "  m: &m {by: a, to: b, when: 'age(ask) > 1'}\n  n: {<<: *m}\nname: !!str >-\n  a\n")
	f.Fuzz(func(t *testing.T, text string) { readOrRefused(t, text) })
}

func FuzzSetting(f *testing.F) {
	for _, setting := range []string{"roles.b=any", "moves.ask=null", "network={order: fifo, delay: 1}", "check=[consent]"} {
		f.Add(setting)
	}
	f.Fuzz(func(t *testing.T, setting string) { readOrRefused(t, variant("moves.ping.times: 2"), setting) })
}

func FuzzToken(f *testing.F) {
	f.Add("propose adopt task within 0 .. 1")
	f.Add("reject discharge tax")
	f.Add("counter discharge task with adopt fee within 3")
	f.Fuzz(func(t *testing.T, token string) {
		for _, j := range readOrRefused(t, say(strconv.Quote(token))) {
			same(t, valid(t, say(j.Move("m").Say[0].String())), j)
		}
	})
}

func FuzzStatement(f *testing.F) {
	f.Add("seen(pay.key) = not seen(1) if over(state) else assert n in (1, keys)")
	f.Add("send offer(who = leader, key = n + 1) to c for c in client if c != peer")
	f.Add("n = count(accepted(job(k), c) for k in key_id for c in client if ready)")
	f.Fuzz(func(t *testing.T, statement string) {
		for _, j := range readOrRefused(t, handler(strconv.Quote(statement))) {
			same(t, valid(t, handler(strconv.Quote(j.Move("m").Then[0].String()))), j)
		}
	})
}

func FuzzDefinition(f *testing.F) {
	f.Add("f(x, e)", "sum(e + x for k in 1..x)", "f(keys, k) > 1")
	f.Add("f", "not idle_now or leader == none", "server.f")
	f.Add("f(v)", "server.v", "over(f(state))")
	f.Add("f", "0..keys", "any(server.seen(k) for k in f)")
	f.Fuzz(func(t *testing.T, heading, body, use string) {
		readOrRefused(t, section(claim(strconv.Quote(use)), "define", strconv.Quote(heading)+": "+strconv.Quote(body)))
	})
}

func FuzzLog(f *testing.F) {
	f.Add("{message: a.b, from: 007, with: {key: x  y}, names: {'1.0': pay}, tick: 1m30s}")
	f.Add("{with: ~, names: [], time: null}")
	f.Add("{wiTh: ~}")
	f.Fuzz(func(t *testing.T, mapping string) { readOrRefused(t, shop+"log: "+mapping) })
}

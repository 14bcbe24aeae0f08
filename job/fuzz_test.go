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
		roundTrip(t, j)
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

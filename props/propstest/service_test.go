package propstest_test

import (
	"errors"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sccheck/sccheck/props/propstest"
	"github.com/sccheck/sccheck/props/propstest/internal/faketest"
)

// shop is a service with a goroutine and the real clock, and its wrapper. A tick is a second.
type shop struct {
	propstest.Unlisted
	flaws
	inbox, outbox chan propstest.Message
	quoted        time.Time
	sold          [2]bool
	err           error
}

// flaws spoil a shop.
type flaws struct {
	grace                                  time.Duration
	refuses, remembers, leaks, losesLedger bool
	onOrder                                func(*shop)
}

var openShops atomic.Int64

func (f flaws) open([]string) propstest.Agent {
	s := &shop{flaws: f, inbox: make(chan propstest.Message), outbox: make(chan propstest.Message, 1)}
	openShops.Add(1)
	go func() {
		for m := range s.inbox {
			s.outbox <- s.serve(m)
		}
	}()
	return s
}

func (s *shop) serve(m propstest.Message) propstest.Message {
	switch {
	case m.Move == "ask":
		s.quoted = time.Now()
		return propstest.Message{Move: "quote"}
	case s.refuses || time.Since(s.quoted) > 40*time.Second+s.grace:
		return propstest.Message{Move: "sorry", With: propstest.Values{"why": "lapsed"}}
	}
	s.sold[m.With.Int("item")-1] = true
	return propstest.Message{Move: "ship", With: propstest.Values{"item": uint8(m.With.Int("item")), "express": false}}
}

func (s *shop) Receive(_ int, m propstest.Message) {
	if m.Move == "order" && s.onOrder != nil {
		s.onOrder(s)
	}
	s.inbox <- m
}

func (s *shop) Poll(int) []propstest.Message {
	if len(s.outbox) == 0 {
		return nil
	}
	return []propstest.Message{<-s.outbox}
}

func (s *shop) Variables() propstest.Values { return propstest.Values{"sold": s.sold} }
func (s *shop) Err() error                  { return s.err }
func (s *shop) Restart(int)                 {}

func (s *shop) Crash() {
	if !s.remembers {
		s.quoted = time.Time{}
	}
	if s.losesLedger {
		s.sold = [2]bool{}
	}
}

func (s *shop) Close() error {
	openShops.Add(-1)
	if !s.leaks {
		close(s.inbox)
	}
	return nil
}

func conformShop(t *testing.T, f flaws, options ...propstest.Option) string {
	options = append(options, propstest.Out(t.TempDir()), propstest.Synctest(t, time.Second))
	return faketest.Failure(t, func(fake testing.TB) { propstest.Conform(fake, "testdata/shop.yaml", "shop", f.open, options...) })
}

func TestAServiceConformsAndIsClosed(t *testing.T) {
	withChecks(t, 15)
	before := openShops.Load()
	wantParts(t, conformShop(t, flaws{}, propstest.Cover()))
	if left := openShops.Load() - before; left != 0 {
		t.Errorf("%d agents were not closed", left)
	}
}

func TestFlawsOfAService(t *testing.T) {
	withChecks(t, 15)
	for name, c := range map[string]struct {
		flaws flaws
		want  []string
	}{
		"one tick too long":  {flaws{grace: time.Second}, []string{"after 46 steps", "ship(express=false, item=", "`quoted and age(quote) <= valid` is false", "41"}},
		"outlives its crash": {flaws{remembers: true}, []string{"after 7 steps", "crashes", "quoted = false"}},
		"loses its ledger":   {flaws{losesLedger: true}, []string{"after 7 steps", ") = false, but by the job it is true"}},
		"declines all":       {flaws{refuses: true}, []string{"do not cover the role", "shop never made move sell"}},
		"fails":              {flaws{onOrder: func(*shop) { propstest.Fail("no %s", "stock") }}, []string{"after 5 steps", "shop fails in Receive: no stock.", "-rapid.seed="}},
		"fails elsewhere":    {flaws{onOrder: func(s *shop) { s.err = errors.New("disk full") }}, []string{"after 5 steps", "disk full"}},
		"deadlocks":          {flaws{onOrder: func(*shop) { select {} }}, []string{"after 5 steps", "blocked for ever in Receive", "service_test.go:"}},
		"leaks":              {flaws{leaks: true}, []string{"leaves goroutines blocked"}},
	} {
		t.Run(name, func(t *testing.T) {
			failure := conformShop(t, c.flaws, propstest.Cover())
			wantParts(t, failure, c.want...)
			if lines := strings.Count(failure, "\n"); lines > 45 {
				t.Errorf("it takes %d lines:\n%s", lines, failure)
			}
		})
	}
	wantParts(t, conformShop(t, flaws{refuses: true}, propstest.Cover("sell")))
	wantParts(t, conformShop(t, flaws{}, propstest.Cover("ask")), `no move "ask" for Cover`)
}

func TestASavedFailureIsARegressionTest(t *testing.T) {
	withChecks(t, 15)
	saved := regexp.MustCompile(`\S+\.json`).FindString(conformShop(t, flaws{remembers: true}))
	wantParts(t, conformShop(t, flaws{remembers: true}, propstest.Saved(saved)), "after 7 steps")
	wantParts(t, conformShop(t, flaws{}, propstest.Saved(saved)))
	wantParts(t, conformShop(t, flaws{}, propstest.Saved(saved), propstest.Set("crashes=null")), `no crashes of "shop"`)
}

func TestABlockedAgentGetsAChart(t *testing.T) {
	withChecks(t, 5)
	release := make(chan struct{})
	defer close(release)
	failure := faketest.Failure(t, func(fake testing.TB) {
		blocking := func([]string) propstest.Agent { return &runner{onHear: func(propstest.Message) { <-release }} }
		propstest.Conform(fake, "testdata/errand.yaml", "runner", blocking, propstest.StepLimit(time.Second), propstest.Out(t.TempDir()))
	})
	wantParts(t, failure, "runner is blocked in Receive for more than 1s", "order ──", "service_test.go:")
}

// hurried is a test with a deadline.
type hurried struct {
	testing.TB
	left time.Duration
}

func (h hurried) Deadline() (time.Time, bool) { return time.Now().Add(h.left), true }

func TestConformHeedsTheDeadline(t *testing.T) {
	withChecks(t, 5)
	release := make(chan struct{})
	defer close(release)
	blocking := func([]string) propstest.Agent { return &runner{onHear: func(propstest.Message) { <-release }} }
	conformWithin := func(left time.Duration) string {
		return faketest.Failure(t, func(fake testing.TB) {
			propstest.Conform(hurried{fake, left}, "testdata/errand.yaml", "runner", blocking, propstest.Out(t.TempDir()))
		})
	}
	wantParts(t, conformWithin(0), "the test's deadline came near")
	wantParts(t, conformWithin(5*time.Second), "blocked in Receive for more than 1.2")
}

func TestConformWithinABubble(t *testing.T) {
	withChecks(t, 2)
	synctest.Test(t, func(t *testing.T) {
		sleepy := func([]string) propstest.Agent {
			return &runner{onHear: func(propstest.Message) { time.Sleep(time.Hour) }}
		}
		propstest.Conform(t, "testdata/errand.yaml", "runner", sleepy)
	})
}

func TestAFatalErrorInTheWrapperEndsTheTest(t *testing.T) {
	failure := faketest.Failure(t, func(fake testing.TB) {
		fatal := func([]string) propstest.Agent {
			return &runner{onHear: func(propstest.Message) { fake.Fatal("no route") }}
		}
		propstest.Conform(fake, "testdata/errand.yaml", "runner", fatal)
	})
	wantParts(t, failure, "no route", "propstest.Fail")
}

package bidder

import (
	"flag"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/testenv"
	"github.com/sccheck/sccheck/props/propstest"
	"github.com/sccheck/sccheck/props/propstest/internal/faketest"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// A bug stands in for Bidder.Handle.
type bug func(b *Bidder, now int, l Letter)

type buggy struct {
	wrapped
	handle bug
}

func (b buggy) Receive(now int, m propstest.Message) {
	b.handle(b.Bidder, now, Letter{ID: m.ID, Kind: m.Move, Manager: m.Peer, Deadline: m.ReplyBy})
}

var bugs = []struct {
	name     string
	shortest int // the fewest steps after which it can show
	cause    string
	handle   bug
}{
	{"accepting late", 4, "does not allow, join to manager answering call#1", func(b *Bidder, now int, l Letter) {
		l.Deadline = math.MaxInt
		b.Handle(now, l)
	}},
	{"accepting twice", 3, "does not allow, join to manager answering call#1", func(b *Bidder, now int, l Letter) {
		if b.Handle(now, l); len(b.outbox) > 0 && b.outbox[0].Kind == "join" {
			b.answer(l, "join")
		}
	}},
	{"forgetting a discharge", 13, "holds bid with manager and work with manager, but by the job it holds bid with manager.",
		func(b *Bidder, now int, l Letter) {
			before := slices.Clone(b.duties)
			if b.Handle(now, l); l.Kind == "cancel" {
				b.duties = before
			}
		}},
	{"treating a duplicate as new", 4, "does not allow, decline to manager answering call#1", func(b *Bidder, now int, l Letter) {
		clear(b.seen)
		b.Handle(now, l)
	}},
	{"never answering", 3, "is silent, but no tick may pass before join to manager (timely) or decline", func(*Bidder, int, Letter) {}},
}

// catch gives the failure, and the number of steps in its run.
func catch(t testing.TB, handle bug) (string, int) {
	failure := faketest.Failure(t, func(fake testing.TB) {
		newBuggy := func([]string) propstest.Agent { return buggy{wrapped{New(1)}, handle} }
		propstest.Conform(fake, "bidder.yaml", "bidder", newBuggy, propstest.Out(t.TempDir()))
	})
	found := regexp.MustCompile(`does not conform after (\d+) steps`).FindStringSubmatch(failure)
	if found == nil {
		t.Fatalf("not caught: %q", failure)
	}
	steps, _ := strconv.Atoi(found[1])
	return failure, steps
}

func TestPlantedBugsAreCaught(t *testing.T) {
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			failure, steps := catch(t, b.handle)
			t.Log(failure)
			if steps != b.shortest {
				t.Errorf("caught after %d steps, want %d", steps, b.shortest)
			}
			if strings.Contains(failure, "a copy stays in flight") != strings.Contains(b.name, "duplicate") {
				t.Error("the run should have a duplicate only if the bug needs one")
			}
			for _, part := range []string{b.cause, "(-job +agent)", "call ──", "bidder.dot", "-rapid.seed="} {
				if !strings.Contains(failure, part) {
					t.Errorf("the failure lacks %q", part)
				}
			}
		})
	}
}

// BenchmarkPlantedBugs gives the longest run in which each bug is shown, over ten seeds.
func BenchmarkPlantedBugs(b *testing.B) {
	for _, planted := range bugs {
		b.Run(planted.name, func(b *testing.B) {
			longest := 0
			for seed := 1; seed <= 10; seed++ {
				// Rapid's later checks use the seeds just above its first, so these are spread.
				if err := flag.Set("rapid.seed", fmt.Sprint(seed*1_000_000)); err != nil {
					b.Fatal(err)
				}
				_, steps := catch(b, planted.handle)
				longest = max(longest, steps)
			}
			b.ReportMetric(float64(longest), "steps")
			b.ReportMetric(0, "ns/op")
		})
	}
}

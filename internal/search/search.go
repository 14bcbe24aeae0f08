// Package search is a parallel breadth-first search over states that are byte strings.
//
// It works in rounds. Workers first expand part of the current level into private batches, and then each takes
// whole shards of the store and inserts what belongs there, so no state is ever locked. In a cluster, the batches
// for other ranks are exchanged in between.
package search

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
)

// Model is a state space. Its hashes must depend only on what a state means, never on timing or on the process:
// they decide where a state lives and break all ties.
type Model interface {
	// Worker returns a worker with its own scratch space.
	Worker() Worker
}

// Worker computes states for one goroutine at a time.
type Worker interface {
	Initial() ([]byte, error)
	// Load makes a state the current one, and gives its hash.
	Load(state []byte) uint64
	// Expand tells out of each successor of the current state, and of each goal and mark that it reaches.
	Expand(out *Sink) error
}

// Options say what to look for.
type Options struct {
	Limits
	Goals    int // the search finds a shortest path to each, and ends when it has them all
	Marks    int // the search only notes whether each was reached
	Counters int // that the model adds to, with [Sink.Count]

	// Errors lists those that the model can give. Any other reaches the ranks of a cluster as mere text.
	Errors []error
}

// Limits say what a search may use. A zero limit is none.
type Limits struct {
	Workers   int // 0 for all cores
	MaxStates int
	MaxMemory uint64
	Progress  func(Count)
}

// Count is the size of a search.
type Count struct {
	States, Transitions, Depth int
}

// Path is the hashes of the states on a path, starting with the initial state.
type Path []uint64

// Result is the same on every rank, and for any number of workers unless the search was stopped.
type Result struct {
	Count
	Paths      []Path // for each goal; nil if it was not reached
	Marked     []bool
	Frontier   int // the states of the next level
	Counters   []int
	Exhaustive bool
	Stopped    error // the limit that was hit, or the context's error
}

// A worker's share of a round ends at so many bytes of records. Rounds grow with the store: the longer the batch of
// a shard, the more use it makes of bringing that shard into the cache.
const (
	minRoundBytes = 1 << 16
	maxRoundBytes = 1 << 23
)

// Search is a search in progress. In a cluster, every rank must make the same calls.
type Search struct {
	Result
	options  Options
	cluster  cluster
	store    store
	sinks    []*Sink
	crew     *crew
	watchdog *watchdog
}

// Run searches a model until it has a path to each goal, has explored every state, or is stopped.
func Run(ctx context.Context, m Model, opts Options) (*Result, error) {
	s, err := Start(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for !s.Over() {
		if err := s.Advance(); err != nil {
			return nil, err
		}
	}
	return new(s.Result), nil
}

// Start gives a search that has only the initial state. It must be closed.
func Start(ctx context.Context, m Model, opts Options) (*Search, error) {
	if opts.Workers <= 0 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	s := &Search{options: opts, cluster: clusterOf(ctx, m), watchdog: newWatchdog(ctx, opts.MaxMemory)}
	s.Result = Result{Count: Count{States: 1, Depth: -1}, Frontier: 1, Paths: make([]Path, opts.Goals), Marked: make([]bool, opts.Marks)}
	s.Counters = make([]int, opts.Counters)
	for range min(opts.Workers, shards) {
		s.sinks = append(s.sinks, s.newSink(m.Worker()))
	}
	first := s.sinks[0]
	initial, err := first.worker.Initial()
	if err != nil {
		return nil, err
	}
	s.crew = newCrew(s.sinks)
	if hash := first.worker.Load(initial); owner(hash, s.cluster.size) == s.cluster.rank {
		first.keep(hash, 0, initial)
		s.insert()
	}
	s.store.advance(0)
	return s, nil
}

// Close ends the search's goroutines.
func (s *Search) Close() {
	s.crew.dismiss()
	s.watchdog.timer.Stop()
}

// Advance expands one more level of a search that is not over.
func (s *Search) Advance() error {
	s.Depth++
	if err := s.level(); err != nil {
		return err
	}
	if err := s.conclude(); err != nil {
		return err
	}
	s.Exhaustive = s.Frontier == 0 && s.Stopped == nil
	if s.decided() {
		s.Stopped = nil
	}
	return nil
}

// Over reports whether there is no more to do, or the search was stopped.
func (r *Result) Over() bool { return r.Frontier == 0 || r.Stopped != nil || r.decided() }

func (r *Result) decided() bool {
	return len(r.Paths) > 0 && !slices.ContainsFunc(r.Paths, func(p Path) bool { return p == nil })
}

// level expands the current level, round by round, until no rank has any of it left or one has to stop.
func (s *Search) level() error {
	for {
		var fault error
		own := status{Stop: s.limit()}
		if own.Stop == running {
			fault = s.expand()
		}
		if errors.Is(fault, ErrInterrupted) {
			own.Stop = s.limit()
		} else if fault != nil {
			own.Stop, own.Failure = failed, s.failureOf(fault)
		}
		own.Pending, own.States, own.Transitions = s.store.backlog() > 0, s.store.count(), s.transitions()
		all, err := s.cluster.trade(own, s.crew)
		if err != nil {
			return err
		}
		s.insert()
		if s.options.Progress != nil {
			s.options.Progress(Count{States: all.States, Transitions: all.Transitions, Depth: s.Depth})
		}
		if all.Stop == failed && s.cluster.size == 1 {
			return fault
		} else if all.Stop == failed { // every rank must give the same
			return s.errorOf(all.Failure)
		}
		s.Stopped = all.Stop.err()
		if s.Stopped != nil || !all.Pending {
			return nil
		}
	}
}

func (s *Search) expand() error {
	quota, roundBytes := math.MaxInt32, min(max(s.store.count()*3/2/len(s.sinks), minRoundBytes), maxRoundBytes)
	if s.cluster.size > 1 { // what is sent lies in three buffers on its way
		roundBytes /= 3
	}
	if s.options.MaxStates > 0 { // so as not to overshoot
		quota = min(quota, (s.options.MaxStates-s.store.count())/len(s.sinks)+1)
	}
	var next atomic.Int32
	s.crew.share(s.store.backlog(), func(out *Sink) {
		full := out.transitions + quota
		working := func() bool {
			return out.transitions < full && out.sent < roundBytes && out.err == nil && !s.watchdog.barks()
		}
		for out.sent = 0; working(); {
			i := next.Add(1) - 1
			if i >= shards {
				return
			}
			for sh := &s.store[i]; sh.backlog > 0 && working(); {
				out.load(sh.pop())
				out.err = out.worker.Expand(out)
			}
		}
	})
	for _, out := range s.sinks {
		if out.err != nil {
			return out.err
		}
	}
	return nil
}

func (s *Search) insert() {
	records := 0
	for _, out := range s.sinks {
		records, out.kept = records+out.kept, 0
	}
	var next atomic.Int32
	s.crew.share(records/16, func(*Sink) {
		for i := next.Add(1) - 1; i < shards; i = next.Add(1) - 1 {
			for _, out := range s.sinks {
				if batch := out.batches[i]; len(batch) > 0 {
					s.store[i].insert(batch, int(i))
					out.batches[i] = batch[:0]
				}
			}
		}
	})
}

func (s *Search) transitions() int {
	n := 0
	for _, out := range s.sinks {
		n += out.transitions
	}
	return n
}

package search

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// crew is a goroutine for each sink but the first, whose work the caller does. Waking a thread takes as long as a
// small round does, so they look for work a while before they sleep.
type crew struct {
	sinks []*Sink
	tasks []chan func(*Sink)
	busy  atomic.Int32
	done  sync.WaitGroup
}

const (
	patience  = 2000 // yields before sleeping: some hundreds of microseconds
	fairShare = 64   // states, the least work that is worth one more worker
)

func newCrew(sinks []*Sink) *crew {
	return &crew{sinks: sinks, tasks: make([]chan func(*Sink), len(sinks)-1)}
}

// share runs a task on as many workers as the amount of work, in states to expand, can keep busy.
func (c *crew) share(work int, task func(*Sink)) {
	helpers := min(len(c.tasks), work/fairShare)
	c.busy.Store(int32(helpers))
	c.done.Add(helpers)
	for i := range helpers {
		if c.tasks[i] == nil {
			c.tasks[i] = make(chan func(*Sink), 1)
			go c.serve(c.tasks[i], c.sinks[1+i])
		}
		c.tasks[i] <- task
	}
	task(c.sinks[0])
	for i := 0; i < patience && c.busy.Load() > 0; i++ {
		runtime.Gosched()
	}
	c.done.Wait()
}

func (c *crew) serve(tasks <-chan func(*Sink), out *Sink) {
	for task := range tasks {
		task(out)
		c.busy.Add(-1)
		c.done.Done()
		for i := 0; i < patience && len(tasks) == 0; i++ {
			runtime.Gosched()
		}
	}
}

func (c *crew) dismiss() {
	for _, tasks := range c.tasks {
		if tasks != nil {
			close(tasks)
		}
	}
}

package area

import (
	"bufio"
	"net"
	"sync"
	"time"
)

// A connection whose queue is full must have made progress within the last span of patience: it has taken minProgress
// bytes, or all that it was being sent. So one that has long stopped reading holds nobody up.
const (
	patience     = time.Second
	linkPatience = 5 * patience // the other area may itself be waiting for one of its agents
	minProgress  = 1 << 20
)

const flushTimeout = 5 * time.Second // for each write after the connection's last message

// An outbox is the queue of one connection. The receivers of a rebroadcast share its bytes.
type outbox struct {
	conn net.Conn
	wake chan struct{}

	mutex    sync.Mutex
	pending  [][]byte
	size     int // of all that has not been written
	finished bool

	progressed time.Time     // when it last made progress
	taken      int           // bytes since then
	progress   chan struct{} // if a sender waits: closed at the next
}

func newOutbox(conn net.Conn) *outbox { return &outbox{conn: conn, wake: make(chan struct{}, 1)} }

// put adds a message, and reports whether the queue is within its limit.
func (o *outbox) put(message []byte) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.finished {
		return true
	}
	if o.size == 0 {
		o.noteProgress()
	}
	if len(o.pending) == 0 {
		nudge(o.wake)
	}
	o.pending = append(o.pending, message)
	o.size += len(message)
	return o.size <= MaxQueue
}

// nudge wakes the goroutine that waits on a channel of capacity 1.
func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// awaitRoom waits until the queue is within its limit, and returns false if it drains too slowly.
func (o *outbox) awaitRoom(patience time.Duration) bool {
	for {
		o.mutex.Lock()
		if o.size <= MaxQueue || o.finished {
			o.mutex.Unlock()
			return true
		}
		if o.progress == nil {
			o.progress = make(chan struct{})
		}
		progress, deadline := o.progress, o.progressed.Add(patience)
		o.mutex.Unlock()
		select {
		case <-progress:
		case <-time.After(time.Until(deadline)):
			return false
		}
	}
}

// finish takes no more messages, and lets run end when it has written the rest.
func (o *outbox) finish() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.finished = true
	o.conn.SetWriteDeadline(time.Now().Add(flushTimeout))
	o.releaseSenders()
	nudge(o.wake)
}

func (o *outbox) noteProgress() {
	o.progressed, o.taken = time.Now(), 0
	o.releaseSenders()
}

func (o *outbox) releaseSenders() {
	if o.progress != nil {
		close(o.progress)
		o.progress = nil
	}
}

// run writes the messages as they come, many at once if many wait, until it has finished or a write fails.
func (o *outbox) run() {
	buffer := bufio.NewWriterSize(o, 32<<10)
	var batch [][]byte // it and pending take turns
	for finished := false; !finished; {
		<-o.wake
		o.mutex.Lock()
		batch, o.pending, finished = o.pending, batch[:0], o.finished
		o.mutex.Unlock()
		for i, message := range batch {
			buffer.Write(message) // Flush has its error
			batch[i] = nil
		}
		if buffer.Flush() != nil {
			o.finish()
			return
		}
	}
}

// Write is the connection's, with the bookkeeping.
func (o *outbox) Write(p []byte) (int, error) {
	n, err := o.conn.Write(p)
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.size -= n
	o.taken += n
	if o.taken >= minProgress {
		o.noteProgress()
	}
	if o.finished {
		o.conn.SetWriteDeadline(time.Now().Add(flushTimeout))
	}
	return n, err
}

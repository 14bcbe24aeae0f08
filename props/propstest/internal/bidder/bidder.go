// Package bidder is a contract-net bidder, as a user might have one: it knows nothing of sccheck. Its test wraps it
// for propstest.Conform, and checks it against bidder.yaml.
package bidder

// Letter is a message on the queue, which may come late or twice.
type Letter struct {
	ID, InReplyTo string
	Kind          string // call, award or cancel from a manager; join, decline, submit, sign, finish or release from us
	Manager       string
	Deadline      int // the last moment for an answer
}

// Duty is something that the bidder has promised a manager.
type Duty struct {
	Manager string
	What    string // bid or work
	Due     int    // when it will be ready
	Done    bool
}

// How long things take.
const (
	bidTime  = 1
	workTime = 3
)

// Bidder bids for work while it has room for more.
type Bidder struct {
	capacity int
	seen     map[string]bool
	duties   []Duty
	outbox   []Letter
}

// New makes a bidder that takes on at most so many duties at a time.
func New(capacity int) *Bidder { return &Bidder{capacity: capacity, seen: map[string]bool{}} }

// Handle deals with one letter.
func (b *Bidder) Handle(now int, l Letter) {
	if b.seen[l.ID] || now > l.Deadline {
		return
	}
	b.seen[l.ID] = true
	switch l.Kind {
	case "call":
		if b.load() >= b.capacity {
			b.answer(l, "decline")
			return
		}
		b.duties = append(b.duties, Duty{Manager: l.Manager, What: "bid", Due: now + bidTime})
		b.answer(l, "join")
	case "award":
		b.duties = append(b.duties, Duty{Manager: l.Manager, What: "work", Due: now + workTime})
		b.answer(l, "sign")
	case "cancel":
		b.dropWork(l.Manager)
		b.answer(l, "release")
	}
}

// Flush completes the duties that are due, and hands over all that there is to send.
func (b *Bidder) Flush(now int) []Letter {
	for i, d := range b.duties {
		if !d.Done && now >= d.Due {
			b.duties[i].Done = true
			b.outbox = append(b.outbox, Letter{Kind: map[string]string{"bid": "submit", "work": "finish"}[d.What], Manager: d.Manager})
		}
	}
	letters := b.outbox
	b.outbox = nil
	return letters
}

// Duties lists what the bidder has promised and has not been released from, done or not.
func (b *Bidder) Duties() []Duty { return b.duties }

func (b *Bidder) answer(l Letter, kind string) {
	b.outbox = append(b.outbox, Letter{InReplyTo: l.ID, Kind: kind, Manager: l.Manager})
}

func (b *Bidder) load() (n int) {
	for _, d := range b.duties {
		if !d.Done {
			n++
		}
	}
	return n
}

func (b *Bidder) dropWork(manager string) {
	for i, d := range b.duties {
		if d.Manager == manager && d.What == "work" {
			b.duties = append(b.duties[:i], b.duties[i+1:]...)
			return
		}
	}
}

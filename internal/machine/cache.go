package machine

import (
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/symmetry"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/search"
)

// cache is what one worker remembers of the steps of a part.
type cache struct {
	gate    term.BitTest
	key     cell.Extractor
	entries []entry // a hash table
	shift   uint8
	off     bool       // it missed too often, so the part's steps are worked out each time
	changes cell.State // each the elements that a step involves, and then the bits that it flips in each lasting word
	current *entry     // for the state that is being expanded

	used, lookups int
	*part
}

// entry is the steps of a part, for one value of its key.
type entry struct {
	key        uint64
	first, end int32 // among the changes, of the steps that need nothing more; 0 in an empty entry
	tick       int32 // likewise; 0 if the part's clocks change nothing
	findings
	ample bool // these steps are enough: see [isolation]
	*unusual
}

type unusual struct {
	steps  []unusualStep
	timely []*turn
}

// unusualStep has an outer guard, or needs upkeep that lies beyond its part.
type unusualStep struct {
	guarded *way  // nil if it has no outer guard
	change  int32 // 0 if it leads to no state
	faults  ground.Faults
}

// A cache is emptied at either of these sizes, and turned off if by then its entries were seldom used again.
const (
	maxEntries     = 1 << 14
	maxChangeWords = 1 << 17
	minReuse       = 4
)

func newCache(p *part) cache {
	c := cache{gate: p.gate, key: p.key, part: p, changes: make(cell.State, 1)}
	c.resize(16)
	return c
}

func (c *cache) resize(size int) {
	old := c.entries
	c.entries, c.shift = lists.Private[entry](size), uint8(64-bits.TrailingZeros(uint(size)))
	for _, e := range old {
		if e.first != 0 {
			*c.find(e.key) = e
		}
	}
}

func (c *cache) empty() {
	c.used, c.lookups, c.changes = 0, 0, c.changes[:1]
	clear(c.entries)
}

func (w *worker) emptyCaches() {
	w.stale = false
	for _, caches := range [...][]cache{w.caches, w.packetCaches} {
		for i := range caches {
			caches[i].empty()
		}
	}
}

// find gives the entry with a key, or the empty one where it belongs.
func (c *cache) find(key uint64) *entry {
	for i := key * 0x9e3779b97f4a7c15 >> (c.shift & 63); ; i = (i + 1) & uint64(len(c.entries)-1) {
		if e := &c.entries[i]; e.key == key || e.first == 0 {
			return e
		}
	}
}

// lookUp gives the entry for w.now.
func (w *worker) lookUp(c *cache) *entry {
	key := c.key.Of(w.now)
	c.lookups++
	if e := c.find(key); e.first != 0 {
		return e
	}
	return w.remember(c, key)
}

// recording is an entry in the making.
type recording struct {
	*cache
	unusual
	later   cell.State // the changes of the unusual steps
	guarded *way       // that is being taken
}

func (w *worker) remember(c *cache, key uint64) *entry {
	if c.used >= maxEntries || len(c.changes) >= maxChangeWords {
		c.off = c.lookups < minReuse*c.used && c.isolation == nil
		c.empty()
	}
	c.used++
	if c.used > len(c.entries)/4 {
		c.resize(2 * len(c.entries))
	}
	found, timely, twins := w.found, len(w.timely), w.twins
	r := &recording{cache: c}
	w.found, w.twins, w.recording = findings{}, 0, r
	e := entry{key: key, first: int32(len(c.changes))}
	w.takeList(&c.stepList)
	e.end, e.findings, r.timely = int32(len(c.changes)), w.found, slices.Clone(w.timely[timely:])
	w.found, w.timely, w.twins, w.recording = found, w.timely[:timely], twins, nil

	c.changes = append(c.changes, r.later...)
	for i := range r.steps {
		if r.steps[i].change != 0 {
			r.steps[i].change += e.end - 1
		}
	}
	if len(r.steps)+len(r.timely) > 0 {
		e.unusual = &unusual{r.steps, r.timely}
	}
	cell.Copy(w.next, w.now[:w.Copied])
	w.runClocks(c.clocks)
	if !slices.Equal(w.next[:w.Lasting], w.now[:w.Lasting]) {
		e.tick, c.changes = int32(len(c.changes)), w.appendChange(c.changes)
	}
	e.ample = c.isolation != nil && w.isAmple(c, &e)
	*c.find(key) = e
	return c.find(key)
}

// appendChange adds the step from w.now to w.next.
func (w *worker) appendChange(changes cell.State) cell.State {
	changes = append(changes, w.elements)
	for i, word := range w.next[:w.Lasting] {
		changes = append(changes, word^w.now[i])
	}
	return changes
}

// record is finish, for a step that is being remembered.
func (w *worker) record(r *recording) {
	complete := w.keepUp(r.ownTasks)
	if r.guarded == nil {
		w.found.faults |= w.faults
	}
	if complete && r.guarded == nil {
		r.changes = w.appendChange(r.changes)
		return
	}
	r.steps = append(r.steps, unusualStep{r.guarded, int32(1 + len(r.later)), w.faults})
	r.later = w.appendChange(r.later)
}

// takePart takes the steps of a part from w.now.
func (w *worker) takePart(c *cache) {
	if c.off {
		c.current = nil
		w.takeList(&c.stepList)
		return
	}
	c.current = w.lookUp(c)
	w.replay(c, c.current)
}

func (w *worker) replay(c *cache, e *entry) {
	w.found.urgency, w.found.faults = max(w.found.urgency, e.urgency), w.found.faults|e.faults
	now, changes, size := w.now, c.changes[e.first:e.end], 1+w.Lasting
	switch {
	case w.direct:
		w.addDirectly(changes)
	default:
		for ; len(changes) > 0; changes = changes[size:] {
			if !symmetry.Mirrored(changes[0], w.twins) {
				cell.Flip(w.next, now, changes[1:size])
				w.add(w.next)
			}
		}
	}
	if e.unusual != nil {
		w.replayUnusual(c, e.unusual)
	}
}

// addDirectly is for short states with no symmetry. It is [worker.add] without putting each in w.next.
func (w *worker) addDirectly(changes cell.State) {
	now, size := w.now, 1+w.Lasting
	second, nodes := min(1, w.Lasting-1), -uint64(term.Truth(w.Lasting > w.Stored))
	for ; len(changes) > 0; changes = changes[size:] {
		change := changes[1:size]
		low, high := now[0]^change[0], now[1]^change[second]
		hash, last := (now[w.NodeHash]^change[w.NodeHash])&nodes, low
		if w.Hashed > 1 {
			hash, last = search.Mix(hash+low), high
		}
		w.out.AddShort(search.Mix(hash+last&w.LastMask), low, high, w.Bytes)
	}
}

func (w *worker) replayUnusual(c *cache, u *unusual) {
	for _, t := range u.timely {
		w.noteTimely(t)
	}
	for i := range u.steps {
		step := &u.steps[i]
		if way := step.guarded; way != nil {
			if !way.outer.Holds(w.now) {
				continue
			}
			w.stale = w.stale || way.Probe && !w.proof
			w.noteEnabled(way)
		}
		w.found.faults |= step.faults
		if step.change != 0 && !symmetry.Mirrored(c.changes[step.change], w.twins) {
			cell.Flip(w.next, w.now, c.changes[step.change+1:][:w.Lasting])
			w.keepUp(nil)
			w.add(w.next)
		}
	}
}

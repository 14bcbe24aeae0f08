package chart

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/plaintext"
)

// fewestFolded is the shortest series of idle ticks that is drawn as one.
const fewestFolded = 3

// A layout is what all drawings share: a chart with its text escaped, its references resolved and its ticks folded.
type layout struct {
	lanes  []string
	events []*event
	timed  bool
	dimmed bool // some step is aside
	mark   mark // of the rows to look at
}

// A mark makes a row stand out.
type mark struct{ sign, class, ink, fill string }

var (
	faultMark = mark{"!", "fault", light.fault, light.faultFill}
	goalMark  = mark{"★", "goal", light.goal, light.goalFill}
)

// A builder turns rows into events.
type builder struct {
	layout
	names []string         // of the lanes, unescaped
	sent  map[int][]*event // the messages of each step
	down  []int            // lanes; events share it, so it is replaced and never changed
}

func (c Chart) layout() *layout {
	b := &builder{layout: layout{mark: faultMark}, names: slices.Clone(c.Lanes), sent: map[int][]*event{}}
	if c.Witness {
		b.mark = goalMark
	}
	for i := 0; i < len(c.Rows); {
		e := newEvent(c.Rows, i)
		b.addRow(c.Rows[i], e)
		i = e.last
	}
	after := len(c.Rows) + 1
	for _, send := range b.events {
		if send.end == stranded {
			b.add(&event{
				kind: stranded, first: after, last: after, from: send.from, to: send.to, name: send.name,
				fields: send.fields, send: send, aside: send.aside,
			})
		}
	}
	for _, name := range b.names {
		b.lanes = append(b.lanes, plaintext.Escape(name))
	}
	return &b.layout
}

func (b *builder) lane(name string) int {
	if !slices.Contains(b.names, name) {
		b.names = append(b.names, name)
	}
	return slices.Index(b.names, name)
}

func (b *builder) add(e *event) {
	e.index, e.down = len(b.events), b.down
	b.events = append(b.events, e)
	b.timed = b.timed || e.time != ""
	b.dimmed = b.dimmed || e.aside
}

// addRow adds a row's own event, and one for each further message.
func (b *builder) addRow(row Row, e *event) {
	b.add(e)
	b.place(row, e)
	if e.spans() {
		return
	}
	var messages []*event
	if e.speaks() {
		messages = append(messages, e)
	}
	for _, m := range row.Sends {
		further := &event{
			kind: Send, first: e.first, last: e.last, continued: true, step: e.step, from: e.lane(), to: b.lane(m.To),
			name: plaintext.Escape(m.Text), fields: fieldList(m.Fields), fault: e.fault, aside: e.aside,
		}
		if m.Instant {
			further.kind = Instant
			further.setIgnored(m.Ignored)
		}
		b.add(further)
		messages = append(messages, further)
	}
	for part, m := range messages {
		if m.kind == Send {
			m.end, m.blamed = stranded, slices.Contains(row.Blamed, part)
		}
	}
	if messages != nil {
		b.sent[row.Step] = messages
	}
}

// place finds the lanes of a row's own event, and the message that it follows.
func (b *builder) place(row Row, e *event) {
	switch row.Kind {
	case Tick, Gap:
		return
	case Instant, Send:
		e.from, e.to = b.lane(row.From), b.lane(row.To)
		return
	case Receive, Duplicate, Lose, Vanish, stranded:
		sent := b.sent[row.Sent]
		if 0 <= row.Part && row.Part < len(sent) && sent[row.Part].kind == Send {
			e.follow(sent[row.Part])
			b.noteWhyVanished(e)
			return
		}
		e.kind = Act // there is no arrow to draw
	case Act, Private:
	case Crash:
		b.down = append(slices.Clip(b.down), b.lane(row.From))
	case Restart:
		b.down = slices.DeleteFunc(slices.Clone(b.down), func(lane int) bool { return lane == b.lane(row.From) })
	}
	e.from, e.to, e.down = b.lane(row.From), b.lane(row.From), b.down
}

func (b *builder) noteWhyVanished(e *event) {
	if e.kind == Vanish && !strings.Contains(strings.Join(e.notes, " "), "down") {
		e.notes = append(e.notes, plaintext.Escape(b.names[e.to])+" is down")
	}
}

// ownNames are for the kinds of row that need no Text.
//
//exhaustive:ignore
var ownNames = map[Kind]string{Tick: "tick", Crash: "crash", Restart: "restart"}

// newEvent makes the event that starts at rows[i].
func newEvent(rows []Row, i int) *event {
	row := rows[i]
	e := &event{
		kind: row.Kind, first: i + 1, last: i + 1, time: plaintext.Escape(row.Time),
		name: plaintext.Escape(row.Text), fields: fieldList(row.Fields), handler: row.handler(),
		label: plaintext.Escape(row.Label), notes: row.phrases(), fault: row.Fault, aside: row.Aside && !row.Fault,
		blameless: row.Blameless,
	}
	if row.Step != 0 {
		e.step = strconv.Itoa(row.Step)
	}
	if e.label != "" && len(row.Notes) == 0 && len(e.notes) > 0 { // a label introduces what is said, and not a change
		e.label, e.notes = "", slices.Insert(e.notes, 0, e.label)
	}
	e.setIgnored(row.Ignored)
	if name, ok := ownNames[row.Kind]; ok {
		e.name, e.fields = name, ""
	}
	if n := idleTicks(rows[i:]); n >= fewestFolded {
		last := rows[i+n-1]
		e.last, e.time, e.name = i+n, plaintext.Escape(last.Time), fmt.Sprintf("%d ticks", n)
		e.aside = !slices.ContainsFunc(rows[i:i+n], func(r Row) bool { return !r.Aside })
		if e.step != "" {
			e.step += "–" + strconv.Itoa(last.Step)
		}
	}
	return e
}

func (e *event) setIgnored(ignored bool) {
	e.ignored = ignored
	if ignored && !strings.Contains(strings.Join(e.notes, " "), "ignor") {
		e.notes = append(e.notes, "ignored")
	}
}

func idleTicks(rows []Row) int {
	for i, row := range rows {
		if row.Kind != Tick || row.Fault || len(row.phrases()) > 0 {
			return i
		}
	}
	return len(rows)
}

// steps groups the events by row.
func (l *layout) steps() [][]*event {
	var steps [][]*event
	for _, e := range l.events {
		if !e.continued {
			steps = append(steps, nil)
		}
		steps[len(steps)-1] = append(steps[len(steps)-1], e)
	}
	return steps
}

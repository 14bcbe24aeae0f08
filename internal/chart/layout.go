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

// stranded is the kind of the event added after the last row for each message that is still in flight.
const stranded Kind = -1

// A layout is what all drawings share: a chart with its text escaped, its references resolved and its ticks folded.
type layout struct {
	lanes  []string
	events []*event
	timed  bool
	mark   mark // of the rows to look at
}

// A mark makes a row stand out.
type mark struct{ sign, class, ink, fill string }

var (
	faultMark = mark{"!", "fault", light.fault, light.faultFill}
	goalMark  = mark{"★", "goal", light.goal, light.goalFill}
)

// An event is a row as drawn.
type event struct {
	kind        Kind
	index       int // in layout.events
	first, last int // the rows that it stands for, from 1; past the last if stranded
	step, time  string
	from, to    int // lanes
	text, label string
	notes       []string
	send        *event // where the message left, if that was earlier
	arrivals    int    // of a Send
	end         Kind   // of a Send: Receive, Lose or stranded
	left        int    // of a Send: the index of the event that ends it
	repeated    bool
	ignored     bool
	fault       bool
}

func (c Chart) layout() *layout {
	l := &layout{mark: faultMark}
	if c.Witness {
		l.mark = goalMark
	}
	names := slices.Clone(c.Lanes)
	lane := func(name string) int {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		return slices.Index(names, name)
	}
	sends := map[int]*event{}
	for i := 0; i < len(c.Rows); {
		row, e := c.Rows[i], newEvent(c.Rows, i)
		l.add(e)
		switch send := sends[row.Sent]; {
		case row.Kind == Tick:
		case row.Kind == Instant:
			e.from, e.to = lane(row.From), lane(row.To)
		case row.Kind == Send:
			e.from, e.to, e.end = lane(row.From), lane(row.To), stranded
			sends[row.Step] = e
		case row.Kind != Act && send != nil:
			e.follow(send)
		default:
			e.kind, e.from, e.to = Act, lane(row.From), lane(row.From)
		}
		i = e.last
	}
	for _, send := range l.events {
		if send.end == stranded {
			after := len(c.Rows) + 1
			l.add(&event{
				kind: stranded, first: after, last: after, from: send.from, to: send.to, text: send.text, send: send,
			})
		}
	}
	for _, name := range names {
		l.lanes = append(l.lanes, plaintext.Escape(name))
	}
	return l
}

func (l *layout) add(e *event) {
	e.index = len(l.events)
	l.events = append(l.events, e)
	l.timed = l.timed || e.time != ""
}

// newEvent makes the event that starts at rows[i].
func newEvent(rows []Row, i int) *event {
	row := rows[i]
	e := &event{
		kind: row.Kind, first: i + 1, last: i + 1, time: plaintext.Escape(row.Time),
		text: plaintext.Escape(row.Text), label: plaintext.Escape(row.Label), ignored: row.Ignored, fault: row.Fault,
	}
	if row.Step != 0 {
		e.step = strconv.Itoa(row.Step)
	}
	for _, note := range row.Notes {
		e.notes = append(e.notes, plaintext.Escape(note))
	}
	if e.ignored && !strings.Contains(strings.Join(e.notes, " "), "ignor") {
		e.notes = append(e.notes, "ignored")
	}
	if row.Kind == Tick {
		e.text = "tick"
	}
	if n := idleTicks(rows[i:]); n >= fewestFolded {
		last := rows[i+n-1]
		e.last, e.time, e.text = i+n, plaintext.Escape(last.Time), fmt.Sprintf("%d ticks", n)
		if e.step != "" {
			e.step += "–" + strconv.Itoa(last.Step)
		}
	}
	return e
}

func idleTicks(rows []Row) int {
	for i, row := range rows {
		if row.Kind != Tick || row.Fault || len(row.Notes) > 0 {
			return i
		}
	}
	return len(rows)
}

// follow makes e the arrival or loss of an earlier message.
func (e *event) follow(send *event) {
	e.send, e.from, e.to, e.text = send, send.from, send.to, send.text
	if e.kind != Lose {
		e.repeated = send.arrivals > 0
		send.arrivals++
	}
	if e.kind != Duplicate {
		send.end, send.left = e.kind, e.index
	}
}

// lane is where the event happens.
func (e *event) lane() int {
	if e.send != nil {
		return e.to
	}
	return e.from
}

func (e *event) speaks() bool { return e.kind == Instant || e.kind == Send }

// boxed says whether the pictures show the event's text on its lifeline.
func (e *event) boxed() bool { return e.speaks() || e.kind == Act }

// A stroke is how a message's arrow looks.
type stroke string

// The values double as the words of the legend.
const (
	strokePlain    stroke = "arrives"
	strokeRepeated stroke = "repeated"
	strokeIgnored  stroke = "ignored"
	strokeLost     stroke = "lost"
	strokeStranded stroke = "in flight"
)

// stroke is the look of the arrow that ends at e. One that is both repeated and ignored keeps the head of the latter.
func (e *event) stroke() stroke {
	switch {
	case e.kind == Lose:
		return strokeLost
	case e.kind == stranded:
		return strokeStranded
	case e.repeated:
		return strokeRepeated
	case e.ignored:
		return strokeIgnored
	}
	return strokePlain
}

// origin is the event at which the arrow that ends at e starts, or nil if there is no such arrow.
func (e *event) origin() *event {
	if e.kind == Instant {
		return e
	}
	return e.send
}

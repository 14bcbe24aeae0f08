package chart

import "slices"

// An event is a line of a drawing. A row is one event, and one more for each of its Sends.
type event struct {
	kind        Kind
	index       int  // in layout.events
	first, last int  // the rows that it stands for, from 1; past the last if stranded
	continued   bool // it belongs to the same row as the event before
	step, time  string
	from, to    int    // lanes
	name        string // of what is said or done
	fields      string // as in "key=1, amount=2"
	handler     string // the move that an arrival starts, unless its message already has that name
	label       string
	notes       []string
	down        []int  // the lanes whose agents are down after it
	send        *event // where the message left, if that was earlier
	arrivals    int    // of a Send
	end         Kind   // of a Send: Receive, Lose, Vanish or stranded
	left        int    // of a Send: the index of the event that ends it
	repeated    bool
	ignored     bool
	fault       bool
	blameless   bool // its fault does not mark the arrow that ends here
	blamed      bool // of a Send: its arrow is marked
	aside       bool
}

// text is the name with its fields.
func (e *event) text() string { return withFields(e.name, e.fields) }

// follow makes e the arrival or loss of an earlier message.
func (e *event) follow(send *event) {
	e.send, e.from, e.to, e.name, e.fields = send, send.from, send.to, send.name, send.fields
	if e.arrives() {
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

func (e *event) speaks() bool  { return e.kind == Instant || e.kind == Send }
func (e *event) arrives() bool { return e.kind == Receive || e.kind == Duplicate }

// spans says whether the event belongs to no lane, and is drawn across them all.
func (e *event) spans() bool { return e.kind == Tick || e.kind == Gap }

func (e *event) isDown(lane int) bool { return slices.Contains(e.down, lane) }

// flagged says whether the event carries the sign of a marked row.
func (e *event) flagged() bool { return e.fault && !e.continued }

// margin gives the step and the time, which a row shows once.
func (e *event) margin() (step, time string) {
	if e.continued {
		return "", ""
	}
	return e.step, e.time
}

// A frame is the look of a box on a lifeline. The values double as CSS classes.
type frame string

const (
	frameNone    frame = ""
	frameSpeech  frame = "speech"
	frameDeed    frame = "deed"
	framePrivate frame = "private"
	frameOutage  frame = "outage"
)

func (e *event) frame() frame {
	switch e.kind {
	case Instant, Send:
		return frameSpeech
	case Act:
		return frameDeed
	case Private:
		return framePrivate
	case Crash, Restart:
		return frameOutage
	case Receive, Duplicate:
		if e.handler != "" {
			return framePrivate
		}
	case Lose, Vanish, stranded, Tick, Gap:
	}
	return frameNone
}

// boxed says whether the pictures show a box on the event's lifeline.
func (e *event) boxed() bool { return e.frame() != frameNone }

// A stroke is how a message's arrow looks.
type stroke string

// The values double as the words of the legend.
const (
	strokePlain    stroke = "arrives"
	strokeRepeated stroke = "repeated"
	strokeIgnored  stroke = "ignored"
	strokeLost     stroke = "lost"
	strokeVanished stroke = "vanished"
	strokeStranded stroke = "in flight"
)

// stroke is the look of the arrow that ends at e. One that is both repeated and ignored keeps the head of the latter.
func (e *event) stroke() stroke {
	switch {
	case e.kind == Lose:
		return strokeLost
	case e.kind == Vanish:
		return strokeVanished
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

// arrowMarked says whether the arrow that ends at e is one to look at.
func (e *event) arrowMarked() bool { return e.fault && !e.blameless || e.origin().blamed }

// arrowAside says whether the arrow that ends at e is dimmed. A message may matter by being sent, and not by arriving.
func (e *event) arrowAside() bool { return e.aside && e.origin().aside }

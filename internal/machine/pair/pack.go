package pair

import "encoding/binary"

// pack appends a tidy pair as a string of half-bytes, since nearly all of its numbers are small.
func (l *Link) pack(dst []byte, p *state) []byte {
	w := writer{bytes: dst}
	if l.entryNames {
		w.put(uint64(p.names))
	}
	for _, v := range p.counts[1:] {
		w.put(uint64(v))
	}
	for i := range p.sides {
		s := &p.sides[i]
		w.put(uint64(len(s.entries)))
		for i := range s.entries {
			e := &s.entries[i]
			w.put(flagged(e.offer, e.answered))
			w.put(uint64(e.age))
			if l.entryNames {
				w.put(uint64(e.name))
			}
		}
		if l.soundness {
			w.put(uint64(len(s.scopes)))
			for _, scope := range s.scopes {
				w.put(uint64(scope))
			}
		}
		l.packCopies(&w, s.copies)
		l.packMessages(&w, p, s.outbox)
		if l.dialogue {
			l.packMessages(&w, p, s.owed)
			packHeld(&w, s.held)
		}
	}
	return w.finish()
}

func (l *Link) packCopies(w *writer, copies []commitmentCopy) {
	w.put(uint64(len(copies)))
	for i := range copies {
		c := &copies[i]
		w.put(flagged(c.commitment, c.cancelled))
		if l.copyNames {
			w.agreement(c.adopt)
			if c.cancelled {
				w.agreement(c.discharge)
			}
		}
	}
}

func (l *Link) packMessages(w *writer, p *state, messages []message) {
	w.put(uint64(len(messages)))
	for i := range messages {
		m := &messages[i]
		w.put(m.tag())
		if m.kind == said && l.utterances[m.utterance].Codes > 1 {
			w.put(uint64(m.code) - uint64(l.utterances[m.utterance].Code))
		}
		w.put(uint64(m.age))
		w.put(uint64(m.name))
		if m.kind == ask || m.kind == tell {
			w.put(uint64(m.reply))
		}
		for _, r := range l.refsOf(p, m) {
			if l.named {
				w.put(uint64(r.proposal))
			}
			if l.named && l.discharges {
				w.agreement(r.copy)
			}
			if l.stamped && !l.onlyNamed() {
				w.put(uint64(r.covers >> (fresh + 1)))
			}
		}
	}
}

func packHeld(w *writer, held []heldReply) {
	w.put(uint64(len(held)))
	for _, d := range held {
		w.put(uint64(d.utterance))
		w.put(uint64(d.reply))
		w.put(uint64(d.name))
		w.agreement(d.copy)
		w.put(uint64(d.candidates))
	}
}

// tag is the kind of a message and, where that matters, its utterance.
func (m *message) tag() uint64 {
	if m.kind == said {
		return uint64(m.utterance) + uint64(tell) + 1
	}
	return uint64(m.kind)
}

func flagged(v uint16, flag bool) uint64 { return uint64(v)<<1 | uint64(truth(flag)) }

func (l *Link) unpack(p *state, packed []byte) {
	r := reader{bytes: packed}
	p.counts, p.refs, p.names = append(p.counts[:0], 0), p.refs[:0], fresh
	if l.entryNames {
		p.names = name(r.get())
	}
	for range l.counters - 1 {
		p.counts = append(p.counts, int32(r.get()))
	}
	for i := range p.sides {
		s := &p.sides[i]
		s.entries, s.scopes = s.entries[:0], s.scopes[:0]
		for range r.get() {
			var e entry
			e.offer, e.answered = r.flagged()
			e.age = int32(r.get())
			if l.entryNames {
				e.name = name(r.get())
			}
			s.entries = append(s.entries, e)
		}
		if l.soundness {
			for range r.get() {
				s.scopes = append(s.scopes, set(r.get()))
			}
		}
		s.copies = l.unpackCopies(&r, s.copies[:0])
		s.outbox = l.unpackMessages(&r, p, s.outbox[:0])
		s.owed, s.held = s.owed[:0], s.held[:0]
		if l.dialogue {
			s.owed = l.unpackMessages(&r, p, s.owed)
			for range r.get() {
				s.held = append(s.held, heldReply{uint16(r.get()), uint8(r.get()), name(r.get()), r.agreement(), set(r.get())})
			}
		}
	}
}

func (l *Link) unpackCopies(r *reader, copies []commitmentCopy) []commitmentCopy {
	for range r.get() {
		var c commitmentCopy
		c.commitment, c.cancelled = r.flagged()
		if l.copyNames {
			c.adopt = r.agreement()
			if c.cancelled {
				c.discharge = r.agreement()
			}
		}
		copies = append(copies, c)
	}
	return copies
}

func (l *Link) unpackMessages(r *reader, p *state, messages []message) []message {
	for range r.get() {
		m := message{refs: int32(len(p.refs))}
		if tag := r.get(); tag > uint64(tell) {
			m.utterance = uint16(tag - uint64(tell) - 1)
			u := l.utterances[m.utterance]
			m.code = int32(u.Code)
			if u.Codes > 1 {
				m.code += int32(r.get())
			}
		} else {
			m.kind = messageKind(tag)
		}
		m.age, m.name = int32(r.get()), name(r.get())
		if m.kind == ask || m.kind == tell {
			m.reply = uint8(r.get())
		}
		if m.kind == said && (l.named || l.stamped) {
			for range l.utterances[m.utterance].replies {
				p.refs = append(p.refs, l.unpackRef(r))
			}
		}
		messages = append(messages, m)
	}
	return messages
}

func (l *Link) unpackRef(r *reader) (ref ref) {
	if l.named {
		ref.proposal = name(r.get())
	}
	if l.named && l.discharges {
		ref.copy = r.agreement()
	}
	if l.stamped && !l.onlyNamed() {
		ref.covers = set(r.get()) << (fresh + 1)
	}
	return ref
}

// escape is the half-byte that starts a larger number. The rest follows three bits at a time.
const escape = 15

type writer struct {
	bytes []byte
	word  uint64
	used  uint // bits of word
}

func (w *writer) put(v uint64) {
	if v >= escape || w.used == 60 {
		w.putSlowly(v)
		return
	}
	w.word |= v << (w.used & 63)
	w.used += 4
}

func (w *writer) putSlowly(v uint64) {
	if v >= escape {
		w.nibble(escape)
		for v -= escape; v >= 8; v >>= 3 {
			w.nibble(8 | v&7)
		}
	}
	w.nibble(v)
}

func (w *writer) nibble(v uint64) {
	w.word |= v << w.used
	w.used += 4
	if w.used == 64 {
		w.bytes, w.word, w.used = binary.LittleEndian.AppendUint64(w.bytes, w.word), 0, 0
	}
}

func (w *writer) agreement(a agreement) {
	w.put(uint64(a[0]))
	w.put(uint64(a[1]))
}

func (w *writer) finish() []byte {
	return binary.LittleEndian.AppendUint64(w.bytes, w.word)[:len(w.bytes)+int(w.used+7)/8]
}

type reader struct {
	bytes []byte
	at    uint // in half-bytes
}

func (r *reader) nibble() uint64 {
	v := r.bytes[r.at>>1] >> (r.at & 1 * 4) & 15
	r.at++
	return uint64(v)
}

func (r *reader) get() uint64 {
	v := r.nibble()
	if v < escape {
		return v
	}
	for shift := 0; ; shift += 3 {
		n := r.nibble()
		v += n & 7 << shift
		if n < 8 {
			return v
		}
	}
}

func (r *reader) flagged() (uint16, bool) {
	v := r.get()
	return uint16(v >> 1), v&1 != 0
}

func (r *reader) agreement() agreement { return agreement{name(r.get()), name(r.get())} }

package search

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
)

// Cluster is a group of processes, or ranks, that share one search. Each keeps the states whose hash names it.
type Cluster interface {
	Rank() int
	Size() int
	// Exchange sends out[r] to each rank r, and gives what each rank sent to this one. All ranks call it together,
	// from the goroutine that called Run. What it gives is valid until the next call.
	Exchange(out [][]byte) ([][]byte, error)
}

// Translator is a [Model] whose states have numbers in them that mean something only in the process that gave them.
type Translator interface {
	// News defines the numbers that this process has given since the last call.
	News() []byte
	// Learn takes in the news of another rank.
	Learn(rank int, news []byte)
	// Translate appends this process's form of a state that came from another rank. Several goroutines call it.
	Translate(dst []byte, rank int, state []byte) []byte
}

type clusterKey struct{}

// WithCluster makes each search that runs under the context a joint one of the cluster.
func WithCluster(ctx context.Context, c Cluster) context.Context {
	return context.WithValue(ctx, clusterKey{}, c)
}

// OnCluster reports whether the searches under a context are shared among several ranks.
func OnCluster(ctx context.Context) bool { return clusterOf(ctx, nil).size > 1 }

// cluster is a Cluster or, with size 1, a process on its own.
type cluster struct {
	link       Cluster
	rank, size int
	translator Translator // nil if states need none
	out        [][]byte   // for each rank; kept from round to round
}

func clusterOf(ctx context.Context, m Model) cluster {
	link, ok := ctx.Value(clusterKey{}).(Cluster)
	if !ok {
		return cluster{size: 1}
	}
	translator, _ := m.(Translator)
	return cluster{link: link, rank: link.Rank(), size: link.Size(), translator: translator, out: make([][]byte, link.Size())}
}

// ErrOutOfStep says that the ranks came to an exchange for different things. Each of them gets it.
var ErrOutOfStep = errors.New("internal error, please report it with the job: the ranks are out of step")

// A message is a list of parts, each after its length: the type of a value, the value as JSON, and batches of entries.
func appendPart(message, part []byte) []byte {
	return append(binary.AppendUvarint(message, uint64(len(part))), part...)
}

// CutPart splits off some bytes that follow their length.
func CutPart(message []byte) (part, rest []byte) {
	size, width := binary.Uvarint(message)
	return message[width:][:size], message[width:][size:]
}

// opening is the start of a message about a value.
func opening[T any](value T) ([]byte, error) {
	text, err := json.Marshal(value)
	return appendPart(appendPart(nil, fmt.Appendf(nil, "%T", value)), text), err
}

// exchange gives the value that each rank's message opens with, and the rest of that message.
func exchange[T any](c Cluster, out [][]byte) (values []T, rests [][]byte, err error) {
	in, err := c.Exchange(out)
	if err != nil {
		return nil, nil, err
	}
	values, rests = make([]T, len(in)), make([][]byte, len(in))
	want := fmt.Sprintf("%T", values[0])
	for rank, message := range in {
		kind, message := CutPart(message)
		if string(kind) != want {
			return nil, nil, ErrOutOfStep
		}
		var text []byte
		text, rests[rank] = CutPart(message)
		if err := json.Unmarshal(text, &values[rank]); err != nil {
			return nil, nil, err
		}
	}
	return values, rests, nil
}

// Gather gives every rank's value to every rank. All ranks call it together, with one type that JSON can carry.
func Gather[T any](c Cluster, own T) ([]T, error) {
	message, err := opening(own)
	if err != nil {
		return nil, err
	}
	all, _, err := exchange[T](c, slices.Repeat([][]byte{message}, c.Size()))
	return all, err
}

func gather[T any](c cluster, own T) ([]T, error) {
	if c.size == 1 {
		return []T{own}, nil
	}
	return Gather(c.link, own)
}

// status is where a rank stands after it has expanded its share of a round.
type status struct {
	Pending             bool // some of the level is left
	States, Transitions int
	Stop                stop
	Failure             failure `json:",omitzero"`
	News                []byte  `json:",omitempty"`
}

func (s *status) merge(other status) {
	s.Pending = s.Pending || other.Pending
	s.States, s.Transitions = s.States+other.States, s.Transitions+other.Transitions
	if other.Stop > s.Stop {
		s.Stop, s.Failure = other.Stop, other.Failure
	}
}

// trade sends each rank the successors that it owns, adds those that arrive to the sinks' batches, and sums up the
// statuses of all ranks.
func (c cluster) trade(own status, workers *crew) (all status, err error) {
	if c.size == 1 {
		return own, nil
	}
	if c.translator != nil {
		own.News = c.translator.News()
	}
	head, err := opening(own)
	if err != nil {
		return all, err
	}
	for rank := range c.out {
		c.out[rank] = append(c.out[rank][:0], head...)
		for _, sink := range workers.sinks {
			if batch := sink.outbox[rank]; len(batch) > 0 {
				c.out[rank], sink.outbox[rank] = appendPart(c.out[rank], batch), batch[:0]
			}
		}
	}
	statuses, rests, err := exchange[status](c.link, c.out)
	if err != nil {
		return all, err
	}
	var parcels []parcel
	for rank, theirs := range statuses {
		all.merge(theirs)
		if rank != c.rank && c.translator != nil {
			c.translator.Learn(rank, theirs.News)
		}
		for rest := rests[rank]; len(rest) > 0; {
			p := parcel{from: rank}
			p.entries, rest = CutPart(rest)
			parcels = append(parcels, p)
		}
	}
	c.receive(parcels, workers)
	return all, nil
}

// parcel is what one worker of another rank has sent in a round.
type parcel struct {
	from    int
	entries []byte
}

// receive shares the parcels out, or else a rank with many workers would spend most of its time here on one.
func (c cluster) receive(parcels []parcel, workers *crew) {
	var next atomic.Int32
	workers.share(max(len(parcels)-1, 0)*fairShare, func(into *Sink) {
		for i := int(next.Add(1)) - 1; i < len(parcels); i = int(next.Add(1)) - 1 {
			c.unpack(parcels[i], into)
		}
	})
}

func (c cluster) unpack(p parcel, into *Sink) {
	var local []byte
	for entries := p.entries; len(entries) > 0; {
		state, size := cut(entries[hashSize:])
		if c.translator != nil {
			local = c.translator.Translate(local[:0], p.from, state)
			state = local
		}
		into.keep(binary.LittleEndian.Uint64(entries), parentOf(entries[hashSize:]), state)
		entries = entries[hashSize+size:]
	}
}

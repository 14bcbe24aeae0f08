package search

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"slices"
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
	// Translate appends this process's form of a state that came from another rank.
	Translate(dst []byte, rank int, state []byte) []byte
}

type clusterKey struct{}

// WithCluster makes each search that runs under the context a joint one of the cluster.
func WithCluster(ctx context.Context, c Cluster) context.Context {
	return context.WithValue(ctx, clusterKey{}, c)
}

// cluster is a Cluster or, with size 1, a process on its own.
type cluster struct {
	link       Cluster
	rank, size int
	translator Translator // nil if states need none
}

func clusterOf(ctx context.Context, m Model) cluster {
	link, ok := ctx.Value(clusterKey{}).(Cluster)
	if !ok {
		return cluster{size: 1}
	}
	translator, _ := m.(Translator)
	return cluster{link: link, rank: link.Rank(), size: link.Size(), translator: translator}
}

// gather gives every rank's value to every rank.
func gather[T tally | link](c cluster, own T) ([]T, error) {
	if c.size == 1 {
		return []T{own}, nil
	}
	message, err := json.Marshal(own)
	if err != nil {
		return nil, err
	}
	in, err := c.link.Exchange(slices.Repeat([][]byte{message}, c.size))
	if err != nil {
		return nil, err
	}
	all := make([]T, c.size)
	for rank := range all {
		if err := json.Unmarshal(in[rank], &all[rank]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// status is where a rank stands after it has expanded its share of a round.
type status struct {
	Pending             bool // some of the level is left
	States, Transitions int
	Stop                stop
	Failure             string `json:",omitempty"`
	News                []byte `json:",omitempty"`
}

// trade sends each rank the successors that it owns, adds those that arrive to the first sink's batches, and sums up
// the statuses of all ranks. A message is a list of entries, a status, and the length of that status.
func (c cluster) trade(own status, sinks []*Sink) (status, error) {
	if c.size == 1 {
		return own, nil
	}
	if c.translator != nil {
		own.News = c.translator.News()
	}
	trailer, err := json.Marshal(own)
	if err != nil {
		return own, err
	}
	trailer = binary.LittleEndian.AppendUint32(trailer, uint32(len(trailer)))
	out := sinks[0].outbox
	for rank := range out {
		for _, other := range sinks[1:] {
			out[rank], other.outbox[rank] = append(out[rank], other.outbox[rank]...), other.outbox[rank][:0]
		}
		out[rank] = append(out[rank], trailer...)
	}
	in, err := c.link.Exchange(out)
	if err != nil {
		return own, err
	}
	var all status
	for rank, message := range in {
		end := len(message) - 4
		start := end - int(binary.LittleEndian.Uint32(message[end:]))
		var theirs status
		if err := json.Unmarshal(message[start:end], &theirs); err != nil {
			return own, err
		}
		all.merge(theirs)
		if rank != c.rank {
			c.receive(rank, theirs.News, message[:start], sinks[0])
		}
		out[rank] = out[rank][:0]
	}
	return all, nil
}

func (s *status) merge(other status) {
	s.Pending = s.Pending || other.Pending
	s.States, s.Transitions = s.States+other.States, s.Transitions+other.Transitions
	if other.Stop > s.Stop {
		s.Stop, s.Failure = other.Stop, other.Failure
	}
}

func (c cluster) receive(rank int, news, entries []byte, into *Sink) {
	if c.translator != nil {
		c.translator.Learn(rank, news)
	}
	var local []byte
	for len(entries) > 0 {
		state, size := cut(entries[hashSize:])
		if c.translator != nil {
			local = c.translator.Translate(local[:0], rank, state)
			state = local
		}
		into.keep(binary.LittleEndian.Uint64(entries), parentOf(entries[hashSize:]), state)
		entries = entries[hashSize+size:]
	}
}

package machine

import (
	"encoding/binary"

	"github.com/sccheck/sccheck/internal/machine/cell"
)

// News lists the nodes that were interned since the last call.
func (m *Machine) News() (news []byte) {
	if m.carried != nil {
		return nil
	}
	for _, l := range m.PairLinks {
		news = l.AppendNews(news)
	}
	return news
}

// Learn interns the nodes of another rank.
func (m *Machine) Learn(rank int, news []byte) {
	if m.carried != nil {
		return
	}
	for _, l := range m.PairLinks {
		news = l.Learn(rank, news)
	}
}

// Translate appends a state of another rank, with this one's numbers for its nodes.
func (m *Machine) Translate(dst []byte, rank int, packed []byte) []byte {
	if m.carried != nil {
		return append(dst, packed...)
	}
	start := len(dst)
	dst = append(append(dst, packed...), make([]byte, 8)...)
	for _, p := range m.Pairs {
		at := dst[start+8*(p.Number.Word-m.Sparse):]
		word, number := cell.State{binary.LittleEndian.Uint64(at)}, cell.Field{Word: 0, Shift: p.Number.Shift, Mask: p.Number.Mask}
		number.Set(word, p.Link.Translate(rank, number.Get(word))&int(number.Mask))
		binary.LittleEndian.PutUint64(at, word[0])
	}
	return dst[:start+len(packed)]
}

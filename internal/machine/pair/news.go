package pair

import (
	"encoding/binary"

	"github.com/sccheck/sccheck/internal/search"
)

// newsDesk keeps the ranks of a cluster agreed on what the numbers of nodes stand for. It is used between rounds only.
type newsDesk struct {
	learner Worker
	told    int             // how many nodes the other ranks know of
	foreign map[int][]int32 // for each rank, this one's numbers by that one's
}

// AppendNews lists the nodes that were interned since the last call.
func (l *Link) AppendNews(news []byte) []byte {
	m := &l.news
	news = binary.AppendUvarint(news, uint64(l.Nodes()-m.told))
	for number := m.told; number < l.Nodes(); number++ {
		news = l.Node(number).AppendTo(news)
	}
	m.told = l.Nodes()
	return news
}

// Learn interns the nodes that another rank has listed, and gives the rest of its news.
func (l *Link) Learn(rank int, news []byte) []byte {
	m := &l.news
	if m.foreign == nil {
		m.foreign = map[int][]int32{}
	}
	count, width := binary.Uvarint(news)
	news = news[width:]
	w := &m.learner
	for range count {
		packed, rest := search.CutPart(news)
		l.unpack(&w.from, packed)
		m.foreign[rank], news = append(m.foreign[rank], w.intern(l, &w.from, packed).Number), rest
	}
	return news
}

// Translate gives this rank's number for a node of another's.
func (l *Link) Translate(rank, number int) int { return int(l.news.foreign[rank][number]) }

package area

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/wire"
)

// How much a snapshot holds.
const (
	maxShown     = 200 // of the messages, the events, the open commitments and the ended ones
	maxShownText = 300 // bytes
)

// A Snapshot is an area at one moment. Its lists have the latest first, and its texts are cut short.
type Snapshot struct {
	Name    string
	Agents  []string // in alphabetical order
	Peers   []string
	Domains []Membership

	Messages    []Message
	Commitments []casa.Commitment
	Events      []Event

	TotalMessages, TotalOpen, TotalEnded int
}

// A Membership is a domain and its members.
type Membership struct {
	Name    string
	Members []string
}

// A Message is one that is on the record, with its number.
type Message struct {
	Number                                                         int
	Performative, Sender, Receivers, Domain, Conversation, Content string
}

// history is the recent past. It holds on to no long text.
type history struct {
	messages ring[Message]
	ended    ring[casa.Commitment]
	events   ring[Event]
}

func (h *history) addMessage(e *acl.Envelope) {
	h.messages.add(Message{
		h.messages.total + 1, e.Performative, e.Sender, shorten(strings.Join(e.Receivers, ", ")),
		wire.Get(e, wire.Domain), shorten(e.ConversationID), shorten(e.Content),
	})
}

// shown returns a commitment as a snapshot has it.
func (l *ledger) shown(c casa.Commitment) casa.Commitment {
	return casa.Commitment{
		Debtor: c.Debtor, Creditor: c.Creditor, Action: c.Action, State: c.State,
		Conversation: shorten(c.Conversation), Content: shorten(c.Content), Added: l.forgotten + c.Added,
	}
}

func shorten(text string) string {
	if len(text) <= maxShownText {
		return text
	}
	return strings.ToValidUTF8(text[:maxShownText], "") + "…"
}

// A ring keeps the last of the items that it is given.
type ring[T any] struct {
	items [maxShown]T
	total int
}

func (r *ring[T]) add(item T) {
	r.items[r.total%maxShown] = item
	r.total++
}

func (r *ring[T]) latestFirst() (items []T) {
	for i := r.total - 1; i >= max(0, r.total-maxShown); i-- {
		items = append(items, r.items[i%maxShown])
	}
	return items
}

// Snapshot returns the area as it is.
func (a *Area) Snapshot() Snapshot {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	h, l := &a.history, a.ledger
	s := Snapshot{
		Name: a.config.Name, Messages: h.messages.latestFirst(), Commitments: h.ended.latestFirst(), Events: h.events.latestFirst(),
		TotalMessages: h.messages.total, TotalOpen: l.open.Len(), TotalEnded: h.ended.total,
	}
	for e, n := l.open.Back(), 0; e != nil && n < maxShown; e, n = e.Prev(), n+1 {
		s.Commitments = append(s.Commitments, l.shown(e.Value.(*debt).Commitment))
	}
	slices.SortFunc(s.Commitments, func(x, y casa.Commitment) int {
		return cmp.Or(y.Added-x.Added, cmp.Compare(x.Debtor, y.Debtor), cmp.Compare(x.Creditor, y.Creditor), cmp.Compare(x.Action, y.Action))
	})
	for _, c := range a.agents {
		s.Agents = append(s.Agents, c.name)
	}
	slices.Sort(s.Agents)
	for _, link := range a.links {
		if !slices.Contains(s.Peers, link.area) {
			s.Peers = append(s.Peers, link.area)
		}
	}
	for _, d := range a.domains {
		s.Domains = append(s.Domains, Membership{d.name, namesOf(d.members)})
	}
	return s
}

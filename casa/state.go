package casa

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
)

// encode packs what a domain's own moves can change. Messages are numbered afresh, conversation by conversation, so
// that orders of speaking that leave the same debts give the same bytes.
func (d Domain) encode() []byte {
	records := d.records()
	type mention struct{ conversation, number int }
	compare := func(a, b mention) int {
		if a.conversation != b.conversation {
			return a.conversation - b.conversation
		}
		return a.number - b.number
	}
	var mentions []mention
	for _, record := range records {
		for i := range *record {
			c := &(*record)[i]
			for _, number := range c.numbers() {
				mentions = append(mentions, mention{d.conversation(c.Conversation), number})
			}
		}
	}
	slices.SortFunc(mentions, compare)
	mentions = slices.Compact(mentions)

	state := []byte{d.opened}
	put := func(values ...int) {
		for _, v := range values {
			state = binary.AppendUvarint(state, uint64(v))
		}
	}
	put(len(mentions))
	for _, record := range records {
		put(len(*record))
		for conversation := range d.openings {
			for i := range *record {
				c := &(*record)[i]
				if d.conversation(c.Conversation) != conversation {
					continue
				}
				put(conversation, d.agent(c.Debtor), d.agent(c.Creditor), slices.Index(d.policies.actions.names, c.Action), int(c.State))
				for _, number := range c.numbers() {
					if number > 0 {
						number, _ = slices.BinarySearchFunc(mentions, mention{conversation, number}, compare)
						number++
					}
					put(number)
				}
			}
		}
	}
	return state
}

// decode unpacks a state of the same domain.
func (d Domain) decode(state []byte) Domain {
	d.agents, d.opened, state = slices.Clone(d.agents), state[0], state[1:]
	get := func() int {
		v, n := binary.Uvarint(state)
		state = state[n:]
		return int(v)
	}
	id := func() string {
		if number := get(); number > 0 {
			return messageID(number)
		}
		return ""
	}
	d.sent = get()
	for _, record := range d.records() {
		*record = make([]Commitment, get())
		for i := range *record {
			opening := &d.openings[get()]
			(*record)[i] = Commitment{
				Conversation: opening.ConversationID, Content: opening.Content,
				Debtor: d.agents[get()].Name, Creditor: d.agents[get()].Name, Action: d.policies.actions.names[get()], State: State(get()),
				Added: get(), origin: get(), ID: id(), ownID: id(),
			}
		}
	}
	return d
}

// records points to the observer's record, and then to each agent's.
func (d *Domain) records() []*[]Commitment {
	records := []*[]Commitment{&d.observed}
	for i := range d.agents {
		records = append(records, &d.agents[i].record)
	}
	return records
}

// numbers lists the messages that a commitment of a domain refers to, with 0 for none.
func (c *Commitment) numbers() [4]int {
	number := func(id string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(id, "m"))
		return n
	}
	return [...]int{c.Added, c.origin, number(c.ID), number(c.ownID)}
}

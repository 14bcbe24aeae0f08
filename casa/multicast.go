package casa

import "github.com/sccheck/sccheck/casa/acl"

// A multicast is a message to several receivers that has commitments on record. JADE's Sniffer, and agents that print
// what they receive, log it whole once for each receiver.
type multicast struct {
	key    digest
	copies int // that may still come
	held   int // commitments
}

// multicasts holds each by its text, and by its number.
type multicasts struct {
	byText   map[digest]int
	byNumber map[int]*multicast
}

// original returns the number of the message of which m is a copy, or else 0 and the key under which to add m.
func (x multicasts) original(m *acl.Message) (number int, key digest) {
	if len(m.Receivers) < 2 {
		return 0, none
	}
	key = digestOf(m.String())
	number = x.byText[key]
	if number > 0 && x.byNumber[number].copies > 0 {
		x.byNumber[number].copies--
		return number, none
	}
	return 0, key
}

// update takes note of what a message has done.
func (x multicasts) update(number int, m *acl.Message, key digest, e *Effect) {
	for i := range e.Ended {
		if added := e.Ended[i].Added; x.byNumber[added] != nil {
			x.release(added)
		}
	}
	if key != none && len(e.Added) > 0 {
		x.byText[key], x.byNumber[number] = number, &multicast{key, len(m.Receivers) - 1, len(e.Added)}
	}
}

func (x multicasts) release(number int) {
	original := x.byNumber[number]
	original.held--
	if original.held > 0 {
		return
	}
	delete(x.byNumber, number)
	if x.byText[original.key] == number {
		delete(x.byText, original.key)
	}
}

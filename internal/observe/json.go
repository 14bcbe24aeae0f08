package observe

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
)

// The parts of `observe --json`. Scripts depend on their fields.
type (
	messageJSON struct {
		File         string   `json:"file"`
		Line         int      `json:"line"`
		Performative string   `json:"performative"`
		Sender       string   `json:"sender"`
		Receivers    []string `json:"receivers"`
		Conversation string   `json:"conversation,omitempty"`
	}
	commitmentJSON struct {
		Debtor       string `json:"debtor"`
		Creditor     string `json:"creditor"`
		Action       string `json:"action"`
		State        string `json:"state"`
		Added        int    `json:"added"`
		Ended        *int   `json:"ended"`
		Conversation string `json:"conversation,omitempty"`
	}
	faultJSON struct {
		File   string `json:"file"`
		Line   int    `json:"line"`
		Reason string `json:"reason"`
	}
)

// jsonView prints an observation as one line of JSON. It writes the messages as they come, and keeps the rest.
type jsonView struct {
	of          *Observation
	buffer      *bufio.Writer
	follow      bool
	commitments []commitmentJSON
	unreads     []faultJSON
	warnings    []faultJSON
}

// PrintJSON has the observation print one JSON object. With follow, no message waits in a buffer.
func (o *Observation) PrintJSON(to io.Writer, follow bool) View {
	j := &jsonView{of: o, buffer: bufio.NewWriter(to), follow: follow}
	j.buffer.WriteString(`{"messages":[`) // it stays in the buffer if there is nothing to tell
	o.view = j
	return j
}

func (j *jsonView) message(s *sighting) {
	writeItem(j.buffer, s.number-1, messageJSON{s.File, s.Line, s.Performative, s.Sender, append([]string{}, s.Receivers...), s.ConversationID})
	j.keep(s.Ended)
	if j.follow {
		j.buffer.Flush()
	}
}

func (j *jsonView) unread(e *acl.Error) { j.unreads = append(j.unreads, faultJSON(*e)) }

func (j *jsonView) warning(e *acl.Error) { j.warnings = append(j.warnings, faultJSON(*e)) }

func (j *jsonView) keep(commitments []casa.Commitment) {
	for _, c := range commitments {
		kept := commitmentJSON{c.Debtor, c.Creditor, c.Action, c.State.String(), c.Added, nil, c.Conversation}
		if c.Ended > 0 {
			kept.Ended = new(c.Ended)
		}
		j.commitments = append(j.commitments, kept)
	}
}

func (j *jsonView) Finish() {
	j.keep(j.of.record)
	slices.SortFunc(j.commitments, func(a, b commitmentJSON) int {
		if a.Added != b.Added {
			return a.Added - b.Added
		}
		return cmp.Or(cmp.Compare(a.Debtor, b.Debtor), cmp.Compare(a.Creditor, b.Creditor), cmp.Compare(a.Action, b.Action))
	})
	j.buffer.WriteString(`],"commitments":[`)
	for i, c := range j.commitments {
		writeItem(j.buffer, i, c)
	}
	j.buffer.WriteString(`],"unread":[`)
	for i, u := range j.unreads {
		writeItem(j.buffer, i, u)
	}
	if j.warnings != nil {
		j.buffer.WriteString(`],"warnings":[`)
	}
	for i, w := range j.warnings {
		writeItem(j.buffer, i, w)
	}
	j.buffer.WriteString("]}\n")
	j.buffer.Flush()
}

// writeItem writes the item of an array that has an index. The stream below the buffer keeps any error.
func writeItem[T messageJSON | commitmentJSON | faultJSON](to *bufio.Writer, index int, item T) {
	if index > 0 {
		to.WriteByte(',')
	}
	data, _ := json.Marshal(item) // these types cannot fail
	to.Write(data)
}

package conform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/model"
)

// eventLine is an event as a process reads it. Agents in other languages depend on its fields.
type eventLine struct {
	Event string `json:"event"`
	Now   int    `json:"now"`

	Self   model.AgentID              `json:"self,omitempty"`
	Agents map[string][]model.AgentID `json:"agents,omitempty"`
	Dir    string                     `json:"dir,omitempty"`

	Message string  `json:"message,omitempty"`
	Deed    string  `json:"deed,omitempty"`
	From    string  `json:"from,omitempty"`
	ID      string  `json:"id,omitempty"`
	With    Values  `json:"with,omitzero"`
	About   string  `json:"about,omitempty"`
	Replies []Reply `json:"replies,omitempty"`
	Sent    *int    `json:"sent,omitempty"`
	ReplyBy *int    `json:"reply_by,omitempty"`
}

func arrivalLine(now int, m Message) eventLine {
	line := eventLine{
		Event: "message", Now: now, Message: m.Name, From: m.Peer, ID: m.ID, With: m.With,
		About: cmp.Or(m.Ask, m.Tell), Replies: m.Replies, Sent: &m.Sent, ReplyBy: m.ReplyBy,
	}
	switch {
	case m.Deed:
		line.Event, line.Message, line.Deed = "deed", "", m.Name
	case m.Ask != "":
		line.Event = "ask"
	case m.Tell != "":
		line.Event = "tell"
	}
	return line
}

// answerLine is an answer as a process writes it.
type answerLine struct {
	Send  []json.RawMessage `json:"send"`
	Vars  Values            `json:"vars"`
	Holds *[]heldLine       `json:"holds"`
	Deeds bool              `json:"deeds"`
}

type sendLine struct {
	Message string  `json:"message"`
	Deed    string  `json:"deed"`
	Ask     string  `json:"ask"`
	Tell    string  `json:"tell"`
	To      string  `json:"to"`
	With    Values  `json:"with"`
	ID      string  `json:"id"`
	Replies []Reply `json:"replies"`
}

type heldLine struct {
	Commitment string `json:"commitment"`
	Peer       string `json:"peer"`
	Status     string `json:"status"`
}

var (
	answerKeys = []string{"send", "vars", "holds", "deeds"}
	sendKeys   = []string{"message", "deed", "ask", "tell", "to", "with", "id", "replies"}
)

// parseAnswer reads one line of a process, or says why it is not an answer.
func parseAnswer(text []byte) (Answer, error) {
	var line answerLine
	if err := parseObject(bytes.TrimPrefix(text, []byte("\ufeff")), answerKeys, &line); err != nil {
		return Answer{}, err
	}
	answer := Answer{Vars: line.Vars, Deeds: line.Deeds, ListsHolds: line.Holds != nil}
	for _, raw := range line.Send {
		var s sendLine
		if err := parseObject(raw, sendKeys, &s); err != nil {
			return Answer{}, fmt.Errorf("in an entry of send, %w", err)
		}
		if cmp.Or(s.Message, s.Deed, s.Ask, s.Tell) == "" {
			return Answer{}, errors.New(`an entry of send has no "message"`)
		}
		answer.Send = append(answer.Send, Message{
			Name: cmp.Or(s.Message, s.Deed), Peer: s.To, ID: s.ID, With: s.With, Replies: s.Replies, Ask: s.Ask, Tell: s.Tell,
		})
	}
	if line.Holds == nil {
		return answer, nil
	}
	statuses := map[string]model.Status{"": model.Inactive}
	for _, status := range []model.Status{model.Conditional, model.Active, model.Fulfilled, model.Violated, model.Cancelled} {
		statuses[status.String()] = status
	}
	for _, held := range *line.Holds {
		status, known := statuses[held.Status]
		if !known {
			return Answer{}, fmt.Errorf("%q is no status%s", held.Status, nearmiss.Hint(held.Status, slices.Sorted(maps.Keys(statuses))[1:]))
		}
		answer.Holds = append(answer.Holds, Commitment{held.Commitment, held.Peer, status})
	}
	return answer, nil
}

// parseObject lets an agent add keys of its own. It refuses a misspelt key, and an object with none that it knows,
// such as a logger's line, since those would pass for silence.
func parseObject[T answerLine | sendLine](text []byte, keys []string, into *T) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(text, &members); err != nil || members == nil {
		return errors.New("it is not a JSON object")
	}
	hasKnown := slices.ContainsFunc(keys, func(key string) bool { return members[key] != nil })
	for _, key := range slices.Sorted(maps.Keys(members)) {
		near, isSlip := nearmiss.Find(key, keys)
		if !slices.Contains(keys, key) && (!hasKnown || isSlip && members[near] == nil) {
			return fmt.Errorf("it has the unknown key %q%s", key, nearmiss.Hint(key, keys))
		}
	}
	err := json.Unmarshal(text, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return err
}

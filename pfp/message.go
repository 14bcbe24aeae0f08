package pfp

import "github.com/sccheck/sccheck/model"

// Message is what travels between two agents: an utterance, or a turn in the dialogue that clarifies one (§4.5).
type Message struct {
	Kind      MessageKind
	Utterance *model.Utterance // for an ask or a tell, the one that has the reply in question
	Token     int              // for an ask or a tell, the index of that reply among the utterance's tokens
	Names     []Name           // the speaker's referents, in a tell and under [MatchID]
}

// MessageKind tells an utterance from the turns of a clarifying dialogue.
type MessageKind uint8

// The kinds of message.
const (
	Said MessageKind = iota
	Ask              // which proposal did you answer?
	Tell             // this one
)

func (k MessageKind) String() string { return [...]string{"said", "ask", "tell"}[k] }

// Name identifies a speaker's referent in terms that its addressee can look up.
type Name struct {
	Token    int // the index of the reply among the utterance's tokens
	Proposal *model.Utterance
	Copy     model.Agreement // the adoption of the copy that is discharged; zero if there is none
	Given    bool            // the copy is one that has no adoption
}

func (m Message) name(token int) Name {
	for _, name := range m.Names {
		if name.Token == token {
			return name
		}
	}
	return Name{}
}

// Package chart holds a sequence chart as data, and draws it as text, DOT, SVG or Mermaid. It also draws a plain state
// graph as DOT.
//
// Every string may be a user's raw text: each drawing escapes it. Any value can be drawn, the zero value too.
package chart

// A Chart is a conversation: lanes from left to right, and rows from top to bottom.
type Chart struct {
	Title   string   // drawn first, if any
	Caption string   // the cause; drawn under the title, if any. It may have several lines
	Lanes   []string // the agents; one that a row names and this list does not is added at the right
	Rows    []Row
	Witness bool // the run shows something wanted, so a row's Fault is marked as the goal
}

// A Row is one step.
type Row struct {
	Step int    // its number, from 1; 0 shows none
	Time string // the time after the step; without any, the chart has no such column
	Kind Kind

	From string // Act: who acts. Instant and Send: the speaker
	To   string // Instant and Send: the addressee
	Text string // Act: what is done, as in "submit". Instant and Send: the message's short name, as in "call"
	Sent int    // Receive, Duplicate and Lose: the Step of the Send, from which From, To and Text are taken

	Label   string   // what an utterance amounts to, as in "offer" or "request"
	Notes   []string // what was said and what changed, a phrase each
	Ignored bool     // Instant, Receive and Duplicate: the addressee ignored the message
	Fault   bool     // this is the step to look at
}

// A Kind is what happens in a row. A Send that no Receive or Lose follows is still in flight at the end, and every
// arrival of a message after its first is drawn as repeated.
type Kind int

// The kinds of row.
const (
	Act       Kind = iota // an agent does something by itself
	Instant               // a message is sent and arrives in the same step
	Send                  // a message enters the network
	Receive               // it arrives, and leaves the network
	Duplicate             // it arrives, and stays in flight
	Lose                  // it leaves the network without arriving
	Tick                  // time passes; three or more in a row that have no notes are folded into one
)

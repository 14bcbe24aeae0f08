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

	From   string  // who acts, speaks, crashes or restarts
	To     string  // Instant and Send: the addressee
	Text   string  // the short name of what is done or said, as in "submit" or "call". Gap: what is left out
	Fields []Field // the parameters of what is done, or the fields of what is said

	// Receive, Duplicate, Lose and Vanish take From, To, Text and Fields from their message.
	Sent int // the Step that sent it
	Part int // its place among that step's messages, from 0: a Send's or an Instant's own comes first, then Sends

	Handler string    // Receive, Duplicate and Restart: the move that the agent makes in the same step, if any
	Sends   []Message // further messages, from the agent at which the step happens

	Label   string   // what an utterance amounts to, as in "offer" or "request"
	Notes   []string // what was said and what changed, a phrase each
	Changes []Change // of the variables of the agent at which the step happens
	Forgets []string // Crash: what does not survive it
	Ignored bool     // Instant, Receive and Duplicate: the addressee ignored the message
	Fault   bool     // this is a step to look at, such as a culprit
	Aside   bool     // the step has no bearing on the outcome, and is dimmed unless it is a Fault

	// An arrow is marked if it ends in a Fault that is not Blameless, or if the row that sends it says so.
	Blameless bool  // what is at fault is not the message that arrives, but what the agent does next
	Blamed    []int // the Parts of the row's messages that are marked wherever they end
}

// A Message is an arrow that a step starts beside its own.
type Message struct {
	To, Text string
	Fields   []Field
	Instant  bool // it arrives in the same step
	Ignored  bool // if Instant: the addressee ignored it
}

// A Field is a name and its value.
type Field struct{ Name, Value string }

// A Change is what a step did to a variable or to a cell, such as "seen(1)".
type Change struct{ Name, Old, New string }

// A Kind is what happens in a row. A message that no Receive, Lose or Vanish follows is still in flight at the end, and
// every arrival of a message after its first is drawn as repeated.
type Kind int

// The kinds of row.
const (
	Act       Kind = iota // an agent does a deed, which others can see
	Instant               // a message is sent and arrives in the same step
	Send                  // a message enters the network
	Receive               // it arrives, and leaves the network
	Duplicate             // it arrives, and stays in flight
	Lose                  // it leaves the network without arriving
	Tick                  // time passes; three or more in a row that have no notes are folded into one
	Private               // an agent makes a move that is neither a message nor a deed
	Crash                 // an agent goes down, and stays so until its Restart
	Restart               // it is up again
	Vanish                // a message reaches an agent that is down, and leaves the network unseen
	Gap                   // steps are left out of the chart

	stranded // only drawings have it: a message is still in flight after the last row
)

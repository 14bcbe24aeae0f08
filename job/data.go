package job

import (
	"strings"
	"time"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
)

// Domain is the values that a variable, a field or a parameter can have. Each value is an int, which its Format
// method turns into text, and its Parse method back.
type Domain = expr.Domain

// Field is a field of a message, a parameter of a move, or a key of a commitment. It has a Name and a Domain.
type Field = expr.Field

// Variable is a value, or a table of them, that each agent of a role has.
type Variable struct {
	Name   string
	Role   *Role
	Index  []*Domain // empty unless it is a table
	Domain *Domain
	Start  int
}

// Cells is the number of values that one agent holds.
func (v *Variable) Cells() int {
	n := 1
	for _, d := range v.Index {
		n *= d.Size()
	}
	return n
}

// CellName gives a cell as a job writes it, such as `seen(client1, 2)`.
func (v *Variable) CellName(index []int) string {
	return applied(v.Name, index, func(i int) *Domain { return v.Index[i] })
}

// Action names the commitment with some values of its keys, such as `order(2)`.
func (c *Commitment) Action(keys []int) model.Action {
	return model.Action(applied(c.Name, keys, func(i int) *Domain { return c.Terms.Keys[i].Domain }))
}

func applied(name string, values []int, domain func(i int) *Domain) string {
	if len(values) == 0 {
		return name
	}
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = domain(i).Format(value)
	}
	return name + "(" + strings.Join(words, ", ") + ")"
}

// Message is something that an agent of role From can say to one of role To.
type Message struct {
	Name     string
	From, To *Role
	With     []Field
	Say      []Token
	Reliable bool  // it is never lost or duplicated
	Move     *Move // the only move that sends it, and has its name; nil for an entry of `messages`
}

// Keys says which of a keyed commitment's instances a token or a deed names. It is nil for a commitment with no keys.
type Keys []Key

// Key is a constant or a symbol, or else a field of the message or parameter of the move.
type Key struct {
	Field int    // its position, or -1 for a constant
	Value int    // of a constant
	Text  string // as written
}

// String gives the keys in their brackets, as a job writes them after the commitment's name; "" if there are none.
func (k *Keys) String() string {
	if k == nil {
		return ""
	}
	words := make([]string, len(*k))
	for i, key := range *k {
		words[i] = key.Text
	}
	return "(" + strings.Join(words, ", ") + ")"
}

// Values gives the keys, given the values of the fields or parameters.
func (k *Keys) Values(fields []int) []int {
	if k == nil {
		return nil
	}
	values := make([]int, len(*k))
	for i, key := range *k {
		values[i] = key.Value
		if key.Field >= 0 {
			values[i] = fields[key.Field]
		}
	}
	return values
}

// Log says where the records of a real system's log keep the parts of a message. Each path is dotted, and an empty
// one is the default.
type Log struct {
	Message, From, To, Conversation, Time string
	With                                  map[string]string // field: path
	Names                                 map[string]string // name in the log: message of the job
	Tick                                  time.Duration     // 0 if any number of ticks may pass between records

	Err error // the faults in `log`, as [Errors]. They leave the job valid, but no log can be read by it
}

// Forgets names the variables and commitments that do not survive, as a job lists them.
func (c *Crash) Forgets() []string {
	var names []string
	for _, v := range c.Variables {
		names = append(names, v.Name)
	}
	for _, commitment := range c.Commitments {
		names = appendOnce(names, commitment.Name)
	}
	return names
}

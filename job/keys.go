package job

import (
	"strings"

	"github.com/sccheck/sccheck/model"
)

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

// Action names the commitment with some values of its keys, such as `order(2)`.
func (c *Commitment) Action(keys []int) model.Action {
	return model.Action(applied(c.Name, keys, func(i int) *Domain { return c.Terms.Keys[i].Domain }))
}

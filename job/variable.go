package job

import (
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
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

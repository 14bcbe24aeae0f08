package expr

import (
	"slices"
	"strconv"
	"strings"
)

// Domain is the values that a variable, an index, a field or a parameter can have. Each value is an integer: a number
// is itself, false and true are 0 and 1, an agent is its place in its role from 0, and a symbol is its number in the
// job, the same in every list that has it.
type Domain struct {
	Kind      DomainKind
	Low, High int // the first and last value, unless it has symbols. For a variable of agents, Low is NoAgent

	Symbols []int    // first to last
	Names   []string // of the Symbols

	Role     int // of its agents. With any number of them, High is as for two
	RoleName string
}

// Field is a field of a message, a parameter of a move, or a key of a commitment.
type Field struct {
	Name   string
	Domain *Domain
}

// FieldNames lists the names of some fields.
func FieldNames(fields []Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// FindField gives the position of the field with a name, or -1.
func FindField(fields []Field, name string) int {
	return slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
}

// DomainKind is the sort of a domain's values.
type DomainKind uint8

// The kinds of domain.
const (
	Numbers DomainKind = iota
	Bools
	Symbols
	Agents
)

// NoAgent is the `none` of a variable that holds an agent. It is below every agent.
const NoAgent = -1

// Size is the number of values.
func (d *Domain) Size() int {
	if d.Kind == Symbols {
		return len(d.Symbols)
	}
	return d.High - d.Low + 1
}

// At gives the i-th value, counting from 0.
func (d *Domain) At(i int) int {
	if d.Kind == Symbols {
		return d.Symbols[i]
	}
	return d.Low + i
}

// Find gives the position of a value, if the domain has it.
func (d *Domain) Find(value int) (i int, ok bool) {
	if d.Kind == Symbols {
		i = slices.Index(d.Symbols, value)
		return i, i >= 0
	}
	return value - d.Low, d.Low <= value && value <= d.High
}

// Fit gives what a value becomes when it is stored or sent, and whether that is in the domain. It is not for indexes
// and keys, which are never converted.
func (d *Domain) Fit(value int) (stored int, ok bool) {
	if d.Kind == Bools && value != 0 {
		return 1, true
	}
	_, ok = d.Find(value)
	return value, ok
}

// Numeric reports whether the values are numbers, as those of bool are.
func (d *Domain) Numeric() bool { return d.Kind == Numbers || d.Kind == Bools }

// Covers reports whether every value of e is in d, which must not be of agents.
func (d *Domain) Covers(e *Domain) bool {
	if d.Numeric() {
		return e.Numeric() && d.Low <= e.Low && e.High <= d.High
	}
	return e.Kind == Symbols && d.shared(e) == e.Size()
}

// shared counts the symbols that two lists have in common.
func (d *Domain) shared(e *Domain) (n int) {
	sorted := slices.Sorted(slices.Values(e.Symbols))
	for _, symbol := range d.Symbols {
		if _, ok := slices.BinarySearch(sorted, symbol); ok {
			n++
		}
	}
	return n
}

// Format gives a value as a job or a log writes it. One that is outside a list of symbols is given as a number.
func (d *Domain) Format(value int) string {
	i, inside := d.Find(value)
	switch {
	case d.Kind == Bools && inside:
		return strconv.FormatBool(value != 0)
	case d.Kind == Symbols && inside:
		return d.Names[i]
	case d.Kind == Agents && value == NoAgent:
		return "none"
	case d.Kind == Agents && d.High == 0:
		return d.RoleName
	case d.Kind == Agents:
		return d.RoleName + strconv.Itoa(value+1)
	}
	return strconv.Itoa(value)
}

// Parse is the inverse of [Domain.Format], for the values in the domain.
func (d *Domain) Parse(text string) (value int, ok bool) {
	if d.Kind == Numbers {
		value, err := strconv.Atoi(text)
		return value, err == nil && d.Low <= value && value <= d.High
	}
	for i := range d.Size() {
		if d.Format(d.At(i)) == text {
			return d.At(i), true
		}
	}
	return 0, false
}

// String gives the domain as a job writes it.
func (d *Domain) String() string {
	switch d.Kind {
	case Bools:
		return "bool"
	case Symbols:
		return "[" + strings.Join(d.Names, ", ") + "]"
	case Agents:
		return d.RoleName
	case Numbers:
	}
	return strconv.Itoa(d.Low) + ".." + strconv.Itoa(d.High)
}

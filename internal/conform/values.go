package conform

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/job"
)

// Values are fields or variables as the agent has them: a bool, a number of any type, or a string for a symbol or an
// agent.
type Values map[string]any

func encodeFields(fields []job.Field, values []int) Values {
	encoded := Values{}
	for i, f := range fields {
		switch f.Domain.Kind {
		case expr.Numbers:
			encoded[f.Name] = values[i]
		case expr.Bools:
			encoded[f.Name] = values[i] != 0
		case expr.Symbols, expr.Agents:
			encoded[f.Name] = f.Domain.Format(values[i])
		}
	}
	return encoded
}

func decodeFields(fields []job.Field, given Values) ([]int, error) {
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("it has no field %q%s", name, nearmiss.Hint(name, names))
		}
	}
	var values []int
	for _, f := range fields {
		raw, has := given[f.Name]
		if !has {
			return nil, fmt.Errorf("it needs the field %s", f.Name)
		}
		value, inside := decode(f.Domain, raw)
		if !inside {
			return nil, fmt.Errorf("%s is outside %s, the domain of %s", literal(raw), f.Domain, f.Name)
		}
		values = append(values, value)
	}
	return values, nil
}

// decode gives the job's form of a value, if the domain has it.
func decode(d *job.Domain, raw any) (value int, inside bool) {
	v, named := reflect.ValueOf(raw), d.Kind == expr.Symbols || d.Kind == expr.Agents
	var number float64
	switch {
	case raw == nil:
		return d.Parse("none")
	case v.Kind() == reflect.String && named:
		return d.Parse(v.String())
	case v.Kind() == reflect.Bool && d.Kind == expr.Bools:
		return d.Parse(fmt.Sprint(v.Bool()))
	case v.CanInt():
		number = float64(v.Int())
	case v.CanUint():
		number = float64(v.Uint())
	case v.CanFloat():
		number = v.Float()
	default:
		return 0, false
	}
	return int(number), !named && number == math.Trunc(number) && float64(d.Low) <= number && number <= float64(d.High)
}

// literal shows a value as the agent gave it.
func literal(raw any) string {
	text, err := json.Marshal(raw)
	if err != nil {
		return fmt.Sprint(raw)
	}
	return string(text)
}

// String gives the values as in `key=1, state=idle`.
func (v Values) String() string {
	var each []string
	for _, name := range slices.Sorted(maps.Keys(v)) {
		each = append(each, name+"="+strings.Trim(literal(v[name]), `"`))
	}
	return strings.Join(each, ", ")
}

// cell is what the agent says is in one cell of a variable.
type cell struct {
	variable *job.Variable
	index    []int
	raw      any
}

// decodeCells reads the variables that an agent shows. A table is a list in the order of its index, a map from values
// of its index, or separate entries such as "seen(1)".
func decodeCells(j *job.Job, role *job.Role, vars Values) (cells []cell, err error) {
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		stem, indexes, isCell := strings.Cut(strings.TrimSuffix(name, ")"), "(")
		c := cell{variable: j.Variable(role, stem), raw: vars[name]}
		if c.variable == nil {
			var names []string
			for _, v := range j.Variables {
				if v.Role == role {
					names = append(names, v.Name)
				}
			}
			return nil, fmt.Errorf("role %s has no variable %q%s", role.Name, stem, nearmiss.Hint(stem, names))
		}
		if isCell {
			if c, err = c.at(indexes, c.raw); err != nil {
				return nil, err
			}
		}
		more, err := c.spread()
		if err != nil {
			return nil, err
		}
		cells = append(cells, more...)
	}
	return cells, nil
}

// at goes into a table by one or more indexes, with commas between them.
func (c cell) at(indexes string, raw any) (cell, error) {
	c.index, c.raw = slices.Clone(c.index), raw
	for text := range strings.SplitSeq(indexes, ",") {
		if len(c.index) == len(c.variable.Index) {
			return c, fmt.Errorf("%s has too many indexes in %q", c.variable.Name, indexes)
		}
		d := c.variable.Index[len(c.index)]
		value, ok := d.Parse(strings.TrimSpace(text))
		if !ok {
			return c, fmt.Errorf("%q is outside %s, the index of %s", text, d, c.variable.Name)
		}
		c.index = append(c.index, value)
	}
	return c, nil
}

// spread gives the cells of a table, or of a part of one.
func (c cell) spread() (cells []cell, err error) {
	if len(c.index) == len(c.variable.Index) {
		return []cell{c}, nil
	}
	d, v := c.variable.Index[len(c.index)], reflect.ValueOf(c.raw)
	parts := map[string]any{}
	switch {
	case v.Kind() == reflect.Map:
		for key, part := range v.Seq2() {
			parts[fmt.Sprint(key)] = part.Interface()
		}
	case (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && v.Len() == d.Size():
		for i := range d.Size() {
			parts[d.Format(d.At(i))] = v.Index(i).Interface()
		}
	default:
		return nil, fmt.Errorf("%s is a table: give a map from %s, or a list of %d values", c.variable.Name, d, d.Size())
	}
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		part, err := c.at(key, parts[key])
		if err != nil {
			return nil, err
		}
		more, err := part.spread()
		if err != nil {
			return nil, err
		}
		cells = append(cells, more...)
	}
	return cells, nil
}

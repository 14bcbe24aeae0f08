package jobgen

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// fresh gives a name that nothing else in the job has.
func (d *drawer) fresh(prefix string) string {
	d.names++
	return fmt.Sprint(prefix, d.names)
}

// numeral writes a number, at times as a constant.
func (d *drawer) numeral(n int) string {
	if !d.uses.definitions || !d.chance(12) {
		return strconv.Itoa(n)
	}
	return d.constant(n)
}

func (d *drawer) constant(n int) string {
	name, body := d.fresh("const"), strconv.Itoa(n)
	if d.chance(25) {
		body = d.constant(n+1) + " - 1"
	} else if n > 0 && d.chance(20) {
		body = "1 + " + d.constant(n-1)
	}
	d.definitions = append(d.definitions, name+": "+body)
	return name
}

// argument matches the words that a definition can take as a parameter: moves, messages, symbols and agents.
var argument = regexp.MustCompile(`\b([mgsx]\d+|peer)\b`)

// abbreviated gives a condition that is at times a use of a definition.
func (d *drawer) abbreviated(condition string) string {
	if !d.uses.definitions || !d.chance(25) {
		return condition
	}
	if d.chance(15) {
		parameter := d.fresh("q")
		return applied(d.define("not "+parameter, parameter), []string{condition})
	}
	var parameters, arguments []string
	for _, word := range argument.FindAllString(condition, 3) {
		if slices.Contains(arguments, word) || strings.Contains(condition, "for "+word+" in") || d.chance(40) {
			continue
		}
		parameter := d.fresh("q")
		condition = regexp.MustCompile(`\b`+word+`\b`).ReplaceAllString(condition, parameter)
		parameters, arguments = append(parameters, parameter), append(arguments, word)
	}
	return applied(d.define(condition, parameters...), arguments)
}

func (d *drawer) define(body string, parameters ...string) string {
	name := d.fresh("def")
	d.definitions = append(d.definitions, fmt.Sprintf("%s: %q", applied(name, parameters), body))
	return name
}

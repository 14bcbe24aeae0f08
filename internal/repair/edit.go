package repair

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/job"
)

// Setting replaces one key of a job.
type Setting struct {
	Key   string
	Value string // in YAML
}

// String gives the setting as --set takes it.
func (s Setting) String() string { return s.Key + "=" + s.Value }

// edit is one change to a job: a key replaced, or one more conjunct in a guard.
type edit struct {
	kind Kind
	move *job.Move // that it changes, and that must still happen; or nil
	cost int       // which of two equal edits reads better

	Setting            // of a replacement
	text      string   // the value before it was quoted, where that is a guard
	job       *job.Job // the base job with just this replacement
	effect    string   // what it does, as a clause
	renumbers bool     // it puts one number in place of another
	replayed  bitSet   // the sample runs that it was found to rule out; nil until they are replayed

	conjunct *conjunct

	blocks    bitSet // which of the base job's faults, of the first `judged`
	judged    int
	hollow    bool // alone, it takes away something that must stay possible
	vetted    bool // a search has told whether it is hollow
	refutedBy *run // a fault of the job with this edit alone
}

// candidate is the edits that are tried together.
type candidate []*edit

func (c candidate) kind() Kind {
	if slices.ContainsFunc(c, func(e *edit) bool { return e.kind == Assumption }) {
		return Assumption
	}
	return Protocol
}

func (c candidate) cost() int {
	cost := 0
	for _, e := range c {
		cost += e.cost
	}
	return cost
}

// settings joins the conjuncts to their guards, after any replacement of those.
func (s *search) settings(c candidate) []Setting {
	var settings []Setting
	guards := map[string]string{}
	for _, e := range c {
		if e.conjunct == nil {
			settings, guards[e.Key] = append(settings, e.Setting), e.text
		}
	}
	for _, e := range c {
		if e.conjunct == nil {
			continue
		}
		key := "moves." + e.move.Name + ".when"
		guard := cmp.Or(guards[key], s.source.text("moves", e.move.Name, "when"), "true")
		if guard == "true" {
			guards[key] = e.conjunct.text
		} else {
			guards[key] = tight(guard) + " and " + tight(e.conjunct.text)
		}
		settings = slices.DeleteFunc(settings, func(s Setting) bool { return s.Key == key })
		settings = append(settings, Setting{key, quoted(guards[key])})
	}
	return settings
}

// tight puts brackets around an expression that binds more loosely than `and`.
func tight(text string) string {
	depth := 0
	for _, w := range expr.Words(text, expr.MaxWords) {
		switch w.Text {
		case "(":
			depth++
		case ")":
			depth--
		case "or", "implies":
			if depth == 0 {
				return "(" + text + ")"
			}
		}
	}
	return text
}

var plainScalar = regexp.MustCompile(`^[\pL\pN_(][\pL\pN_ ()<>=!.+-]*$`)

// quoted writes an expression or a token as YAML that is right in a block and in a list.
func quoted(text string) string {
	if plainScalar.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

func list(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

// source is the job as it was written, with its variant and settings applied.
type source struct{ root *yamldoc.Node }

func sourceOf(j *job.Job) (source, error) {
	document, err := j.MarshalJSON()
	if err != nil {
		return source{}, err
	}
	var c yamldoc.Checker
	root := c.Parse("job", document)
	return source{root}, c.Err()
}

func (s source) node(path ...string) *yamldoc.Node {
	n := s.root
	for _, key := range path {
		n = n.Get(key)
	}
	return n
}

// text is empty for a key that is absent.
func (s source) text(path ...string) string {
	if n := s.node(path...); n != nil {
		return n.Text
	}
	return ""
}

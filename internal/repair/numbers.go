package repair

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// numberEdits change one number in a definition, a guard, a window or a deadline.
func (s *search) numberEdits() []*edit {
	var edits []*edit
	for _, name := range s.source.node("define").Keys() {
		key, text := "define."+name, s.source.text("define", name)
		if flag, err := strconv.ParseBool(text); err == nil && !expr.IsNumber(text) {
			edits = append(edits, replace(key, strconv.FormatBool(!flag), "%s is %t", name, !flag))
		}
		for _, v := range s.variations(text, "") {
			edits = append(edits, v.edit(key, quoted(v.text), name+" is"))
		}
	}
	for _, m := range s.base.Moves {
		for _, v := range s.variations(s.source.text("moves", m.Name, "when"), "") {
			e := v.edit("moves."+m.Name+".when", quoted(v.text), "the guard of "+m.Name+" has")
			e.move, e.text = m, v.text
			edits = append(edits, e)
		}
	}
	for _, m := range s.base.Messages {
		edits = append(edits, s.windowEdits(m)...)
	}
	for _, c := range s.base.Commitments {
		for _, v := range s.variations(s.source.text("commitments", c.Name, "within"), "") {
			edits = append(edits, v.edit("commitments."+c.Name+".within", v.text, "the deadline of "+c.Name+" is"))
		}
	}
	return edits
}

func (s *search) windowEdits(m *job.Message) []*edit {
	section := "messages"
	if m.Move != nil {
		section = "moves"
	}
	var tokens []string
	for _, n := range yamldoc.OneOrMore(s.source.node(section, m.Name, "say")) {
		tokens = append(tokens, n.Text)
	}
	var edits []*edit
	for i, token := range tokens {
		for _, v := range s.variations(token, "within") {
			var changed []string
			for _, text := range slices.Concat(tokens[:i], []string{v.text}, tokens[i+1:]) {
				changed = append(changed, quoted(text))
			}
			value := list(changed)
			if len(changed) == 1 {
				value = changed[0]
			}
			e := v.edit(section+"."+m.Name+".say", value, "the window of "+m.Name+" has")
			e.move = m.Move
			edits = append(edits, e)
		}
	}
	return edits
}

// variation is a text with one number changed.
type variation struct {
	text     string
	from, to int
}

func (v variation) edit(key, value, subject string) *edit {
	e := replace(key, value, "%s %d in place of %d", subject, v.to, v.from)
	if !expr.IsNumber(v.text) && strings.HasSuffix(subject, " is") {
		e.effect = subject + " `" + v.text + "`"
	}
	e.renumbers, e.cost = true, max(v.to-v.from, v.from-v.to)
	return e
}

// variations changes each number of a text in turn, from the given word on.
func (s *search) variations(text, after string) []variation {
	var all []variation
	started := after == ""
	for _, w := range expr.Words(text, expr.MaxWords) {
		started = started || w.Text == after
		from, err := strconv.Atoi(w.Text)
		if err != nil || !started {
			continue
		}
		for _, to := range s.nearby(from) {
			all = append(all, variation{text[:w.At] + strconv.Itoa(to) + text[w.At+len(w.Text):], from, to})
		}
	}
	return all
}

// nearby lists the values to try in place of n, the closest first. A margin of time is often a sum of the job's others.
func (s *search) nearby(n int) []int {
	values := []int{n + 1, n + 2, n + 3, n + 4, n - 1, n - 2, n - 3, 2 * n, 2*n + 1, n / 2, 0}
	total := 0
	for _, span := range spans(s.base) {
		values, total = append(values, span, span+1, n+span, n+2*span, n-span), total+span
	}
	values = slices.DeleteFunc(append(values, total, total+1), func(v int) bool { return v < 0 || v == n })
	slices.SortFunc(values, func(a, b int) int { return (max(a-n, n-a)-max(b-n, n-b))*2 + min(1, max(-1, b-a)) })
	return slices.Compact(values)
}

// spans lists the different lengths of time that a job mentions.
func spans(j *job.Job) []int {
	all := []model.Tick{j.Network.Delay}
	for _, r := range j.Roles {
		if r.Crash != nil {
			all = append(all, r.Crash.Down)
		}
		for _, m := range j.Messages {
			limit, _ := j.AgeLimitOf(r, m.Name)
			all = append(all, model.Tick(limit))
		}
	}
	for _, m := range j.Messages {
		for _, token := range m.Say {
			if token.Proposal != nil {
				all = append(all, token.Proposal.Until)
			}
		}
	}
	for _, c := range j.Commitments {
		all = append(all, c.Terms.Within)
	}
	var lengths []int
	for _, t := range all {
		if t > 0 && !slices.Contains(lengths, int(t)) {
			lengths = append(lengths, int(t))
		}
	}
	return lengths
}

func ticks(t model.Tick) string {
	if t == 0 {
		return "the same tick"
	}
	return english.Counted(int(t), "tick")
}

package repair

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// replacements lists the edits that replace a key, and leave a valid job that asks the same questions.
func (s *search) replacements() []*edit {
	j := s.base
	var valid []*edit
	for _, e := range slices.Concat(onceEdits(j), replyEdits(j), urgencyEdits(j), memoryEdits(j), s.numberEdits(), assumptionEdits(j)) {
		if s.ctx.Err() != nil {
			break
		}
		edited, err := s.Read(e.String())
		if err != nil || questions(edited) != questions(j) {
			continue
		}
		if surroundings(edited) != surroundings(j) { // a constant can stand anywhere
			e.kind = Assumption
		}
		e.job, valid = edited, append(valid, e)
	}
	return valid
}

func replace(key, value, effect string, args ...any) *edit {
	return &edit{kind: Protocol, Setting: Setting{key, value}, effect: fmt.Sprintf(effect, args...), cost: 1}
}

func onceEdits(j *job.Job) []*edit {
	var edits []*edit
	for _, c := range j.Commitments {
		if !c.Once {
			edits = append(edits, replace("commitments."+c.Name+".once", "true",
				"each party keeps one copy of %s, and remembers even a cancel that came first", c.Name))
		}
	}
	return edits
}

var matchEffects = map[pfp.Match]string{
	pfp.MatchAny:              "a reply can answer any proposal",
	pfp.MatchOldest:           "a reply answers the oldest proposal",
	pfp.MatchNewest:           "a reply answers the newest proposal",
	pfp.MatchEarliestDeadline: "a reply answers the proposal whose window ends first",
	pfp.MatchID:               "messages carry ids: a repeat is dropped, and a reply names its proposal",
	pfp.MatchDialogue:         "an agent asks which proposal an ambiguous reply meant",
}

func replyEdits(j *job.Job) []*edit {
	var edits []*edit
	for _, match := range []pfp.Match{pfp.MatchID, pfp.MatchOldest, pfp.MatchNewest, pfp.MatchEarliestDeadline, pfp.MatchDialogue} {
		if slices.ContainsFunc(j.Roles, func(r *job.Role) bool { return r.Rules.Match != match }) {
			edits = append(edits, replace("replies.match", match.String(), "%s", matchEffects[match]))
		}
	}
	rules := j.Roles[0].Rules
	if rules.Admit != pfp.AdmitRecorded {
		edits = append(edits, replace("replies.admit", "recorded", "an agent acts on any reply to a proposal of its own that is still open"))
	}
	if rules.Admit != pfp.AdmitSound {
		edits = append(edits, replace("replies.admit", "sound", "an agent ignores a reply if earlier ones could have answered all that it fits"))
	}
	if rules.Timed == pfp.TimedSent {
		return append(edits, replace("replies.timed", "received", "a reply is judged by when it arrives"))
	}
	return append(edits, replace("replies.timed", "sent", "a reply is judged by when it was sent"))
}

var urgencyEffects = map[job.Urgency]string{
	job.Optional:  "%s need not make %s",
	job.Eventual:  "%s makes %s sooner or later",
	job.Timely:    "%s makes %s before it is too late",
	job.Immediate: "%s makes %s as soon as it can",
}

func urgencyEdits(j *job.Job) []*edit {
	var edits []*edit
	for _, m := range j.Moves {
		for _, u := range []job.Urgency{job.Optional, job.Eventual, job.Timely, job.Immediate} {
			value := u.String()
			if m.IsHandler() && u == job.Eventual { // which a handler has only by default
				value = "null"
			}
			if u != m.Urgency {
				e := replace("moves."+m.Name+".urgency", value, urgencyEffects[u], m.By.Name, m.Name)
				e.move, e.cost = m, max(int(u)-int(m.Urgency), int(m.Urgency)-int(u))
				edits = append(edits, e)
			}
		}
	}
	return edits
}

func memoryEdits(j *job.Job) []*edit {
	var edits []*edit
	for _, r := range j.Roles {
		if r.Crash == nil {
			continue
		}
		forgets := r.Crash.Forgets()
		for i, name := range forgets {
			rest := slices.Concat(forgets[:i], forgets[i+1:])
			edits = append(edits, replace("crashes."+r.Name+".forgets", list(rest), "%s remembers `%s` after a crash", r.Name, name))
		}
	}
	return edits
}

func assumptionEdits(j *job.Job) []*edit {
	var edits []*edit
	add := func(applies bool, key, value, effect string, args ...any) {
		if applies {
			e := replace(key, value, effect, args...)
			e.kind, e.cost = Assumption, len(edits)
			edits = append(edits, e)
		}
	}
	n := j.Network
	add(n.Order == job.Unordered, "network.order", "fifo", "messages between two agents arrive in order")
	for _, delay := range shorter(n.Delay) {
		add(n.Order != job.Sync, "network.delay", fmt.Sprint(delay), "a message arrives within %s", ticks(delay))
	}
	add(n.Lose > 0, "network.lose", "0", "no message is lost")
	add(n.Duplicate > 0, "network.duplicate", "0", "no message arrives twice")
	var reliable []string
	for _, m := range j.Messages {
		if m.Reliable {
			reliable = append(reliable, m.Name)
		}
	}
	crashes := slices.ContainsFunc(j.Roles, func(r *job.Role) bool { return r.Crash != nil })
	for _, m := range j.Messages {
		add(!m.Reliable && (n.Lose+n.Duplicate > 0 || crashes), "network.reliable", list(append(slices.Clip(reliable), m.Name)),
			"%s arrives exactly once", m.Name)
	}
	for _, r := range j.Roles {
		add(r.Clock != 0, "clocks."+r.Name, "0", "the clock of %s is right", r.Name)
		if r.Crash == nil {
			continue
		}
		add(r.Crash.Forever, "crashes."+r.Name+".down", "unbounded", "%s comes back after a crash", r.Name)
		for _, down := range shorter(r.Crash.Down) {
			add(true, "crashes."+r.Name+".down", fmt.Sprint(down), "%s restarts within %s", r.Name, ticks(down))
		}
		add(r.Crash.Times > 0, "crashes."+r.Name+".times", "0", "%s never crashes", r.Name)
	}
	return edits
}

// shorter lists some lengths of time below a bound, the longest first.
func shorter(bound model.Tick) []model.Tick {
	lengths := []model.Tick{bound - 1, bound - 2, bound / 2, 2, 1, 0}
	lengths = slices.DeleteFunc(lengths, func(t model.Tick) bool { return t < 0 || bound != job.Unlimited && t >= bound })
	slices.Sort(lengths)
	lengths = slices.Compact(lengths)
	slices.Reverse(lengths)
	return lengths
}

// questions is equal for two edits of a job unless a constant has changed a property, an assert or who takes part.
// That would mend nothing.
func questions(j *job.Job) string {
	var text []byte
	note := func(e expr.Expr) {
		expr.Walk(e, func(e expr.Expr) {
			if n, ok := e.(*expr.Number); ok {
				text = fmt.Append(text, n.Value, " ")
			}
			if q, ok := e.(*expr.Quantifier); ok && q.Var.Values != nil {
				text = fmt.Append(text, q.Var.Values, " ")
			}
		})
	}
	for _, r := range j.Roles {
		text = fmt.Append(text, r.Count, " ")
	}
	for _, p := range j.Properties {
		text = fmt.Append(text, p.Name, p.Within)
		for _, e := range []expr.Expr{p.Body, p.Eventually} {
			if e != nil {
				note(e)
			}
		}
		for _, name := range p.For {
			text = fmt.Append(text, name.Values)
		}
	}
	for _, m := range j.Moves {
		for _, statement := range m.Then {
			for _, action := range statement.Actions() {
				if assert, ok := action.(*expr.Assert); ok {
					note(assert.X)
				}
			}
		}
	}
	return string(text)
}

// surroundings is equal for two edits of a job that assume the same bounds on networks, clocks and crashes.
func surroundings(j *job.Job) string {
	text := fmt.Sprint(j.Network)
	for _, r := range j.Roles {
		text += fmt.Sprint(" ", r.Clock)
		if r.Crash != nil {
			text += fmt.Sprint(" ", r.Crash.Times, r.Crash.Down)
		}
	}
	return text
}

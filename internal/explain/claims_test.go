package explain_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// A claim is a form of words in a cause, with a check against the run that shares no code with the explanation.
type claim struct {
	words *regexp.Regexp
	holds func(r history, m []string) bool
}

type history []*world.State

var claims = []claim{
	{regexp.MustCompile(`lost in step (\d+)`), func(r history, m []string) bool { return r.step(m[1]).Kind == world.Lose }},
	{regexp.MustCompile(`expired in step (\d+)`), func(r history, m []string) bool {
		return r.step(m[1]).Kind == world.Tick
	}},
	{regexp.MustCompile(`(?m)^(\w+) holds (\w+)( twice| \d+ times)?, (\w+) (does not|not at all|only [^.]+)\.`), func(r history, m []string) bool {
		return r.held(m[1], m[4], m[2]) == often(m[3]) && r.held(m[4], m[1], m[2]) == often(m[5])
	}},
	{regexp.MustCompile(`(?m)^(\w+) and (\w+) both hold (\w+)( twice| \d+ times)?,`), func(r history, m []string) bool {
		return r.held(m[1], m[2], m[3]) == often(m[4]) && r.held(m[2], m[1], m[3]) == often(m[4])
	}},
	{regexp.MustCompile(`(\w+) (?:accepted|rejected) [^(]*\((\w+), step (\d+)\)`), history.said},
	{regexp.MustCompile(`(\w+)(?:'s| meant) (\w+) \(step (\d+)\)`), history.said},
	{regexp.MustCompile(`at tick (\d+) \(\w+, step (\d+)\)`), func(r history, m []string) bool {
		return int(r[number(m[2])].Tick()) == number(m[1])
	}},
	{regexp.MustCompile(`too (late|early), at (?:tick )?(-?\d+)[^[]*\[(-?\d+),(-?\d+)\]`), func(_ history, m []string) bool {
		return m[1] == "late" && number(m[2]) > number(m[4]) || m[1] == "early" && number(m[2]) < number(m[3])
	}},
	{regexp.MustCompile(`step (\d+): it arrived too \w+, at tick (\d+)`), func(r history, m []string) bool {
		return int(r[number(m[1])].Tick()) == number(m[2])
	}},
	{regexp.MustCompile(`(\w+) ignored the \w+ in step (\d+)`), func(r history, m []string) bool {
		receipt := r[number(m[2])].Event().Receipts[0]
		return string(receipt.Agent) == m[1] &&
			slices.ContainsFunc(receipt.Replies, func(h pfp.Handling) bool { return h.Outcome == pfp.Ignored })
	}},
	{regexp.MustCompile(`\(step (\d+)\) (?:was duplicated, and )?reached (\w+) (twice|\d+ times)`), func(r history, m []string) bool {
		arrivals := map[int]int{} // by which of the step's messages it was
		for _, s := range r[1:] {
			e := s.Event()
			if step := e.Step; (step.Kind == world.Deliver || step.Kind == world.Duplicate) && !e.Vanished && step.Message == number(m[1]) && string(step.Agent) == m[2] {
				arrivals[step.Part]++
			}
		}
		return slices.Contains(slices.Collect(maps.Values(arrivals)), often(m[3]))
	}},
	{regexp.MustCompile(`(\w+) (?:said|did|ran) (\w+)(?:\([^)]*\))?(?: (?:to|for) \w+)?(?: again)?(?: on [^;:]*?)? \(step (\d+)\)`), func(r history, m []string) bool {
		e := r[number(m[3])].Event()
		return slices.Contains([]string{"has", "had", "and", "never"}, m[1]) ||
			e.Move != nil && e.Move.Name == m[2] && (m[1] == "it" || m[1] == string(e.Step.Agent))
	}},
	{regexp.MustCompile(`(\w+) did not act on (\w+)(?:\([^)]*\))? \(step (\d+)\)`), func(r history, m []string) bool {
		e := r[number(m[3])].Event()
		return string(e.Step.Agent) == m[1] && e.Step.Move == m[2] && len(e.Sent)+len(e.Changes) == 0
	}},
	{regexp.MustCompile(`(\w+) crashed in step (\d+)`), func(r history, m []string) bool {
		return r.step(m[2]).Kind == world.Crash && string(r.step(m[2]).Agent) == m[1]
	}},
	{regexp.MustCompile(`step (\d+)\),? while [^;]*? \(step (\d+)\) was still on its way`), func(r history, m []string) bool {
		return r.inFlight(number(m[1])-1, func(p world.Packet) bool { return p.Sent.Step == number(m[2]) })
	}},
	{regexp.MustCompile(`(\w+) (cannot|could) (?:say|do|run) (\w+)(?: (?:to|for) (\w+))?(?::| again|, but need not)`), func(r history, m []string) bool {
		return m[1] == "it" || can(r[len(r)-1], m[1], m[3], m[4]) == (m[2] == "could") // "it" has just crashed
	}},
	{regexp.MustCompile(`(\w+) crashed in step (\d+),[^:;]* before it could (?:say|do|run) (\w+)(?: (?:to|for) (\w+))?`), func(r history, m []string) bool {
		return can(r[number(m[2])-1], m[1], m[3], m[4])
	}},
	{regexp.MustCompile(`(\w+) has (\w+) = (\w+)`), func(r history, m []string) bool {
		end, agent := r[len(r)-1], model.AgentID(m[1])
		if e := end.Event(); end.Role(agent) == nil || e.Overflow != nil || len(e.Failed) > 0 {
			return true // those are about the middle of a step
		}
		v := end.Job().Variable(end.Role(agent), m[2])
		return v.Domain.Format(end.Cell(agent, v)) == m[3]
	}},
	{regexp.MustCompile(`answered by \w+ \(step (\d+)\), which had (?:crossed|overtaken) it`), func(r history, m []string) bool {
		return r[0].Job().Network.Order != job.Sync && len(r[number(m[1])].Event().Sent) > 0
	}},
}

// garbled finds a sentence with a part missing.
var garbled = regexp.MustCompile(`(?m)%|  | [.,:;)]|: *$|\bstep 0\b|\(\)|^ |[^.]$`)

// verify checks every claim of an account, and counts the uses of each.
func verify(a explain.Account, uses map[*regexp.Regexp]int) error {
	if a.Cause == "" || garbled.MatchString(a.Cause) {
		return fmt.Errorf("the cause is garbled at %q:\n%s", garbled.FindString(a.Cause), a.Cause)
	}
	for _, c := range claims {
		for _, m := range c.words.FindAllStringSubmatch(a.Cause, -1) {
			uses[c.words]++
			if !c.holds(a.End.History(), m) {
				return fmt.Errorf("%q is false", m[0])
			}
		}
	}
	return nil
}

func (r history) step(n string) world.Step { return r[number(n)].Event().Step }

func (r history) said(m []string) bool {
	return slices.ContainsFunc(r[number(m[3])].Event().Sent, func(p world.Packet) bool {
		return string(p.From) == m[1] && p.Utterance.SpeechAct.Label == m[2]
	})
}

func (r history) count(fits func(world.Step) bool) (n int) {
	for _, s := range r[1:] {
		if fits(s.Event().Step) {
			n++
		}
	}
	return n
}

func (r history) held(holder, peer, action string) (n int) {
	for _, sc := range r[len(r)-1].Record(model.AgentID(holder), model.AgentID(peer)).Image.Commitments {
		if string(sc.Commitment.Action) == action && sc.State.Status.Accepted() {
			n++
		}
	}
	return n
}

func can(s *world.State, agent, move, peer string) bool {
	return slices.ContainsFunc(s.Steps(), func(step world.Step) bool {
		return slices.Contains([]world.Kind{world.Say, world.Do, world.Act}, step.Kind) && string(step.Agent) == agent && step.Move == move && (peer == "" || string(step.Peer) == peer)
	})
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func often(words string) int {
	words = strings.TrimSpace(strings.TrimPrefix(words, "only"))
	switch words {
	case "", "once":
		return 1
	case "twice":
		return 2
	}
	return number(strings.TrimSuffix(words, " times"))
}

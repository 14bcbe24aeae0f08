package explain_test

import (
	"fmt"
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
	{regexp.MustCompile(`(?:expired in|tick of) step (\d+)`), func(r history, m []string) bool {
		return r.step(m[1]).Kind == world.Tick
	}},
	{regexp.MustCompile(`^(\w+) holds (\w+)( twice| \d+ times)?, (\w+) (does not|not at all|only [^.]+)\.`), func(r history, m []string) bool {
		return r.held(m[1], m[4], m[2]) == often(m[3]) && r.held(m[4], m[1], m[2]) == often(m[5])
	}},
	{regexp.MustCompile(`^(\w+) and (\w+) both hold (\w+)( twice| \d+ times)?,`), func(r history, m []string) bool {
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
	{regexp.MustCompile(`\(step (\d+)\) reached (\w+) (twice|\d+ times)`), func(r history, m []string) bool {
		return often(m[3]) == r.count(func(s world.Step) bool {
			return (s.Kind == world.Deliver || s.Kind == world.Duplicate) && s.Message == number(m[1]) && string(s.Agent) == m[2]
		})
	}},
	{regexp.MustCompile(`In step (\d+), (\w+) could (\w+) (\w+)`), func(r history, m []string) bool {
		s := r.step(m[1])
		return string(s.Agent) == m[2] && s.Kind.String() == m[3] && s.Move == m[4]
	}},
	{regexp.MustCompile(`In step (\d+), .*\nBut .* \(step (\d+)\) was still on its way`), func(r history, m []string) bool {
		return slices.ContainsFunc(r[number(m[1])-1].Pairs(), func(p *world.Pair) bool {
			return slices.ContainsFunc(p.InFlight, func(p world.Packet) bool { return p.Sent.Step == number(m[2]) })
		})
	}},
	{regexp.MustCompile(`(?m)^(\w+) (cannot|could) (?:say|do) (\w+)(?: or \w+)*(?: (?:to|for) (\w+))?`), func(r history, m []string) bool {
		return can(r[len(r)-1], m[1], m[3], m[4]) == (m[2] == "could")
	}},
	{regexp.MustCompile(`Until the tick of step (\d+), (\w+) could \w+ (\w+)(?: (?:to|for) (\w+))?`), func(r history, m []string) bool {
		return can(r[number(m[1])-1], m[2], m[3], m[4]) && !can(r[number(m[1])], m[2], m[3], m[4])
	}},
	{regexp.MustCompile(`answered by \w+ \(step (\d+)\), which had (?:crossed|overtaken) it`), func(r history, m []string) bool {
		return r[0].Job().Network.Order != job.Sync && r.step(m[1]).Kind == world.Say
	}},
	{regexp.MustCompile(`no move is enabled`), func(r history, _ []string) bool { return len(r[len(r)-1].Steps()) == 1 }},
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
			if uses[c.words]++; !c.holds(a.End.History(), m) {
				return fmt.Errorf("%q is false:\n%s", m[0], a.Chart().Text(0))
			}
		}
	}
	return nil
}

func (r history) step(n string) world.Step { return r[number(n)].Event().Step }

func (r history) said(m []string) bool {
	s := r.step(m[3])
	return s.Kind == world.Say && string(s.Agent) == m[1] && s.Move == m[2]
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
		return step.Kind <= world.Do && string(step.Agent) == agent && step.Move == move && (peer == "" || string(step.Peer) == peer)
	})
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func often(words string) int {
	switch words = strings.TrimSpace(strings.TrimPrefix(words, "only")); words {
	case "", "once":
		return 1
	case "twice":
		return 2
	}
	return number(strings.TrimSuffix(words, " times"))
}

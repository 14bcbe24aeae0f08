package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/world"
)

func (n *node) remember(key string, find func() (*finding, error)) (*finding, error) {
	if known := n.findings[key]; known != nil {
		return known, nil
	}
	f, err := find()
	if err != nil {
		return nil, err
	}
	if n.findings == nil {
		n.findings = map[string]*finding{}
	}
	n.findings[key] = f
	return f, nil
}

func unknown(limit error) *finding {
	cause := capitalised(limit.Error())
	if _, tooMany := errors.AsType[*follow.LimitError](limit); tooMany {
		cause += ", which is the limit of --max-states"
	}
	return &finding{verdict: Unknown, cause: cause + "."}
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// ending says whether a conversation that has come to a node can end there.
func ending(ctx context.Context, n *node) (*finding, error) {
	closed, err := n.follower.Wait(ctx, n.fits)
	if _, tooMany := errors.AsType[*follow.LimitError](err); tooMany {
		return unknown(err), nil
	}
	if err != nil {
		return nil, err
	}
	if finals := closed.Keep((*follow.Fit).Final); len(finals) > 0 {
		return finished(n, finals), nil
	}
	f := &finding{verdict: Pending, fit: n.fits[0], cause: "No run can end there, and none can go on."}
	expected, err := n.follower.Expect(ctx, closed)
	if err != nil {
		return nil, err
	}
	owed := slices.DeleteFunc(slices.Clone(expected), func(e follow.Expected) bool { return e.Optional })
	if len(owed) == 0 {
		owed = expected
	}
	var debts []string
	for _, e := range owed {
		f.next, debts = append(f.next, e.Output), append(debts, fmt.Sprintf("%s owes %s to %s", e.From, e.Label(), e.To))
	}
	if len(debts) > 0 {
		f.cause = fmt.Sprintf("Next, %s.", follow.Alternatives(debts))
	}
	return f, nil
}

// finished tells what is amiss with all the ways in which a conversation can end, if anything is.
func finished(n *node, finals follow.Set) *finding {
	fit := slices.MinFunc(finals, func(a, b *follow.Fit) int { return len(a.Unseen) - len(b.Unseen) })
	var remarks, missing []string
	for _, o := range fit.Unseen {
		missing = append(missing, o.String())
	}
	if len(missing) > 0 {
		remarks = append(remarks, fmt.Sprintf("The log ends without %s, which the job sends in one step with an earlier record.", english.And(missing)))
	}
	if certain := finals.Certain(); len(certain) > 0 {
		remarks = append(remarks, fmt.Sprintf("Every way to end from there violates %s.", n.job.Properties[certain[0]].Name))
	}
	return &finding{verdict: Finished, cause: strings.Join(remarks, "\n"), fit: fit}
}

func violation(ctx context.Context, n *node) *finding {
	p, fit := n.broken, n.fits[0]
	history := fit.State.History()
	shown := history[slices.IndexFunc(history, func(s *world.State) bool { return s.Shows(p) })]
	how := explain.PropertyContext(ctx, p, shown).Cause
	if n.nodes != nil { // the steps that the rest cites may be another conversation's
		how, _, _ = strings.Cut(how, "\n")
	}
	cause := fmt.Sprintf("Every run that explains it has violated %s by then.\n%s", p.Name, how)
	return &finding{verdict: Violates, property: p.Name, cause: cause, fit: fit}
}

// deviation says why an entry cannot follow a node.
func (m *Monitor) deviation(ctx context.Context, before *node, c *conversation, e entry) (*finding, error) {
	n, passed, err := before.wait(ctx, e.ticks)
	if err != nil {
		return nil, err
	}
	seen := m.output(c, e, n.job)
	if passed < e.ticks {
		return n.tooLate(ctx, seen, e.ticks, passed)
	}
	return n.remember(string(m.edge(c, e)), func() (*finding, error) {
		closed, err := n.closed(ctx)
		if err != nil {
			return nil, err
		}
		objection, err := n.follower.Object(ctx, closed, seen)
		if err != nil {
			return nil, err
		}
		allowed, err := n.allowed(ctx, closed)
		if err != nil {
			return nil, err
		}
		cause := fmt.Sprintf("No run explains %s: %s.\nThe job allows %s there.", seen, objection.Reason, cmp.Or(allowed, "no further message"))
		return &finding{verdict: Deviates, cause: cause, fit: objection.Fit, said: seen}, nil
	})
}

func (n *node) tooLate(ctx context.Context, seen follow.Output, ticks, passed uint32) (*finding, error) {
	closed, err := n.closed(ctx)
	if err != nil {
		return nil, err
	}
	due, err := n.allowed(ctx, closed)
	if err != nil {
		return nil, err
	}
	cause := fmt.Sprintf("No run explains %s: it comes %s after the record before, and at most %d can pass", seen, english.Counted(int(ticks), "tick"), passed)
	if due != "" {
		cause += " without " + due
	}
	return &finding{verdict: Deviates, cause: cause + ".", fit: closed[0], said: seen}, nil
}

// allowed words the messages that could come next, or is empty if there are none.
func (n *node) allowed(ctx context.Context, closed follow.Set) (string, error) {
	expected, err := n.follower.Expect(ctx, closed)
	if len(expected) == 0 {
		return "", err
	}
	var each []string
	for _, e := range expected {
		each = append(each, e.String())
	}
	return follow.Alternatives(each), err
}

package job

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/model"
)

// String gives the token as a job writes it, such as `counter adopt task with adopt smaller within 1..2`.
func (t Token) String() string {
	switch {
	case t.Reply == nil && t.Proposal == nil:
		return ""
	case t.Reply == nil:
		return "propose " + t.Proposal.text()
	case t.Proposal != nil:
		return fmt.Sprintf("counter %s with %s", t.Reply.Operation, t.Proposal.text())
	case t.Reply.Accepts:
		return "accept " + t.Reply.Operation.String()
	}
	return "reject " + t.Reply.Operation.String()
}

func (p *Proposal) text() string {
	if p.From == 0 {
		return fmt.Sprintf("%s within %d", p.Operation, p.Until)
	}
	return fmt.Sprintf("%s within %d..%d", p.Operation, p.From, p.Until)
}

// String gives the operation as a job writes it, such as `adopt task`.
func (o Operation) String() string { return o.Kind.String() + " " + o.Commitment.Name }

// phrase parses one value of a move's `say` or `do`. It reports its first error only.
type phrase struct {
	c      *checker
	node   *yamldoc.Node
	move   *Move
	words  []expr.Word
	failed bool
}

func (c *checker) phrase(n *yamldoc.Node, what string, m *Move) *phrase {
	const enough = 12 // one more than the longest token
	text, ok := c.Text(n, what)
	return &phrase{c, n, m, expr.Words(text, enough), !ok || c.Full()}
}

func (p *phrase) next() (w expr.Word) {
	if len(p.words) > 0 && !p.failed {
		w, p.words = p.words[0], p.words[1:]
	}
	return w
}

func (p *phrase) fail(w expr.Word, format string, args ...any) {
	if !p.failed {
		p.c.ErrorfAt(p.node, w.At, format, args...)
	}
	p.failed = true
}

func (p *phrase) keyword(example string, choices ...string) string {
	w := p.next()
	if slices.Contains(choices, w.Text) {
		return w.Text
	}
	hint := ", as in `" + example + "`"
	if meant, ok := nearmiss.Find(w.Text, choices); ok {
		hint = nearmiss.Hint(w.Text, []string{meant})
	}
	p.fail(w, "found %s, but expected %s%s", w, english.Or(choices), hint)
	return ""
}

// end reports whether the phrase was right, with nothing left over.
func (p *phrase) end() bool {
	switch w := p.next(); w.Text {
	case "":
	case ",", "and":
		p.fail(w, "expected the end, found %s; several tokens go in a list, as in `say: [TOKEN, TOKEN]`", w)
	case "within":
		p.fail(w, "only a proposal has a window, and just one")
	case ".", "-":
		p.fail(w, "expected the end, found %s; a window is `within B` or `within A..B`, in whole ticks", w)
	default:
		p.fail(w, "expected the end, found %s", w)
	}
	return !p.failed
}

var (
	tokenVerbs = []string{"propose", "accept", "reject", "counter"}
	deedVerbs  = []string{"fulfil", "violate"}
)

// notAmong reports a phrase that starts with a verb of the move's other key.
func (p *phrase) notAmong(verbs []string, key string) {
	if w := p.words[0]; slices.Contains(verbs, w.Text) {
		p.fail(w, "%s goes under `%s`", w, key)
	}
}

func (p *phrase) token() (t Token) {
	p.notAmong(deedVerbs, "do")
	verb := p.keyword("propose adopt task within 1", tokenVerbs...)
	if verb != "propose" {
		t.Reply = &Reply{p.operation(verb), verb == "accept"}
	}
	if verb == "counter" {
		verb = p.keyword("counter adopt task with adopt smaller within 1", "with")
	}
	if verb == "propose" || verb == "with" {
		t.Proposal = &Proposal{Operation: p.operation(verb)}
		t.Proposal.From, t.Proposal.Until = p.window()
	}
	return t
}

func (p *phrase) deed() *Deed {
	p.notAmong(tokenVerbs, "say")
	outcome := model.Performed
	if p.keyword("fulfil task", deedVerbs...) == "violate" {
		outcome = model.Failed
	}
	return &Deed{Commitment: p.commitment(), Outcome: outcome}
}

func (p *phrase) operation(verb string) Operation {
	kind := model.Adopt
	if p.keyword(verb+" adopt task", "adopt", "discharge") == "discharge" {
		kind = model.Discharge
	}
	return Operation{Kind: kind, Commitment: p.commitment()}
}

func (p *phrase) commitment() *Commitment {
	w := p.next()
	i, ok := p.c.scope.Commitments.Find(w.Text)
	switch {
	case ok:
		p.between(w, p.c.Commitments[i])
		return p.c.Commitments[i]
	case !expr.IsName(w.Text):
		p.fail(w, "expected a commitment, found %s", w)
	default:
		p.fail(w, "%s", p.c.scope.Explain(expr.ACommitment, w))
	}
	return nil
}

// between checks that a commitment is between the move's two roles, which is the paper's ToPropose. The first
// commitment tells the peer's role if `to` did not.
func (p *phrase) between(w expr.Word, k *Commitment) {
	m := p.move
	if m.By == nil || k.Debtor == nil || k.Creditor == nil {
		return
	}
	other := k.Debtor
	if m.By == k.Debtor {
		other = k.Creditor
	}
	switch {
	case m.By != k.Debtor && m.By != k.Creditor:
		p.fail(w, "%s is between %.60s and %.60s, so a move by %.60s cannot name it (ToPropose)",
			w, k.Debtor.Name, k.Creditor.Name, m.By.Name)
	case m.To != nil && m.To != other:
		p.fail(w, "%s is between %.60s and %.60s, but this move goes to %.60s, and a move has one peer (ToPropose)",
			w, k.Debtor.Name, k.Creditor.Name, m.To.Name)
	default:
		m.To = other
	}
}

func (p *phrase) window() (from, until model.Tick) {
	p.keyword("within 2", "within")
	first, until := p.ticks()
	if len(p.words) == 0 || p.words[0].Text != ".." {
		return 0, until
	}
	p.next()
	from = until
	if _, until = p.ticks(); from > until {
		p.fail(first, "the window %d..%d ends before it starts", from, until)
	}
	return from, until
}

func (p *phrase) ticks() (expr.Word, model.Tick) {
	w := p.next()
	ticks, err := strconv.Atoi(w.Text)
	switch {
	case !expr.IsNumber(w.Text):
		p.fail(w, "expected a number of ticks, 0 or more, found %s", w)
	case err != nil || ticks > maxTicks:
		p.fail(w, "the window reaches %.60s, above the limit of %d ticks", w.Text, maxTicks)
	}
	return w, model.Tick(ticks)
}

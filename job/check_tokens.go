package job

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/model"
)

// speech is a move or a message whose tokens or deed are being read.
type speech struct {
	noun     string // "move" or "message"
	from, to *Role  // nil if in error; `to` is also nil until it is known
	fields   []Field
}

// phrase parses one value of `say` or `do`. It reports its first error only.
type phrase struct {
	c      *checker
	node   *yamldoc.Node
	speech *speech
	words  []expr.Word
	failed bool
}

func (c *checker) phrase(n *yamldoc.Node, what string, s *speech) *phrase {
	const enough = 16 + 4*maxFields // more than the longest token
	text, ok := c.Text(n, what)
	return &phrase{c, n, s, expr.Words(text, enough), !ok || c.Full()}
}

func (p *phrase) peek() string {
	if len(p.words) == 0 || p.failed {
		return ""
	}
	return p.words[0].Text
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
	tokenVerbs = []string{"propose", "accept", "reject", "counter", "create", "cancel", "release"}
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
	for _, v := range []model.Verb{model.Create, model.Cancel, model.Release} {
		if verb == v.String() {
			return Token{OneSided: p.oneSided(v)}
		}
	}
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

func (p *phrase) oneSided(verb model.Verb) *OneSided {
	first := p.words
	k, keys := p.commitment()
	if verb == model.Release && k != nil && k.Debtor != nil && k.Debtor == p.speech.from {
		p.fail(first[0], "only the creditor can release %.60s; its debtor can say `cancel %.60[1]s`", k.Name)
	}
	return &OneSided{verb, k, keys}
}

func (p *phrase) deed() *Deed {
	p.notAmong(tokenVerbs, "say")
	outcome := model.Performed
	if p.keyword("fulfil task", deedVerbs...) == "violate" {
		outcome = model.Failed
	}
	k, keys := p.commitment()
	return &Deed{k, outcome, keys}
}

func (p *phrase) operation(verb string) Operation {
	kind := model.Adopt
	if p.keyword(verb+" adopt task", "adopt", "discharge") == "discharge" {
		kind = model.Discharge
	}
	k, keys := p.commitment()
	return Operation{kind, k, keys}
}

func (p *phrase) commitment() (*Commitment, *Keys) {
	w := p.next()
	i, ok := p.c.scope.Commitments.Find(w.Text)
	switch {
	case ok:
		p.between(w, p.c.Commitments[i])
		return p.c.Commitments[i], p.keys(w, p.c.Commitments[i].Terms.Keys)
	case (w.Text == "adopt" || w.Text == "discharge") && expr.IsName(p.peek()):
		p.fail(w, "expected a commitment, found %s; only a proposal or a reply has adopt or discharge", w)
	case !expr.IsName(w.Text):
		p.fail(w, "expected a commitment, found %s", w)
	default:
		p.fail(w, "%s", p.c.scope.Explain(expr.ACommitment, w))
	}
	return nil, nil
}

func (p *phrase) keys(name expr.Word, declared []Field) *Keys {
	if len(declared) == 0 {
		if p.peek() == "(" {
			p.fail(name, "the commitment %.60s has no keys; declare them with `with`", name.Text)
		}
		return nil
	}
	sign := func(text string) {
		if w := p.next(); w.Text == "." || w.Text == "+" || w.Text == "-" {
			p.fail(w, "a key here is one word: a constant, a symbol, or one of this %s's own `with`", p.speech.noun)
		} else if w.Text != text {
			p.fail(name, "%s is written with its keys, as in `%.60s(%.80s)`; inside […] or {…}, quote a token that has a comma",
				name, name.Text, strings.Join(expr.FieldNames(declared), ", "))
		}
	}
	var keys Keys
	before := "("
	for _, f := range declared {
		sign(before)
		keys, before = append(keys, p.key(f)), ","
	}
	sign(")")
	return &keys
}

func (p *phrase) key(declared Field) Key {
	w, d := p.next(), declared.Domain
	key := Key{Field: expr.FindField(p.speech.fields, w.Text), Text: w.Text}
	value, fits := p.c.literal(w.Text, d)
	switch {
	case p.c.badDeclaration || p.peek() == ".":
	case key.Field >= 0:
		if own := p.speech.fields[key.Field].Domain; !d.Covers(own) {
			p.fail(w, "%s is in %.80s, which does not fit the key %.60s, in %.80s", w, own, declared.Name, d)
		}
	case fits:
		key.Value = value
	default:
		p.fail(w, "%s cannot be a key here: write a constant or a symbol in %.80s, or a name from this %s's own `with`",
			w, d, p.speech.noun)
	}
	return key
}

// between checks that a commitment is between the two roles of the move or message, which is the paper's ToPropose.
// The first commitment tells the addressee's role if nothing else did.
func (p *phrase) between(w expr.Word, k *Commitment) {
	s := p.speech
	if s.from == nil || k.Debtor == nil || k.Creditor == nil {
		return
	}
	other := k.Debtor
	if s.from == k.Debtor {
		other = k.Creditor
	}
	switch {
	case !k.involves(s.from):
		p.fail(w, "%s is between %.60s and %.60s, so a %s by %.60s cannot name it",
			w, k.Debtor.Name, k.Creditor.Name, s.noun, s.from.Name)
	case s.to != nil && s.to != other:
		p.fail(w, "%s is between %.60s and %.60s, but this %s goes to %.60s, and a %[4]s has one peer",
			w, k.Debtor.Name, k.Creditor.Name, s.noun, s.to.Name)
	default:
		s.to = other
	}
}

func (p *phrase) window() (from, until model.Tick) {
	if p.peek() == "" || p.peek() == "," || p.peek() == "and" {
		return 0, Unlimited
	}
	p.keyword("within 2", "within")
	first, until := p.ticks()
	if p.peek() != ".." {
		return 0, until
	}
	p.next()
	from = until
	_, until = p.ticks()
	if from > until && !p.c.badDefinition {
		p.fail(first, "the window %d..%d ends before it starts", from, until)
	}
	return from, until
}

func (p *phrase) ticks() (expr.Word, model.Tick) {
	w := p.next()
	ticks, isConstant := p.c.scope.Constants.Get(w.Text)
	if !isConstant {
		ticks, _ = strconv.Atoi(w.Text) // the largest int, if it is out of range
	}
	switch {
	case p.c.badDefinition && expr.IsName(w.Text):
	case !isConstant && expr.IsName(w.Text) && (len(p.c.scope.Constants.Names) > 0 || p.c.scope.Defines(w.Text)):
		p.fail(w, "%s", p.c.scope.NoConstant(w))
	case !isConstant && !expr.IsNumber(w.Text):
		p.fail(w, "expected a number of ticks, 0 or more, found %s", w)
	case ticks > maxTicks:
		p.fail(w, "the window reaches %.60s, above the limit of %d ticks", w.Text, maxTicks)
	}
	return w, model.Tick(ticks)
}

// tokens reads `say`, and reports whether all of it was right.
func (c *checker) tokens(n *yamldoc.Node, s *speech) (tokens []Token, ok bool) {
	items := yamldoc.OneOrMore(n)
	if len(items) > maxTokens {
		c.Errorf(items[maxTokens], "more than the limit of %d tokens in a %s", maxTokens, s.noun)
		return nil, false
	}
	if c.splitAtComma(n) {
		return nil, false
	}
	for _, item := range items {
		p := c.phrase(item, "a token", s)
		if t := p.token(); p.end() && c.distinct(t, tokens, item, s) {
			tokens = append(tokens, t)
		}
	}
	return tokens, len(tokens) == len(items)
}

// distinct checks a token against the earlier ones of its utterance. The rule for replies is the paper's ToReply.
func (c *checker) distinct(t Token, earlier []Token, n *yamldoc.Node, s *speech) bool {
	for _, u := range earlier {
		if t.Reply != nil && u.Reply != nil && t.Reply.Operation.Commitment == u.Reply.Operation.Commitment {
			c.Errorf(n, "two replies of one %s name the commitment %.60s; answer each in a %[1]s of its own",
				s.noun, t.Reply.Operation.Commitment.Name)
			return false
		}
		if t.Proposal == nil || u.Proposal == nil {
			continue
		}
		if a, b := t.Proposal.Operation, u.Proposal.Operation; a.Kind == b.Kind && a.Commitment == b.Commitment {
			c.Errorf(n, "two proposals of one %s name the operation `%s %.60s`", s.noun, a.Kind, a.Commitment.Name)
			return false
		}
	}
	return true
}

func proposes(tokens []Token) bool {
	return slices.ContainsFunc(tokens, func(t Token) bool { return t.Proposal != nil })
}

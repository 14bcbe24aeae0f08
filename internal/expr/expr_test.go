package expr

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The roles of the test scope.
const (
	boss = iota
	worker
	bank
	crowd
)

func testScope() *Scope {
	s := &Scope{}
	s.Roles.Add("boss", Role{Agents: 1})
	s.Roles.Add("worker", Role{Agents: 2})
	s.Roles.Add("bank", Role{Agents: 1})
	s.Roles.Add("crowd", Role{Agents: 1000})
	s.Commitments.Add("task", Subject{Parties: [2]int{worker, boss}})
	s.Commitments.Add("loan", Subject{Parties: [2]int{boss, bank}})
	s.Moves.Add("ask", Subject{Parties: [2]int{boss, worker}, Proposes: true})
	s.Moves.Add("agree", Subject{Parties: [2]int{worker, boss}})
	s.Moves.Add("work", Subject{Parties: [2]int{worker, boss}, Silent: true, Deed: true})
	s.Moves.Add("beg", Subject{Parties: [2]int{boss, bank}, Proposes: true})
	states := &Domain{Kind: Symbols, Symbols: []int{0, 1}, Names: []string{"idle", "none"}}
	s.Symbols.Add("idle", struct{}{})
	s.Symbols.Add("none", struct{}{})
	own := &s.Roles.Items[boss].Variables
	own.Add("n", Variable{Number: 0, Domain: &Domain{High: 3}})
	own.Add("state", Variable{Number: 1, Domain: states})
	own.Add("best", Variable{Number: 2, Domain: &Domain{Kind: Agents, Low: NoAgent, High: 1, Role: worker}})
	own.Add("paid", Variable{Number: 3, Index: []*Domain{s.agentsOf(worker)}, Domain: &Domain{Kind: Bools, High: 1}})
	for _, d := range [][2]string{
		{"two", "1 + 1"}, {"ids", "1..two"}, {"twice(x)", "x + x"}, {"total(e)", "sum(e for k in ids)"},
		{"upto(k)", "k + sum(k for k in 1..k)"}, {"asked(m)", "sent(m)"}, {"read(v)", "boss.v"},
		{"has(state)", "boss.state == state"}, {"plea", "beg"}, {"needy", "n < two and asked(plea)"},
	} {
		name, parameters, _ := s.DefinitionHeading(d[0])
		s.Define(name.Text, parameters, d[1])
	}
	return s
}

// A reader puts a text in one of the places where an expression can stand.
type reader func(string) (Expr, []Error)

func toWorker(text string) (Expr, []Error) {
	return testScope().Guard(text, Mover{By: boss, Peer: worker})
}
func toBank(text string) (Expr, []Error) { return testScope().Guard(text, Mover{By: boss, Peer: bank}) }
func toBoss(text string) (Expr, []Error) {
	return testScope().Guard(text, Mover{By: worker, Peer: boss})
}
func property(text string) (Expr, []Error) { return testScope().Property(text, nil) }
func forW(text string) (Expr, []Error) {
	return testScope().Property(text, []Name{{Name: "w", Role: worker, Slot: 0}})
}

// tree spells out the structure of an expression. An agent is its role and, if it is bound, its slot.
func tree(e Expr) string {
	s := testScope()
	agent := func(a Name) string {
		switch {
		case a.Slot == Sole && a.Role == NoRole:
			return "nobody"
		case a.Slot == Sole:
			return s.Roles.Names[a.Role]
		case a.Slot == Computed:
			return tree(a.From)
		case a.Role == NoRole:
			return fmt.Sprint(a.Values, "#", a.Slot)
		}
		return fmt.Sprint(s.Roles.Names[a.Role], "#", a.Slot)
	}
	switch e := e.(type) {
	case *Number:
		return fmt.Sprint(e.Value)
	case *Symbol:
		return fmt.Sprint("symbol", e.Value)
	case *Bound:
		return agent(e.Name)
	case *Cell:
		text := agent(e.Holder) + "." + s.Roles.Items[boss].Variables.Names[e.Variable]
		for _, index := range e.Index {
			text += "(" + tree(index) + ")"
		}
		return text
	case *Quiet:
		return "quiet"
	case *Not:
		return "(not " + tree(e.X) + ")"
	case *Binary:
		return fmt.Sprintf("(%s %s %s)", tree(e.X), e.Op, tree(e.Y))
	case *Same:
		return fmt.Sprintf("same(%s %s %t)", agent(e.A), agent(e.B), !e.Negated)
	case *Quantifier:
		if e.If != nil {
			return fmt.Sprintf("%s[%s if %s: %s]", e.Fold, agent(e.Var), tree(e.If), tree(e.Body))
		}
		return fmt.Sprintf("%s[%s: %s]", e.Fold, agent(e.Var), tree(e.Body))
	case *Query:
		names := s.Commitments.Names
		if e.Func.OfMove() {
			names = s.Moves.Names
		}
		return fmt.Sprintf("%s.%s(%s %s)", agent(e.Holder), e.Func, names[e.Subject], agent(e.Other))
	}
	panic(fmt.Sprintf("a %T is in a checked expression", e))
}

var trees = []struct {
	read       reader
	text, want string
}{
	// Precedence and grouping.
	{property, "1 implies 2 implies 3", "(1 implies (2 implies 3))"},
	{property, "1 or 2 implies 3 or 4", "((1 or 2) implies (3 or 4))"},
	{property, "1 or 2 and 3 or 4", "((1 or (2 and 3)) or 4)"},
	{property, "not 1 and not not 2", "((not 1) and (not (not 2)))"},
	{property, "not 1 == 2", "(not (1 == 2))"},
	{property, "1 - 2 - 3 + 4", "(((1 - 2) - 3) + 4)"},
	{property, "1+2<=3-4 and 5>6", "(((1 + 2) <= (3 - 4)) and (5 > 6))"},
	{property, "(1 < 2) != (3 >= 4)", "((1 < 2) != (3 >= 4))"},
	{property, "1 - (not 2 implies 3)", "(1 - ((not 2) implies 3))"},
	{property, "not(true)or(False)", "((not 1) or 0)"},
	{property, "\t010\u00a0+\nquiet ", "(10 + quiet)"},
	// Omitted agents.
	{toWorker, "accepted(task)", "boss#0.accepted(task worker#1)"},
	{toWorker, "active(task, peer)", "boss#0.active(task worker#1)"},
	{toWorker, "fulfilled(loan)", "boss#0.fulfilled(loan bank)"},
	{toBank, "violated(loan)", "boss#0.violated(loan bank#1)"},
	{toBank, "cancelled(loan, bank)", "boss#0.cancelled(loan bank)"},
	{toWorker, "any(sent(ask) for w in worker)", "any[worker#2: boss#0.sent(ask worker#1)]"},
	{property, "bank . performed ( loan )", "bank.performed(loan boss)"},
	{forW, "w.failed(task)", "worker#0.failed(task boss)"},
	{forW, "boss.received(agree, w)", "boss.received(agree worker#0)"},
	// Either party reads proposals and ages.
	{toBoss, "open(ask) + expired(ask)", "(worker#0.open(ask boss#1) + worker#0.expired(ask boss#1))"},
	{toWorker, "agreed(ask) + refused(ask)", "(boss#0.agreed(ask worker#1) + boss#0.refused(ask worker#1))"},
	{toWorker, "not age(agree) > 2", "(not (boss#0.age(agree worker#1) > 2))"},
	{toBank, "all(age(ask, w) == 0 for w in worker)", "all[worker#2: (boss#0.age(ask worker#2) == 0)]"},
	// Scopes.
	{toWorker, "count(1 for w in worker if w != peer)", "count[worker#2 if same(worker#2 worker#1 false): 1]"},
	{toWorker, "self == boss", "same(boss#0 boss true)"},
	{property, "sum(1 for x in bank) + sum(2 for x in boss)", "(sum[bank#0: 1] + sum[boss#0: 2])"},
	{property, "all(any(x == y for y in bank) for x in boss)", "all[boss#0: any[bank#1: same(boss#0 bank#1 true)]]"},
	{property, "all(1 for x in boss if any(x == y for y in bank))", "all[boss#0 if any[bank#1: same(boss#0 bank#1 true)]: 1]"},
	{forW, "any(w == w for w in bank) or w == w", "(any[bank#1: same(bank#1 bank#1 true)] or same(worker#0 worker#0 true))"},
	{property, "any(worker.sent(agree) for worker in worker)", "any[worker#0: worker#0.sent(agree boss)]"},
	{property, "any(boss.sent(agree) for boss in worker)", "any[worker#0: worker#0.sent(agree boss)]"},
	// Values.
	{toWorker, "paid and state != none and best == none",
		"((boss#0.paid(worker#1) and (boss#0.state != symbol1)) and (boss#0.best == symbol-1))"},
	{toWorker, "sent(ask, best) and best < peer", "(boss#0.sent(ask boss#0.best) and (boss#0.best < worker#1))"},
	{toWorker, "best == bank", "0"},
	{toWorker, "any(n for n in ids) + n", "(any[1..2#2: 1..2#2] + boss#0.n)"},
	{toBoss, "age(work) > two", "(worker#0.age(work boss#1) > 2)"},
	// Shorthands.
	{property, "1 in (2) or 1 not in (3, 4, 5)", "((1 == 2) or (not (((1 == 3) or (1 == 4)) or (1 == 5))))"},
	{property, "count(1 for w in worker for k in 0..1 if k)", "sum[worker#0: count[0..1#1 if 0..1#1: 1]]"},
	// Definitions.
	{property, "9 - twice(1 - two)", "(9 - ((1 - 2) + (1 - 2)))"},
	{property, "total(twice(k))", "sum[1..2#0: (1..2#0 + 1..2#0)]"},
	{property, "upto(3)", "(3 + sum[1..3#0: 1..3#0])"},
	{property, "read(n) + has(idle)", "(boss.n + (boss.state == symbol0))"},
	{property, "any(b.needy for n in ids for b in boss)", "any[1..2#0: any[boss#1: ((boss#1.n < 2) and boss#1.sent(beg bank))]]"},
}

func TestTrees(t *testing.T) {
	for _, c := range trees {
		if e, errs := c.read(c.text); len(errs) > 0 {
			t.Errorf("%s: %v", c.text, errs)
		} else if got := tree(e); got != c.want {
			t.Errorf("%s\ngives %s\nwant  %s", c.text, got, c.want)
		}
	}
}

// Each has one fault, at the mark.
var faults = []struct {
	read        reader
	text, cause string
}{
	{property, "‸", "found the end"},
	{property, "1 +‸", "found the end"},
	{property, "1 ‸2", "expected an operator"},
	{property, "2 ‸* 2", "expected an operator"},
	{property, "1‸.5", "expected an operator"},
	{property, "‸1e3", "expected a number"},
	{property, "‸-1", "cannot have a sign"},
	{property, "1 < 2 ‸< 3", "do not chain"},
	{property, "1 == ‸not 2", "expected a number"},
	{property, "‸(1", "never closed"},
	{property, "1‸)", "has no ("},
	{property, "(‸)", "expected a number"},
	{property, "1 ‸&& 1", `write "and"`},
	{property, "1 ‸|| 1", `write "or"`},
	{property, "1 and ‸!1", `write "not"`},
	{property, "1 ‸= 1", `write "=="`},
	{property, "1 ‸=> 1", `write "implies"`},
	{property, "‸qiuet", `did you mean "quiet"?`},
	{property, "‸yes", "unknown name"},
	{property, "‸any(1)", "for NAME in ROLE"},
	{property, "‸count", "for NAME in ROLE"},
	{property, "any(1 for w in ‸wroker)", `did you mean "worker"?`},
	{property, "any(1 for ‸self in worker)", "is a keyword"},
	{property, "any(1 for w in worker‸, v in worker)", "its own `for`"},
	{property, "any(1 for w in worker) or ‸w == boss", "no `for` binds it"},
	{property, "‸worker.sent(agree)", "has several agents"},
	{property, "‸worker1.sent(agree)", "interchangeable"},
	{property, "boss.sent(‸ask)", "say which"},
	{property, "‸sent(beg)", "whose record"},
	{property, "‸self.sent(beg)", "for guards and statements only"},
	{property, "boss.sent(ask, ‸peer)", "for guards and statements only"},
	{property, "boss.‸age(beg) > 1", "for guards only"},
	{property, "boss.‸acepted(loan)", `did you mean "accepted"?`},
	{property, "boss.accepted(‸beg)", `"beg" is a move`},
	{property, "boss.sent(‸loan)", `"loan" is a commitment`},
	{property, "boss.sent(‸)", "the name of a move"},
	{property, "boss.sent(beg, bank‸, bank)", "expected"},
	{property, "‸boss", "an agent, not a number"},
	{property, "‸boss < bank", "cannot be compared"},
	{property, "‸boss == 1", "cannot be compared"},
	{property, "‸1 == boss", "cannot be compared"},
	{property, "count(‸w for w in worker)", "an agent, not a number"},
	{property, "any(1 for w in worker if ‸w)", "an agent, not a number"},
	{toWorker, "‸quiet", "for properties only"},
	{toWorker, "‸ask", "put it in a query"},
	{toWorker, "‸peer.accepted(task)", "another agent's record"},
	{toWorker, "‸self.accepted(task)", "leave out `self.`"},
	{toBank, "sent(‸ask)", "say which"},
	{toWorker, "‸age(ask)", "whole left side"},
	{toWorker, "not ‸age(ask)", "whole left side"},
	{toWorker, "1 < ‸age(ask)", "whole left side"},
	{toWorker, "‸age(ask) + 1 > 2", "whole left side"},
	{toWorker, "‸age(ask) > 1 + 1", "whole left side"},
	{toWorker, "‸age(ask) > true", "whole left side"},
	{toWorker, "‸age(ask) > sent(ask)", "whole left side"},
	{toWorker, "sum(‸age(ask, w) for w in worker) > 1", "whole left side"},
	{toWorker, "‸received(ask)", "can only be 0"},
	{toWorker, "‸sent(agree)", "can only be 0"},
	{toWorker, "open(‸agree)", "proposes nothing"},
	{toWorker, "refused(‸agree)", "proposes nothing"},
	{toWorker, "received(‸work)", "makes no utterance"},
	{toWorker, "‸age(work) > 1", "is made by worker"},
	{toBoss, "‸performed(loan)", "worker is neither"},
	{toBoss, "‸age(beg) > 1", "worker is neither"},
	{toWorker, "accepted(loan, ‸peer)", "can only be 0"},
	{toWorker, "accepted(task, ‸self)", "can only be 0"},
	{forW, "w.accepted(task, ‸w)", "can only be 0"},
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		before, after, _ := strings.Cut(c.text, "‸")
		_, errs := c.read(before + after)
		if len(errs) != 1 || errs[0].At != len(before) || !strings.Contains(errs[0].Message, c.cause) {
			t.Errorf("%s gives %v, want one error at %d with %q", c.text, errs, len(before), c.cause)
		}
	}
}

func TestSeveralFaults(t *testing.T) {
	if _, errs := toWorker("sent(aks) and quiet or accepted(tsak)"); len(errs) != 3 {
		t.Errorf("got %v, want three errors", errs)
	}
}

func TestConjunctsKeepTheirText(t *testing.T) {
	e, _ := toWorker("not  sent(ask) and\n(1 and 2<3) and (4 or 5 and 6)")
	if got, want := fmt.Sprintf("%q", Conjuncts(e)), `["not sent(ask)" "1" "2<3" "4 or 5 and 6"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShorthandsKeepTheirText(t *testing.T) {
	e, _ := toBank("needy or twice(n - 1) in (two,3)")
	var got []string
	Walk(e, func(e Expr) {
		if !slices.Contains(got, e.String()) {
			got = append(got, e.String())
		}
	})
	want := []string{
		"needy or twice(n - 1) in (two,3)", "needy", "n < two", "n", "two", "asked(plea)", "twice(n - 1) in (two,3)",
		"twice(n - 1) == two", "twice(n - 1)", "n - 1", "1", "twice(n - 1) == 3", "3",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzExpression checks that a text is refused at a place within it, or gives a tree that its own text gives again.
func FuzzExpression(f *testing.F) {
	for _, c := range trees {
		f.Add(c.text)
	}
	for _, c := range faults {
		f.Add(strings.Replace(c.text, "‸", "", 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []reader{toWorker, forW} {
			e, errs := read(text)
			for _, err := range errs {
				if err.At < 0 || err.At > len(text) {
					t.Errorf("%v is outside the text", err)
				}
			}
			if len(errs) > 0 {
				continue
			}
			if again, errs := read(e.String()); len(errs) > 0 || tree(again) != tree(e) {
				t.Errorf("%q, printed as %q, does not read back: %v", text, e, errs)
			}
		}
	})
}

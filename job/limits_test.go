package job_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
)

func number(format string) func(int) string {
	return func(n int) string { return fmt.Sprintf(format, n) }
}

func nested(n int, open, inner, shut string) string {
	return strings.Repeat(open, n) + inner + strings.Repeat(shut, n)
}

// limits has each limit of docs/jobs.md, with a job that has n of what it bounds.
var limits = []struct {
	name string
	most int
	text func(n int) string
}{
	{"window", 10_000, number(say("propose adopt task within %d"))},
	{"delay", 10_000, number(base + "network: {order: fifo, delay: %d}")},
	{"lose", 10_000, number(base + "network: {order: fifo, lose: %d}")},
	{"duplicate", 10_000, number(base + "network: {order: fifo, duplicate: %d}")},
	{"clock ahead", 10_000, number(base + "clocks: {a: %d}")},
	{"clock behind", 10_000, number(base + "clocks: {a: -%d}")},
	{"age", 10_000, number(guard("age(ask) > %d"))},
	{"times", 10_000, number(move("by: a, to: b, times: %d"))},
	{"number", 1_000_000_000, number(always("%d"))},
	{"agents of a role", 1_000, number(roles("a: %d"))},
	{"agents", 10_000, func(n int) string { return roles(numbered(10, "r%d_: 999, ") + fmt.Sprint("a: ", n-9990)) }},
	{"pairs", 100_000, func(n int) string {
		return strings.Replace(base, "a: 1, b: 2, c: 1", fmt.Sprint("a: 100, b: 999, c: ", 1+n%100), 1)
	}},
	{"roles", 1_000, func(n int) string { return roles(numbered(n, "r%d: 1, ")) }},
	{"commitments", 1_000, func(n int) string { return head + numbered(n-3, "  k%d: {debtor: a, creditor: b}\n") + "moves:" }},
	{"moves", 1_000, func(n int) string { return head + "moves:\n" + numbered(n, "  m%d: {by: a, to: b}\n") }},
	{"properties", 1_000, func(n int) string { return base + "properties:\n" + numbered(n, "  p%d: {always: 1}\n") }},
	{"tokens", 32, func(n int) string {
		return head + numbered(n, "  k%d: {debtor: a, creditor: b}\n") +
			"moves: {m: {by: a, say: [" + numbered(n, "accept adopt k%d, ") + "]}}"
	}},
	{"name", 1_000, func(n int) string { return roles(strings.Repeat("é", n) + ": 1") }},
	{"variants", 10_000, func(n int) string { return roles("a: 1") + "variants:\n" + numbered(n, "  v%d:\n") }},
	{"bytes", 1 << 20, func(n int) string { return base + strings.Repeat("#", n-len(base)) }},
	{"words", 100_000, func(n int) string { return always(strings.Repeat("not ", 1-n%2) + "1" + strings.Repeat("+1", (n-1)/2)) }},
	{"brackets", 500, func(n int) string { return always(nested(n, "(", "1", ")")) }},
	{"not", 500, func(n int) string { return always(nested(n, "not ", "1", "")) }},
	{"implies", 500, func(n int) string { return always(nested(n, "1 implies ", "1", "")) }},
	{"quantifiers", 23, func(n int) string { return always(nested(n, "sum(", "1", " for x in b)")) }}, // 2^23 < 10^7
	{"bindings", 16, func(n int) string { // 2^16 < 10^5
		return base + "properties: {p: {whenever: 1, eventually: 1, for: [" + numbered(n, "x%d in b, ") + "]}}"
	}},
	{"range", 1 << 20, number(declaring("x: 1..%d"))},
	{"symbols", 1_000, func(n int) string { return declaring("x: [" + numbered(n, "s%d, ") + "]") }},
	{"cells of a table", 10_000, number(declaring("t(1..%d): bool"))},
	{"cells", 100_000, func(n int) string { // the shop has 9
		return declaring(numbered(10, "t%d(1..9999): bool\n    ") + fmt.Sprintf("x(1..%d): bool", n-99_999))
	}},
	{"indexes", 32, func(n int) string { return declaring("t(" + strings.Repeat("bank, ", n-1) + "bank): bool") }},
	{"variables", 1_000, func(n int) string { return declaring(numbered(n, "x%d: bool\n    ")) }},
	{"definitions", 1_000, func(n int) string { return defining(numbered(n-4, "d%d: 1\n  ")) }},
	{"parameters", 32, func(n int) string { return adding("by: bank, with: {" + numbered(n, "x%d: 1..1, ") + "}") }},
	{"choices", 50_000, number(adding("by: bank, with: {x: bool, y: 1..%d}"))},
	{"keys", 500, number(committing("with: {x: bool, y: 1..%d}"))},
	{"keyed commitments", 98, func(n int) string {
		return strings.Replace(committing(fmt.Sprintf("with: {x: 1..%d}", n)), "client: 2", "client: 1000", 1)
	}},
	{"statements", 1_000, func(n int) string { return acting("[" + strings.Repeat("n = 1, ", n) + "]") }},
	{"actions", 10_000, number(acting("assert k for k in 1..%d"))},
	{"terms", 10, func(n int) string { // each is written out 2^23 times, and so is the quantifier around them
		return always(nested(23, "sum(", "1"+strings.Repeat("+1", n-1), " for x in b)"))
	}},
}

// doubling gives a job with a property that has 2^n terms once its definitions are written out.
func doubling(n int) string {
	chain := "d0: quiet"
	for i := range n {
		chain += fmt.Sprintf("\n  d%d: d%d + d%[2]d", i+1, i)
	}
	return section(claim(fmt.Sprint("d", n)), "define", chain)
}

// excesses are far past a limit, in the ways that cost most to find out.
var excesses = map[string]func() string{
	"digits":  func() string { return move("by: a, to: b, times: " + strings.Repeat("9", 1e6)) },
	"nesting": func() string { return base + "name: " + strings.Repeat("[", 1e6) },
	"dashes":  func() string { return base + "name:\n" + strings.Repeat("- ", 5e5) },
	"items":   func() string { return base + "check: [" + strings.Repeat("1,", 5e5) + "]" },
	"moves":   func() string { return base + numbered(4e4, "  m%d: {by: a, to: b}\n") },
	"bracket": func() string { return always(nested(5e5, "(", "1", ")")) },
	"aliases": func() string {
		text := base + "x0: &x0 [a, a]\n"
		for i := range 100 {
			text += fmt.Sprintf("x%d: &x%[1]d [*x%d, *x%[2]d]\n", i+1, i)
		}
		return text
	},
	"merges": func() string {
		text := base + "  x0: &x0 {by: a, to: b}\n"
		for i := range 100 {
			text += fmt.Sprintf("  x%d: &x%[1]d {<<: [*x%d, *x%[2]d]}\n", i+1, i)
		}
		return text
	},
	"doubling definitions": func() string { return doubling(100) },
	"doubling arguments": func() string {
		return section(claim(nested(100, "f(", "1", ")")), "define", "f(x): x + x")
	},
	"a definition given itself": func() string { return section(claim("f(f)"), "define", "f(x): x(x) + 1") },
	"doubling in":               func() string { return claim(nested(100, "(", "1", " in (1, 2))")) },
	"definitions in variants": func() string {
		return doubling(13) + "variants:\n" + numbered(1000, "  v%d:\n")
	},
	"a chain of variants": func() string {
		text := roles("a: 1") + "variants:\n  v0: {}\n"
		for i := range 9000 {
			text += fmt.Sprintf("  v%d: {from: v%d, name: x}\n", i+1, i)
		}
		return text
	},
	"a table of tables": func() string { return declaring("t(" + strings.Repeat("1..1000000, ", 30) + "bank): bool") },
	"variants of a big job": func() string {
		return always("1"+strings.Repeat("+1", 4e4)) + "variants:\n" + numbered(1000, "  v%d:\n")
	},
}

func refusedAtLimit(t *testing.T, text string) {
	t.Helper()
	list := faults(t, text)
	if message := list.Error(); len(list) > 1 || len(message) > 1000 || !strings.Contains(message, "limit") {
		t.Errorf("want one short error that names the limit, got\n%.2000s", message)
	}
}

func TestLimits(t *testing.T) {
	for _, l := range limits {
		t.Run(l.name, func(t *testing.T) {
			valid(t, l.text(l.most))
			refusedAtLimit(t, l.text(l.most+1))
		})
	}
	for name, text := range excesses {
		t.Run(name, func(t *testing.T) { refusedAtLimit(t, text()) })
	}
}

func TestErrorsAreCapped(t *testing.T) {
	list := faults(t, base+numbered(900, "  m%d: {by: a, to: d}\n"))
	if len(list) != 50 || !strings.HasSuffix(list.Error(), "stopped after 50 errors") {
		t.Errorf("got %d errors", len(list))
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, "# more\n"), nil }

func TestReadStopsAtTheLimit(t *testing.T) {
	if _, err := job.Read("-", endless{}); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

package job_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
)

func variant(changes string) string { return base + "variants:\n  v: {" + changes + "}\n" }

func TestVariantIsTheJobEdited(t *testing.T) {
	edited := func(old, new string) string { return strings.Replace(base, old, new, 1) }
	for _, c := range []struct{ changes, want string }{
		{"", base},
		{"roles.b: 3", edited("b: 2", "b: 3")},
		{"moves.ping.times: 2", edited("to: c", "to: c, times: 2")},
		{"moves.ask: {by: a, to: b}", edited("say: propose adopt task within 2", "to: b")},
		{"moves.m.by: a, moves.m.to: b", move("by: a, to: b")},
		{"network.order: fifo, network.lose: 1", base + "network: {order: fifo, lose: 1}"},
		{"network.lose: 1, network: {order: fifo}", base + "network: {order: fifo}"},
		{"network: {order: fifo}, network.lose: 1", base + "network: {order: fifo, lose: 1}"},
		{"replies.match.b: oldest", base + "replies: {match: {b: oldest}}"},
		{"moves.work: null", edited("  work: {by: b, do: fulfil task}\n", "")},
		{"moves.ping.say: accept adopt fee, moves.ping.to: ~", edited("to: c", "say: accept adopt fee")},
		{"network.delay: null, check: null, moves.ping.do: null, moves.absent: null, expect.consent: null", base},
	} {
		t.Run(c.changes, func(t *testing.T) { same(t, valid(t, variant(c.changes)), valid(t, c.want)) })
	}
}

func TestVariantsAndSettingsDoNotLeak(t *testing.T) {
	f, err := job.Parse("job.yaml", []byte(base+`  m: &plain {by: a, to: b}
  n: *plain
variants:
  z: {moves.m.times: 2, roles.b: 5}
  y: {moves.n.times: 3}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := f.Variants(); !slices.Equal(got, []string{"z", "y"}) {
		t.Errorf("variants %v", got)
	}
	for _, c := range []struct {
		settings []string
		want     string
	}{
		{[]string{"roles.b=6", "roles.b = 7"}, "[[1 1 7] [2 1 7] [1 3 7]]"},
		{[]string{"moves.m.times=null"}, "[[1 1 2] [1 1 5] [1 3 2]]"},
		{[]string{"moves.n={by: a, to: b, times: 4, when: 1 == 1}"}, "[[1 4 2] [2 4 5] [1 4 2]]"},
		{nil, "[[1 1 2] [2 1 5] [1 3 2]]"},
	} {
		jobs, err := f.Jobs(c.settings...)
		var got [][]int
		for _, j := range jobs {
			got = append(got, []int{j.Move("m").Times, j.Move("n").Times, j.Role("b").Count})
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%q gives %v, %v; want %s", c.settings, got, err, c.want)
		}
	}
	if _, err := f.Job("x"); err == nil || !strings.Contains(err.Error(), `no variant "x"; expected z or y`) {
		t.Errorf("an unknown variant gives %v", err)
	}
}

func TestBadVariants(t *testing.T) {
	refused(t, []refusal{
		{base + "variants: ‸[v]", "must be a mapping"},
		{base + "variants: {v: ‸fifo}", "must be a mapping"},
		{base + "variants: {‸../v: {}}", "cannot name a variant"},
		{base + "variants: {‸no-loss: {}}", `write "no_loss"`},
		{variant("roles.b: 1, ‸roles.b: 3"), "repeated key"},
		{variant("roles.b.‸count: 3"), `roles.b is "2", not a mapping`},
		{variant("check: [consent], check.‸0: shared_state"), "check is a list"},
		{variant("‸roles..b: 3"), "not a dotted key"},
		{variant("‸netwrok.order: fifo"), `did you mean "network"?`},
		{variant("moves.ask.‸wehn: null"), `did you mean "when"?`},
		{variant("moves.‸agere: null"), `did you mean "agree"?`},
		{variant("moves.‸agere.when: true"), `did you mean "agree"?`},
		{variant("moves.‸agere.when: null"), `did you mean "agree"?`},
		{variant("roles.b‸:3"), "put a space after the colon"},
		{variant("network.‸delay:3"), "put a space after the colon"},
		{variant("‸clocks.b=3"), "expected `dotted.key: value`"},
		{variant("‸variants.w: {}"), "cannot be changed"},
		{variant("moves.ask.when: sent(‸aks)"), `did you mean "ask"?`},
	})
}

func TestErrorsNameTheirCause(t *testing.T) {
	pinged := base + "  m: {by: a, to: b, when: sent(ping)}\nvariants:\n"
	for _, c := range []struct{ text, setting, want string }{
		{pinged + "  v: {moves.ping: null}", "roles.b=3", "job.yaml:12:32 in variant v"},
		{pinged + "  v: {roles.b: 3}", "moves.ping=null", "job.yaml:12:32 with --set moves.ping=null"},
		{base + "oops: 1\nvariants: {v: {}, w: {}}", "roles.b=3", "job.yaml:12:1 "},
		{
			variant("network: {order: fifo, lose: 1}"), "network.order=sync",
			"job.yaml:13:36 in variant v, with --set network.order=sync",
		},
		{base, "roles.b=none", "--set:1:9 "},
		{base, "moves.ask.when=sent(aks)", "--set:1:21 "},
		{base, "roles.b", "--set:1:1 "},
		{base, "roles.b=", "--set:1:1 "},
		{base, "=1", "--set:1:1 "},
		{base, "check=[consent", "--set:1:15 "},
	} {
		list := faults(t, c.text, c.setting)
		if e := list[0]; len(list) > 1 || fmt.Sprintf("%s:%d:%d %s", e.File, e.Line, e.Column, e.Context) != c.want {
			t.Errorf("want one error, %s; got\n%v", c.want, list)
		}
	}
}

// Variants share the expressions that they leave alone, which must not carry a meaning over from another variant.
func TestVariantsReadAsTheyDoAlone(t *testing.T) {
	text := guard("received(agree) and active(fee) and sent(ping)") + `  n: {by: b, to: a, when: active(fee)}
  o: {by: a, to: b, when: active(fee)}
properties:
  p: {always: "` + nested(3, "sum(", "x.accepted(fee)", " for x in b)") + `"}
  q: {always: a.accepted(tax)}
  r: {whenever: x == x, eventually: 1, for: x in b}
variants:
  v:
`
	for _, edit := range []string{
		"roles.b: 3", "roles.b: 1000", "roles.c: 2", "roles: {c: 1, b: 2, a: 1}", "moves.work: null", "moves.ping: null",
		"moves.ping.to: b", "moves.agree: {by: a, to: b}", "moves.agree: {by: b, do: fulfil fee}", "moves.m.to: c",
		"commitments.fee.creditor: c", "properties.r.for: x in a", "properties.r.for: y in b",
		"moves.n.when: a.accepted(tax)",
	} {
		f, err := job.Parse("job.yaml", []byte(text+"    "+edit))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := f.Job(""); err != nil {
			t.Fatal(err)
		}
		alone, want := f.Job("v")
		all, got := f.Jobs()
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got the error %v, want %v", edit, got, want)
		} else if got == nil {
			same(t, all[1], alone)
		}
	}
}

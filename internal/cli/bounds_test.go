package cli

import (
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/known"
)

func TestBoundsHaveOnlyWhatBearsOnTheJob(t *testing.T) {
	const text = `sccheck: 1
roles: {shop: 1, buyer: 2}
vars: {shop: {stock: 0..1, busy: bool}}
commitments: {goods: {debtor: shop, creditor: buyer, initially: accepted}}
moves:
  ship: {by: shop, do: fulfil goods, when: active(goods)}
`
	const agents, ask = "1 shop, 2 buyers", "moves.ask={by: buyer, to: shop}"
	const sync = agents + "; sync, no delay, nothing lost or repeated"
	for _, c := range []struct {
		settings []string
		want     string
	}{
		{nil, agents},
		{[]string{ask}, sync + "\nask at most once"},
		{[]string{ask, "moves.ask.times=0"}, sync + "\nask never"},
		{[]string{"moves.count={by: shop, peer: buyer, times: 2}"}, agents + "\ncount at most 2 times for each buyer"},
		{[]string{"moves.ask={by: shop, say: propose adopt goods}"},
			sync + "; replies matched by any, admit recorded\nask at most once to each buyer"},
		{[]string{"moves.ask={by: buyer, say: propose adopt goods within 1}"},
			sync + "; replies matched by any, admit recorded, timed as received\nask at most once"},
		{[]string{ask, "network={order: fifo, lose: 1, reliable: [ask]}"},
			agents + "; fifo, delay unbounded, at most 1 lost, nothing repeated, ask reliable\nask at most once"},
		{[]string{"crashes.shop={forgets: [busy], down: 2}"}, agents + "\nshop crashes at most once, for up to 2 ticks, " +
			"forgetting busy but keeping stock, goods and its history of moves and messages"},
		{[]string{"crashes.shop={forgets: [], down: unbounded}"},
			agents + "\nshop crashes at most once, for any time, forgetting nothing"},
		{[]string{"crashes.buyer={forgets: [goods], times: 2, down: forever}"},
			agents + "\nat most 2 crashes among the buyers, never to restart"},
		{[]string{"crashes.shop={forgets: [], times: 0}"}, agents},
		{[]string{"properties.p.finally=all(b.fulfilled(goods) for b in buyer)"},
			agents + "\nboth parties see ship at once, with no message"},
		{[]string{"moves.note={by: buyer, then: assert not active(goods)}"},
			agents + "\nnote at most once\nboth parties see ship at once, with no message"},
		{[]string{"properties.p.never=any(b.violated(goods) for b in buyer)"}, agents},
	} {
		if got := strings.Join(bounds(known.Parse(t, text, c.settings...)), "\n"); got != c.want {
			t.Errorf("%q gives\n%s\nwant\n%s", c.settings, got, c.want)
		}
	}
}

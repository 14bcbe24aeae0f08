package simulate_test

import (
	"testing"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/internal/simulate"
)

func TestLongDeadlinesAndDowntimesPass(t *testing.T) {
	j := known.Parse(t, `
sccheck: 1
roles: {shop: 1, buyer: 1}
commitments:
  ship: {debtor: shop, creditor: buyer, initially: accepted, then: parcel, within: 200}
moves:
  parcel: {by: shop, to: buyer, urgency: immediate}
network: {delay: 0}
crashes:
  shop: {forgets: [], down: 300}
check: []
properties:
  late: {never: buyer.violated(ship)}
  back: {whenever: shop.down, eventually: not shop.down, within: 250}
`)
	r := run(t, j, simulate.Options{Seed: 1, Share: 4})
	for property, shortest := range map[string]int{"late": 1 + 201, "back": 1 + 251} {
		if o := outcome(t, r, property); o.Run == nil || o.Run.Len() != shortest {
			t.Errorf("%s: want a run of %d steps, got %v", property, shortest, o.Run)
		}
	}
}

// Shrinking renames agents, which must not spoil a run that depends on their numbers.
func TestRunsOfOrderedAgents(t *testing.T) {
	j := known.Parse(t, `
sccheck: 1
roles: {node: 4}
vars: {node: {leader: node}}
moves:
  name: {by: node, with: {who: node}, when: who < self, then: leader = who}
  tell: {by: node, when: leader != none, then: send news to all}
messages:
  news: {from: node, to: node}
network: {order: fifo}
properties:
  heard: {possible: "any(n.received(news, m) for n in node for m in node if n > m)"}
`)
	for seed := range uint64(3) {
		if o := outcome(t, run(t, j, simulate.Options{Seed: seed, Runs: 50}), "heard"); o.Run == nil || o.Run.Len() != 3 {
			t.Errorf("seed %d: want a run of 3 steps, got %v", seed, o.Run)
		}
	}
}

func TestSagaWithTwentySuppliers(t *testing.T) {
	j := known.Load(t, "../../examples/stateful/saga.yaml", "", "roles.supplier=20")
	r := run(t, j, simulate.Options{Seed: 1, Share: 4})
	for property, shortest := range map[string]int{"all_or_nothing": 7, "books_agree": 7, "can_commit": 3*20 + 1} {
		if o := outcome(t, r, property); o.Run == nil || o.Run.Len() != shortest {
			t.Errorf("%s: want a run of %d steps, got %v", property, shortest, o.Run)
		}
	}
}

package props_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/props"
)

func TestSaysWhenWaitsMakeASearchBig(t *testing.T) {
	const text = `
sccheck: 1
define: {bidding: 2, signing: 2}
roles: {manager: 1, bidder: 4}
commitments:
  bid:  {debtor: bidder, creditor: manager}
  work: {debtor: bidder, creditor: manager}
moves:
  call:  {by: manager, say: propose adopt bid within bidding}
  join:  {by: bidder, say: accept adopt bid}
  award: {by: manager, say: propose adopt work, when: accepted(bid)}
  sign:  {by: bidder, say: accept adopt work, when: age(award) <= signing}
network: {order: fifo, delay: 1}
check: [consent]
`
	for _, c := range []struct{ settings, want string }{
		{"define.bidding=2", ""},
		{"define.bidding=30 network.delay=unbounded define.signing=0 moves.call.times=0 moves.award.when=true", ""},
		{"define.bidding=3600", "waits of up to 3600 ticks make this search big, because each tick is a new state: try 5 in place of 3600."},
		{"define.bidding=3600 define.signing=30", "try 3 in place of 30, 7 in place of 3600."},
		{"define.bidding=150 define.signing=60 network.delay=30", "try 1 in place of 30, 2 in place of 60, 5 in place of 150."},
	} {
		j := known.Parse(t, text, strings.Fields(c.settings)...)
		hints := strings.Join(check(t, j, props.Options{NoReduction: true, MaxStates: 3000}).Hints, "\n")
		if !strings.Contains(hints, c.want) || c.want == "" && hints != "" {
			t.Errorf("%s: the hints are %q, want %q", c.settings, hints, c.want)
		}
	}
}

// Each move that a proof enables must be met in a real run too, and a second award needs a wait of a whole window.
func TestLongWindowsNeedNoDeepSearch(t *testing.T) {
	const window = "=propose adopt %s within 50"
	j := known.Load(t, "../testdata/bench/contract-net.yaml", "",
		fmt.Sprintf("moves.call.say"+window, "bid"), fmt.Sprintf("moves.award.say"+window, "work"))
	r := check(t, j, props.Options{MaxStates: 100_000})
	if !r.Exhaustive || len(r.CutOff) != 2 {
		t.Errorf("after %d states, Exhaustive is %v and %d moves are cut off", r.States, r.Exhaustive, len(r.CutOff))
	}
}

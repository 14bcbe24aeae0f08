package casa_test

import (
	"context"
	"fmt"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/explore"
)

func ExampleObserver() {
	o := casa.NewObserver(casa.FIPA())
	o.Observe(acl.Message{Performative: "request", Sender: "shop", Receivers: []string{"van", "bike"}, Content: "parcel 1"})
	o.Observe(acl.Message{Performative: "agree", Sender: "van", Receivers: []string{"shop"}})
	for _, c := range o.Record() {
		fmt.Printf("%s owes %s: %s %q, since message %d\n", c.Debtor, c.Creditor, c.Action, c.Content, c.Added)
	}
	// Output:
	// bike owes shop: reply "parcel 1", since message 1
	// van owes shop: perform "parcel 1", since message 2
}

// A request is also an inform, so it inherits that policy.
func ExamplePolicies_Apply() {
	p := casa.CASA()
	operators := p.Apply(1, acl.Message{Performative: "request", Sender: "Alice", Receivers: []string{"Bob"}})
	for _, op := range operators {
		fmt.Println(op.Policy, op.Debtor, op.Creditor, op.Action)
	}
	fmt.Println(len(p.Commit(nil, operators)), "commitments")
	// Output:
	// P-request Bob Alice reply
	// P-inform Bob Alice ack
	// 2 commitments
}

// Without acknowledgements, the paper's meeting takes four messages.
func ExampleDomain_Explore() {
	d, err := casa.NewDomain(
		casa.CASA().Without("P-inform", "P-ack"),
		[]casa.Agent{{Name: "Alice"}, {Name: "Bob", Kind: casa.Reactive, Repertoire: []string{"agree", "propose-discharge"}}},
		casa.Opening{Performative: "request", Sender: "Alice", Receiver: "Bob", Content: "attend"},
	)
	if err != nil {
		panic(err)
	}
	e, err := d.Explore(context.Background(), explore.Options{})
	if err != nil {
		panic(err)
	}
	for _, m := range e.Settled {
		fmt.Println(m.Sender, m.Performative)
	}
	fmt.Println("can get stuck:", e.Stuck != nil)
	// Output:
	// Alice request
	// Bob agree
	// Bob propose-discharge
	// Alice confirm
	// can get stuck: false
}

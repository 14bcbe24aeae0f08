package live_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/casa/live"
)

// A courier agrees to a request, does the work, and says so. The shop waits until nothing is open.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx := context.Background()
	area, err := live.NewArea(casa.FIPA())
	check(err)
	defer area.Close()

	_, err = area.Start(ctx, live.Config{Name: "courier", Actions: map[string]live.Action{
		"reply": {},
		"perform": {Do: func(_ context.Context, c casa.Commitment) (live.Answer, error) {
			return live.Answer{Content: "delivered " + c.Content}, nil
		}},
	}})
	check(err)
	shop, err := area.Start(ctx, live.Config{Name: "shop", Witness: func(m acl.Message, _, _ []casa.Commitment) {
		if m.Sender == "courier" {
			fmt.Println(m.Performative, m.Content)
		}
	}})
	check(err)

	check(shop.Send(acl.Message{Performative: "request", Receivers: []string{"courier"}, Content: "parcel 1"}))
	check(shop.Settle(ctx))
	fmt.Println(len(area.Record()), "commitments are open")
	// Output:
	// agree parcel 1
	// inform delivered parcel 1
	// 0 commitments are open
}

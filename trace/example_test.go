package trace_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/sccheck/sccheck/trace"
)

const lostRelease = `{"sccheck": 1,
 "job": {"sccheck": 1, "roles": {"shop": 1, "customer": 1},
         "commitments": {"parcel": {"debtor": "shop", "creditor": "customer"}},
         "moves": {"quote":   {"by": "shop", "say": "propose adopt parcel within 1"},
                   "order":   {"by": "customer", "say": "accept adopt parcel"},
                   "cancel":  {"by": "customer", "say": "propose discharge parcel within 1"},
                   "confirm": {"by": "shop", "say": "accept discharge parcel"}},
         "network": {"order": "fifo", "lose": 1}},
 "property": "same_commitments",
 "steps": [{"step": "say",     "agent": "shop", "peer": "customer", "move": "quote"},
           {"step": "deliver", "agent": "customer", "peer": "shop", "move": "quote"},
           {"step": "say",     "agent": "customer", "peer": "shop", "move": "order"},
           {"step": "deliver", "agent": "shop", "peer": "customer", "move": "order"},
           {"step": "say",     "agent": "customer", "peer": "shop", "move": "cancel"},
           {"step": "deliver", "agent": "shop", "peer": "customer", "move": "cancel"},
           {"step": "say",     "agent": "shop", "peer": "customer", "move": "confirm"},
           {"step": "lose",    "agent": "customer", "peer": "shop", "move": "confirm"}]}`

func Example() {
	saved, err := trace.Read("run.json", strings.NewReader(lostRelease))
	if err != nil {
		log.Fatal(err)
	}
	run, err := saved.Replay()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Shows())
	fmt.Println(run.Cause())
	// Output:
	// true
	// shop accepted cancel (confirm, step 7), but the acceptance was lost in step 8.
	// customer holds parcel, shop does not.
}

func ExampleRun_Meanings() {
	saved, err := trace.Read("run.json", strings.NewReader(lostRelease))
	if err != nil {
		log.Fatal(err)
	}
	run, err := saved.Replay()
	if err != nil {
		log.Fatal(err)
	}
	for i, step := range run.Steps() {
		for _, meaning := range run.Meanings(i + 1) {
			fmt.Printf("%s: %s (%s)\n", step, meaning, meaning.Operation)
		}
	}
	// Output:
	// shop says quote to customer: offer (adopt parcel)
	// customer says order to shop: acceptance (adopt parcel)
	// customer says cancel to shop: release (discharge parcel)
	// shop says confirm to customer: acceptance (discharge parcel)
}

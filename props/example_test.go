package props_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

func ExampleCheck() {
	file, err := job.Parse("task.yaml", []byte(`
sccheck: 1
roles: {boss: 1, worker: 1}
commitments:
  task: {debtor: worker, creditor: boss}
moves:
  assign: {by: boss, say: propose adopt task within 0}
  take:   {by: worker, say: accept adopt task}
network: {order: fifo, delay: 1}
check: [same_commitments, consent]
`))
	if err != nil {
		log.Fatal(err)
	}
	j, err := file.Job("")
	if err != nil {
		log.Fatal(err)
	}
	result, err := props.Check(context.Background(), j, props.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range result.Outcomes {
		if o.Run == nil {
			fmt.Println(o.Property.Name, o.Verdict)
		} else {
			fmt.Println(o.Property.Name, o.Verdict, "in", o.Run.Len(), "steps")
		}
	}
	// Output:
	// same_commitments violated in 5 steps
	// consent holds
}

package job_test

import (
	"fmt"
	"log"

	"github.com/sccheck/sccheck/job"
)

func Example() {
	f, err := job.Parse("errand.yaml", []byte(`
sccheck: 1
roles: {boss: 1, worker: 2}
commitments:
  task: {debtor: worker, creditor: boss}
moves:
  ask:   {by: boss, say: propose adopt task within 2}
  agree: {by: worker, say: accept adopt task}
variants:
  slow: {network: {order: fifo, delay: 1}}
`))
	if err != nil {
		log.Fatal(err)
	}
	j, err := f.Job("slow", "network.delay=3")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(j.Network.Order, j.Network.Delay)
	for _, m := range j.Moves {
		fmt.Printf("%s to %s: %s\n", m.By.Name, m.To.Name, m.Say[0])
	}
	// Output:
	// fifo 3
	// boss to worker: propose adopt task within 2
	// worker to boss: accept adopt task
}

func ExampleErrors() {
	f, err := job.Parse("errand.yaml", []byte(`sccheck: 1
roles: {boss: 1, worker: 2}
commitments: {task: {debtor: worker, creditor: boss}}
moves: {agree: {by: worker, say: accept adopt tsak}}
`))
	if err == nil {
		_, err = f.Jobs()
	}
	fmt.Println(err)
	// Output:
	// errand.yaml:4:47: unknown commitment "tsak"; did you mean "task"?
	//     moves: {agree: {by: worker, say: accept adopt tsak}}
	//                                                   ^
}

package world_test

import (
	"fmt"
	"log"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// An acceptance that is made in time arrives too late.
func ExampleReplay() {
	file, err := job.Parse("task.yaml", []byte(`
sccheck: 1
roles: {boss: 1, worker: 1}
commitments:
  task: {debtor: worker, creditor: boss}
moves:
  assign: {by: boss, say: propose adopt task within 0}
  take:   {by: worker, say: accept adopt task}
network: {order: fifo, delay: 1}
`))
	if err != nil {
		log.Fatal(err)
	}
	j, err := file.Job("")
	if err != nil {
		log.Fatal(err)
	}
	end, err := world.Replay(j, []world.Step{
		{Kind: world.Say, Agent: "boss", Peer: "worker", Move: "assign"},
		{Kind: world.Deliver, Agent: "worker", Peer: "boss", Move: "assign"},
		{Kind: world.Say, Agent: "worker", Peer: "boss", Move: "take"},
		{Kind: world.Tick},
		{Kind: world.Deliver, Agent: "boss", Peer: "worker", Move: "take"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the worker holds", len(end.Record("worker", "boss").Image.Commitments))
	fmt.Println("the boss holds", len(end.Record("boss", "worker").Image.Commitments))
	fmt.Println("violated:", end.Shows(j.Property("same_commitments")))
	fmt.Printf("%#v\n", end)
	// Output:
	// the worker holds 1
	// the boss holds 0
	// violated: true
	// the state after 5 steps
	//   1  boss says assign to worker
	//   2  worker receives assign from boss
	//   3  worker says take to boss
	//   4  tick
	//   5  boss receives take from worker
}

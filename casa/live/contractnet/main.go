// Command contractnet plays one part in a contract net, in the domain "market" of an area. It is the example of
// docs/serve.md.
//
//	contractnet [-at ADDRESS] [-as NAME] bid PRICE
//	contractnet [-at ADDRESS] [-as NAME] call TASK BIDDER...
//
// A BIDDER given as NAME@AREA is started by that area's coordinator.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/casa/live"
)

const market = "market"

var (
	address = flag.String("at", os.Getenv("SCCHECK_ADDRESS"), "the `ADDRESS` of the area")
	name    = flag.String("as", os.Getenv("SCCHECK_AGENT"), "the `NAME` of the agent")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	var err error
	switch args := flag.Args(); {
	case *address == "" || *name == "":
		err = errors.New("give the area's address with -at, and the agent's name with -as")
	case len(args) == 2 && args[0] == "bid":
		err = bid(ctx, args[1])
	case len(args) > 2 && args[0] == "call":
		err = call(ctx, args[1], args[2:])
	default:
		err = errors.New("want bid PRICE, or call TASK BIDDER")
	}
	if err != nil {
		log.Fatal(err)
	}
}

// bid is a reactive agent. It answers every call with its price, and does what it is awarded, until its area stops.
func bid(ctx context.Context, price string) error {
	agent, err := enter(ctx, live.Config{Kind: casa.Reactive, Actions: map[string]live.Action{
		"reply": {Do: func(context.Context, casa.Commitment) (live.Answer, error) {
			return live.Answer{Performative: "propose", Content: price}, nil
		}},
		"perform": {Do: func(_ context.Context, c casa.Commitment) (live.Answer, error) {
			return live.Answer{Content: "delivered " + c.Content}, nil
		}},
	}})
	if err != nil {
		return err
	}
	agent.Wait()
	return nil
}

// call is a commitment-based agent. It awards a task to the cheapest bidder, and stays until nothing is open.
func call(ctx context.Context, task string, bidders []string) error {
	var agent *live.Agent
	conversation := strconv.FormatInt(time.Now().Unix(), 36)
	agent, err := enter(ctx, live.Config{Witness: func(m acl.Message, _, _ []casa.Commitment) {
		if m.ConversationID != conversation || m.Sender == *name {
			return
		}
		if m.Performative == "inform" {
			fmt.Printf("%s: %s\n", m.Sender, m.Content)
		} else {
			award(agent, task)
		}
	}})
	if err != nil {
		return err
	}
	defer agent.Close()
	for _, bidder := range bidders {
		if err := retry(ctx, func() error { return summon(ctx, agent, bidder) }); err != nil {
			return err
		}
	}
	cfp := acl.Message{Performative: "cfp", Receivers: []string{market}, Content: task, Protocol: "fipa-contract-net", ConversationID: conversation}
	if _, err := agent.Ask(ctx, cfp); err != nil {
		log.Print(err) // the others may still bid
	}
	return agent.Settle(ctx)
}

// award answers the bids, once the record shows that no bidder still owes one.
func award(agent *live.Agent, task string) {
	bids := agent.Record()
	if slices.ContainsFunc(bids, func(c casa.Commitment) bool { return c.Debtor != *name }) {
		return
	}
	price := func(bid casa.Commitment) float64 {
		p, _ := strconv.ParseFloat(bid.Content, 64)
		return p
	}
	slices.SortFunc(bids, func(a, b casa.Commitment) int { return cmp.Compare(price(a), price(b)) })
	performative := "accept-proposal"
	for _, bid := range bids {
		fmt.Printf("%s bids %s: %s\n", bid.Creditor, bid.Content, performative)
		answer := acl.Message{Performative: performative, Receivers: []string{bid.Creditor}, Content: task, ConversationID: bid.Conversation, InReplyTo: bid.ID}
		if err := agent.Send(answer); err != nil {
			log.Print(err)
		}
		performative = "reject-proposal"
	}
}

// summon has a bidder started, if it is in another area, and fails unless it is in the market.
func summon(ctx context.Context, agent *live.Agent, bidder string) error {
	bidder, area, remote := strings.Cut(bidder, "@")
	if remote {
		if _, err := agent.Ask(ctx, acl.Message{Performative: "request", Receivers: []string{"lac@" + area}, Content: "start " + bidder}); err != nil {
			return err
		}
	}
	members, err := agent.Members(ctx, market)
	if err == nil && !slices.Contains(members, bidder) {
		err = fmt.Errorf("%s has not joined %s", bidder, market)
	}
	return err
}

// enter connects an agent, and has it join the market.
func enter(ctx context.Context, config live.Config) (agent *live.Agent, err error) {
	config.Name, config.Secret = *name, os.Getenv("SCCHECK_SECRET")
	err = retry(ctx, func() (err error) {
		agent, err = live.Dial(ctx, *address, config)
		return err
	})
	if err != nil {
		return nil, err
	}
	return agent, retry(ctx, func() error { return agent.Join(ctx, market) })
}

// retry lets the areas and the agents be started in any order.
func retry(ctx context.Context, try func() error) error {
	for {
		err := try()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

package audit

import (
	"context"
	"strings"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/job"
)

// norms is a policy set, with its text. Tests pass broken ones, to show that each check can fail.
type norms struct {
	*casa.Policies
	source string
}

// latticeClaims lists the claims of the second paper.
func latticeClaims() []Claim { return norms{casa.CASA(), casa.Source("casa")}.claims() }

func (n norms) withoutAcks() *casa.Policies { return n.Without("P-inform", "P-ack") }

// unaided is a check on the policies without our edge, by which a confirmed task need not be reported.
func (n norms) unaided(check func(norms) Check) Check {
	return func(ctx context.Context) (Evidence, error) {
		source := strings.Replace(n.source, "perform: [propose-discharge]", "perform: []", 1)
		p, err := casa.Parse("casa", []byte(source))
		if err != nil {
			return Evidence{}, err
		}
		return check(norms{p, source})(ctx)
	}
}

func (n norms) claims() []Claim {
	const (
		shortest = "Bob agrees to the request, and no conversation that then ends with nothing owed is shorter."
		meeting  = "Every conversation that two commitment-based agents can make of one request with agree, propose-discharge, confirm and ack."
		ourEdge  = " We add the edge perform < propose-discharge among the actions, so that a confirm also ends Bob's commitment to report. The prose on m6 suggests it, but Figure 5's operators do not; without it that commitment stays open. Figure 3, which our copy lacks, may settle this."
	)
	five := func(n norms) Check { return takesMessages(n.Policies, true, 5) }
	three := func(n norms) Check { return takesMessages(n.withoutAcks(), true, 3) }
	claims := []Claim{{
		Name: "ancestors-suffice", Section: "2",
		Text:    "To handle a performative, an observer needs to know only its ancestors in the lattice.",
		Reading: "A new performative with no policy of its own gives exactly the operators of its parents.",
		Bounds:  "A new performative under each performative of the lattice, and under each pair of them.",
		Check:   n.ancestorsSuffice,
	}, {
		Name: "observer-sees-all", Section: "4.1",
		Text:    "An observer's record includes that of every agent it observes.",
		Reading: "The observer hears each message as it arrives. One that heard it sooner would drop a commitment before the addressee did.",
		Bounds:  "Every run of two conversations, in which Alice makes a request of Bob and one of Carol, with agents of both kinds.",
		Check:   n.observerSeesAll,
	}, {
		Name: "nothing-owed", Section: "4.1",
		Text:    "Commitment-based and reactive agents both end their conversations with nothing owed.",
		Reading: "They can always get to where nobody has more to say, and there the observer's record is empty. They may counter each other's offers for as long as they like first.",
		Bounds:  "Every run from one request, for each pair of kinds, with and without acknowledgements and a creditor who sees the performance; and from two requests for the same task.",
		Check:   n.nothingOwed,
	}, {
		Name: "match-conversations", Section: "4.2", Expect: job.Violated, Fault: Acknowledged,
		Text:    "A delete operator removes only commitments of its own conversation.",
		Reading: "The match function is taken as printed: it compares the debtor, the creditor and the type of the action. Section 5 notes that commitments need more context than that.",
		Bounds:  "Every run of up to 5 messages in which Alice makes two requests of Bob.",
		Check:   n.keepsConversationsApart(n.deletedAsPrinted),
		Repair: &Repair{
			Text:  "Attach its message to each commitment and match on that too, as section 5 says that the software does.",
			Check: n.keepsConversationsApart(n.deletedInContext),
		},
	}, {
		Name: "policy-order", Section: "5",
		Text:    "The policies of a message can be applied in any order, with the same end result.",
		Reading: "Operators are applied one after another, with add and match as section 4.2 prints them. The sender is not the receiver.",
		Bounds:  "Every order of the policies of every performative, on every set of commitments between two agents.",
		Check:   n.orderIsFree,
	}, {
		Name: "figure-5", Section: "5",
		Text:    "The policies give the operators and commitments of Figure 5, row by row.",
		Reading: "P-propose is P-request, and P-confirm is P-done. Alice sends m3, as in the table; the prose says Bob. Attending the meeting is the action perform.",
		Bounds:  "The seven messages of the figure.",
		Check:   followsFigure(n.Policies, figure5, false),
	}, {
		Name: "seven-messages", Section: "5",
		Text:    "An agreed request takes seven messages.",
		Reading: shortest, Bounds: meeting,
		Check: takesMessages(n.Policies, false, 7),
	}, {
		Name: "five-messages", Section: "5.1",
		Text:    "If the creditor can see the performance, five messages are enough.",
		Reading: shortest + ourEdge, Bounds: meeting,
		Check: five(n), Unaided: n.unaided(five),
	}, {
		Name: "four-messages", Section: "5.1",
		Text:    "Without P-inform and P-ack, four messages are enough.",
		Reading: shortest, Bounds: meeting,
		Check: takesMessages(n.withoutAcks(), false, 4),
	}, {
		Name: "three-messages", Section: "5.1",
		Text:    "With both of these changes, three messages are enough.",
		Reading: shortest + " They are request, agree and confirm; Figure 6 shows another three, which need no addition." + ourEdge, Bounds: meeting,
		Check: three(n), Unaided: n.unaided(three),
	}, {
		Name: "figure-6", Section: "5.1",
		Text:    "Without acknowledgements, the policies give the operators and commitments of Figure 6, row by row.",
		Reading: "A done is both a reply and a propose-discharge. The figure leaves out deletes that match nothing.",
		Bounds:  "The three messages of the figure.",
		Check:   followsFigure(n.withoutAcks(), figure6, true),
	}}
	for i := range claims {
		claims[i].Paper = Lattice
		if claims[i].Repair == nil {
			claims[i].Expect = job.Holds
		}
	}
	return claims
}

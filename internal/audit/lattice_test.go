package audit

import (
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/job"
)

// Each claim that holds must fail once the policies are broken in a way that bears on it. Policies alone cannot
// hide a commitment from the observer, so package casa tests that check.
func TestLatticeClaimsCanFail(t *testing.T) {
	for _, test := range []struct{ claim, old, new string }{
		{"ancestors-suffice", "performative: request\n", "performative: request\n    inherited: false\n"},
		{"nothing-owed", "{delete: perform, debtor: receiver", "{delete: ack, debtor: receiver"},
		{"policy-order", "{add: ack, debtor: receiver}", "{add: ack, debtor: sender}"},
		{"figure-5", "confirm: [inform]", "confirm: [affirmative-reply]"},
		{"figure-6", "done: [reply, propose-discharge]", "done: [reply]"},
		{"seven-messages", "confirm: [inform]", "confirm: []"},
		{"five-messages", "perform: [propose-discharge]", "perform: []"},
		{"four-messages", "{delete: perform, debtor: receiver", "{delete: ack, debtor: receiver"},
		{"three-messages", "perform: [propose-discharge]", "perform: []"},
	} {
		t.Run(test.claim, func(t *testing.T) {
			source := strings.Replace(casa.Source("casa"), test.old, test.new, 1)
			p, err := casa.Parse("broken", []byte(source))
			if err != nil {
				t.Fatal(err)
			}
			claims := slices.DeleteFunc(norms{p, source}.claims(), func(c Claim) bool { return c.Name != test.claim })
			findings, err := Run(t.Context(), claims)
			if err != nil {
				t.Fatal(err)
			}
			if f := findings[0]; f.Verdict != job.Violated || f.Counterexample.Chart.Caption == "" {
				t.Errorf("the verdict is %v, with %+v", f.Verdict, f.Counterexample)
			}
		})
	}
}

func TestTheChartOfMatchShowsTheFault(t *testing.T) {
	findings := wholeAudit(t)
	rows := findings[slices.IndexFunc(findings, func(f Finding) bool { return f.Name == "match-conversations" })].Counterexample.Chart.Rows
	if notes := strings.Join(rows[len(rows)-1].Notes, "; "); !strings.Contains(notes, "(m1))") || !strings.Contains(notes, "(m2))") {
		t.Errorf("the last message does not end commitments of both requests: %s", notes)
	}
}

package job

import "fmt"

// String gives the token as a job writes it, such as `counter adopt task with adopt smaller within 1..2`.
func (t Token) String() string {
	switch {
	case t.OneSided != nil:
		return t.OneSided.Verb.String() + " " + t.OneSided.Commitment.Name + t.OneSided.Keys.String()
	case t.Reply == nil && t.Proposal == nil:
		return ""
	case t.Reply == nil:
		return "propose " + t.Proposal.text()
	case t.Proposal != nil:
		return fmt.Sprintf("counter %s with %s", t.Reply.Operation, t.Proposal.text())
	case t.Reply.Accepts:
		return "accept " + t.Reply.Operation.String()
	}
	return "reject " + t.Reply.Operation.String()
}

func (p *Proposal) text() string {
	switch {
	case p.Until == Unlimited:
		return p.Operation.String()
	case p.From == 0:
		return fmt.Sprintf("%s within %d", p.Operation, p.Until)
	}
	return fmt.Sprintf("%s within %d..%d", p.Operation, p.From, p.Until)
}

// String gives the operation as a job writes it, such as `adopt task`.
func (o Operation) String() string {
	return o.Kind.String() + " " + o.Commitment.Name + o.Keys.String()
}

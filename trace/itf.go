package trace

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// In ITF every state has every variable, and each variable keeps one type. So no field is left out unless the job has
// no use for it, and an empty list is never null.
type (
	itfHeader struct {
		Format      string            `json:"format"`
		Source      string            `json:"source"`
		Description string            `json:"description"`
		VarTypes    map[string]string `json:"varTypes"`
	}
	itfState struct {
		Meta struct {
			Index int `json:"index"`
		} `json:"#meta"`
		Step    itfStep     `json:"step"`
		Tick    bigint      `json:"tick"`
		Records []itfRecord `json:"records"`
		Network []itfPacket `json:"network"`

		Agents map[model.AgentID]itfAgent `json:"agents,omitzero"`
	}
	itfStep struct {
		Kind  string        `json:"kind"`
		Agent model.AgentID `json:"agent"`
		Peer  model.AgentID `json:"peer"`
		Move  string        `json:"move"`

		Handler *string `json:"handler,omitzero"`
		With    itfMap  `json:"with,omitzero"`
	}
	itfRecord struct {
		Holder    model.AgentID `json:"holder"`
		Peer      model.AgentID `json:"peer"`
		Copies    []itfCopy     `json:"copies"`
		Proposals []itfProposal `json:"proposals"`
		Held      []bigint      `json:"held"`
	}
	itfCopy struct {
		Commitment model.Action `json:"commitment"`
		Status     string       `json:"status"`
		Adopted    []bigint     `json:"adopted"`
		Discharged []bigint     `json:"discharged"`
	}
	itfProposal struct {
		Move      string `json:"move"`
		Said      bigint `json:"said"`
		Operation string `json:"operation"`
		From      bigint `json:"from"`
		Until     bigint `json:"until"`
		Status    string `json:"status"`
	}
	itfPacket struct {
		Kind string        `json:"kind"`
		From model.AgentID `json:"from"`
		To   model.AgentID `json:"to"`
		Move string        `json:"move"`
		Sent bigint        `json:"sent"`
		With itfMap        `json:"with,omitzero"`
	}
)

type bigint int

func (n bigint) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `{"#bigint":"%d"}`, n), nil }

// itfTypes declares the variables in Apalache's notation.
func itfTypes(start *world.State) map[string]string {
	types := map[string]string{
		"tick": "Int",
		"records": "Seq({ holder: Str, peer: Str, " +
			"copies: Seq({ commitment: Str, status: Str, adopted: Seq(Int), discharged: Seq(Int) }), " +
			"proposals: Seq({ move: Str, said: Int, operation: Str, from: Int, until: Int, status: Str }), held: Seq(Int) })",
	}
	var handler, with string
	if hasData(start.Job()) {
		handler, with, types["agents"] = ", handler: Str", ", with: Str -> Str", agentsType(start)
	}
	types["step"] = "{ kind: Str, agent: Str, peer: Str, move: Str" + handler + with + " }"
	types["network"] = "Seq({ kind: Str, from: Str, to: Str, move: Str, sent: Int" + with + " })"
	return types
}

// writeITF writes a state to a line, and never holds more than one: each repeats all that came before.
func writeITF(w io.Writer, account explain.Account) error {
	var used []int // the pairs that speak in the run; a job can have very many that do not
	for i, pair := range account.End.Pairs() {
		if len(pair.Records[0].History)+len(pair.Records[1].History) > 0 || hasInitialCopy(account.End, pair) {
			used = append(used, i)
		}
	}
	header, err := json.Marshal(itfHeader{"ITF", "sccheck", account.Title + "\n" + account.Cause, itfTypes(account.End)})
	if err != nil {
		return err
	}
	b := bufio.NewWriter(w)
	names, data := `"step","tick","records","network"`, hasData(account.End.Job())
	if data {
		names += `,"agents"`
	}
	before := fmt.Sprintf(`{"#meta":%s,"vars":[%s],"states":[`, header, names)
	for _, s := range account.End.History() {
		state, err := json.Marshal(stateITF(s, used, data))
		if err == nil {
			_, err = fmt.Fprintf(b, "%s\n%s", before, state)
		}
		if err != nil {
			return err
		}
		before = ","
	}
	b.WriteString("\n]}\n")
	return b.Flush()
}

func hasInitialCopy(s *world.State, pair *world.Pair) bool {
	return slices.ContainsFunc(s.Job().Commitments, func(c *job.Commitment) bool {
		a, b := s.Role(pair.Records[0].Self), s.Role(pair.Records[1].Self)
		return c.Initially && (c.Debtor == a && c.Creditor == b || c.Debtor == b && c.Creditor == a)
	})
}

func stateITF(s *world.State, used []int, data bool) itfState {
	state, step := itfState{Step: itfStep{Kind: "init"}, Tick: bigint(s.Tick())}, s.Event().Step
	state.Meta.Index = s.Len()
	if s.Len() > 0 {
		state.Step = itfStep{Kind: step.Kind.String(), Agent: step.Agent, Peer: step.Peer, Move: step.Move}
	}
	if data {
		state.Step.Handler, state.Step.With, state.Agents = &step.Handler, fieldsITF(parameters(s.Job(), step), step.With), agentsITF(s)
	}
	var records []pfp.Record
	var packets []world.Packet
	pairs := s.Pairs()
	for _, i := range used {
		records, packets = append(records, pairs[i].Records[:]...), append(packets, pairs[i].InFlight...)
	}
	slices.SortFunc(packets, func(a, b world.Packet) int { return a.Sent.Compare(b.Sent) })
	state.Records = list(records, func(r pfp.Record) itfRecord { return recordITF(r, s.Clock(s.Role(r.Self))) })
	state.Network = list(packets, func(p world.Packet) itfPacket {
		act := p.Utterance.SpeechAct
		packet := itfPacket{Kind: p.Kind.String(), From: p.From, To: p.To, Move: act.Label, Sent: bigint(p.Sent.Step)}
		if data {
			packet.With = fieldsITF(s.Job().Message(act.Label).With, act.Fields)
		}
		return packet
	})
	return state
}

func recordITF(r pfp.Record, now model.Tick) itfRecord {
	return itfRecord{
		Holder: r.Self, Peer: r.Peer,
		Copies: list(r.Image.Commitments, func(sc model.SocialCommitmentState) itfCopy {
			return itfCopy{sc.Commitment.Action, sc.State.Status.String(), stepsOf(sc.State.Adopt), stepsOf(sc.State.Discharge)}
		}),
		Proposals: list(r.Proposals, func(p pfp.Proposal) itfProposal {
			return itfProposal{
				Move: p.Utterance.SpeechAct.Label, Said: said(p.Utterance), Operation: p.Proposing.String(),
				From: bigint(p.Reply.From.Tick), Until: bigint(p.Reply.Until.Tick), Status: explain.Standing(p, now),
			}
		}),
		Held: list(r.Held, func(h pfp.Handling) bigint { return said(h.Utterance) }),
	}
}

func said(u *model.Utterance) bigint { return bigint(u.Time.Step) }

func stepsOf(a model.Agreement) []bigint {
	utterances := slices.DeleteFunc([]*model.Utterance{a.Proposal, a.Acceptance}, func(u *model.Utterance) bool { return u == nil })
	return list(utterances, said)
}

// list converts each item. Its result is never nil.
func list[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

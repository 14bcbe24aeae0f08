package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// savedStep is a step as it is written.
type savedStep struct {
	Step    string          `json:"step"`
	Agent   model.AgentID   `json:"agent,omitempty"`
	Peer    model.AgentID   `json:"peer,omitempty"`
	Move    string          `json:"move,omitempty"`
	Message int             `json:"message,omitempty"`
	Part    int             `json:"part,omitempty"`
	Token   int             `json:"token,omitempty"`
	Handler string          `json:"handler,omitempty"`
	With    json.RawMessage `json:"with,omitempty"`
	Choices []savedChoice   `json:"choices,omitempty"`
}

type savedChoice struct {
	Agent     model.AgentID `json:"agent"`
	Utterance int           `json:"utterance,omitempty"`
	Token     int           `json:"token,omitempty"`
	Proposal  int           `json:"proposal"`
	Part      int           `json:"part,omitempty"`
	Copy      int           `json:"copy,omitempty"`
}

func saveStep(j *job.Job, s world.Step) savedStep {
	return savedStep{
		Step: s.Kind.String(), Agent: s.Agent, Peer: s.Peer, Move: s.Move, Message: s.Message, Part: s.Part, Token: s.Token,
		Handler: s.Handler, With: saveParameters(parameters(j, s), s.With),
		Choices: list(s.Choices, func(c world.Choice) savedChoice {
			return savedChoice{c.Agent, c.Utterance, c.Token, c.Proposal, c.Part, c.Copy}
		}),
	}
}

// saveParameters writes an object in the order declared. Names and values are identifiers or numbers, so need no escapes.
func saveParameters(fields []job.Field, values []int) json.RawMessage {
	if len(fields) == 0 {
		return nil
	}
	members := make([][]byte, len(fields))
	for i, f := range fields {
		value := f.Domain.Format(values[i])
		if f.Domain.Kind == expr.Symbols || f.Domain.Kind == expr.Agents {
			value = `"` + value + `"`
		}
		members[i] = fmt.Appendf(nil, `"%s":%s`, f.Name, value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
}

// moveOf is the move or handler that a step makes. It is nil if it makes none, or none that the job has.
func moveOf(j *job.Job, s world.Step) *job.Move {
	if slices.Contains([]world.Kind{world.Say, world.Do, world.Act}, s.Kind) {
		return j.Move(s.Move)
	}
	return j.Move(s.Handler)
}

func parameters(j *job.Job, s world.Step) []job.Field {
	if m := moveOf(j, s); m != nil {
		return m.With
	}
	return nil
}

// shape is the keys that a kind of step has, beside "step".
type shape struct{ required, optional []string }

var (
	between = []string{"agent", "peer", "move"}
	arrival = shape{between, []string{"message", "part", "handler", "with", "choices"}}
	clarify = shape{between, []string{"message", "part", "token"}}

	shapes = map[world.Kind]shape{
		world.Say:       {between, []string{"with", "choices"}},
		world.Do:        {between, []string{"with", "choices"}},
		world.Deliver:   arrival,
		world.Duplicate: arrival,
		world.Lose:      {between, []string{"message", "part"}},
		world.Ask:       clarify,
		world.Tell:      clarify,
		world.Tick:      {},
		world.Act:       {[]string{"agent", "move"}, []string{"peer", "with", "choices"}},
		world.Crash:     {[]string{"agent"}, nil},
		world.Restart:   {[]string{"agent"}, []string{"handler", "with", "choices"}},
	}
	anyShape = shape{nil, slices.Concat(between, arrival.optional, []string{"token"})}
)

func (d *decoder) step(j *job.Job, n *yamldoc.Node, what string) world.Step {
	kinds := make([]string, len(shapes))
	for kind := range shapes {
		kinds[kind] = kind.String()
	}
	k, known := d.Choice(n.Get("step"), "kind of step", kinds...)
	step := world.Step{Kind: world.Kind(k)}
	keys := shapes[step.Kind]
	if !known {
		keys = anyShape
	}
	fields := d.fields(n, what, append([]string{"step"}, keys.required...), keys.optional...)
	step.Agent, step.Peer = d.agent(fields, "agent"), d.agent(fields, "peer")
	step.Move, _ = d.Text(fields["move"], "move")
	step.Handler, _ = d.Text(fields["handler"], "handler")
	step.Message, step.Part, step.Token = d.number(fields, "message", 1), d.number(fields, "part", 0), d.number(fields, "token", 0)
	if step.Token > 0 {
		d.Require(n, fields, what+", which has a token,", "message")
	}
	if step.Part > 0 {
		d.Require(n, fields, what+", which has a part,", "message")
	}
	if with := fields["with"]; with != nil {
		if slices.Contains(keys.optional, "handler") && known {
			d.Require(n, fields, what+", which has parameters,", "handler")
		}
		if m := moveOf(j, step); m != nil { // a replay names a move that is missing
			step.With = d.parameters(m, with)
		}
	}
	for _, n := range d.List(fields["choices"], "choices") {
		step.Choices = append(step.Choices, d.choice(n, "a choice of "+what))
	}
	return step
}

func (d *decoder) parameters(m *job.Move, n *yamldoc.Node) (values []int) {
	fields := d.fields(n, "the parameters of "+m.Name, expr.FieldNames(m.With))
	for _, f := range m.With {
		text, written := d.Text(fields[f.Name], f.Name)
		value, fits := f.Domain.Parse(text)
		if written && !fits {
			d.Errorf(fields[f.Name], "%s must be one of %s, not %s", f.Name, f.Domain, yamldoc.Quote(text))
		}
		values = append(values, value)
	}
	return values
}

func (d *decoder) choice(n *yamldoc.Node, what string) world.Choice {
	fields := d.fields(n, what, []string{"agent", "proposal"}, "utterance", "token", "part", "copy")
	c := world.Choice{Agent: d.agent(fields, "agent"), Utterance: d.number(fields, "utterance", 0), Token: d.number(fields, "token", 0)}
	c.Proposal, c.Part, c.Copy = d.number(fields, "proposal", 1), d.number(fields, "part", 0), d.number(fields, "copy", 0)
	return c
}

func (d *decoder) agent(fields map[string]*yamldoc.Node, key string) model.AgentID {
	name, _ := d.Text(fields[key], key)
	return model.AgentID(name)
}

func (d *decoder) number(fields map[string]*yamldoc.Node, key string, least int) int {
	n, _ := d.Int(fields[key], key, least, math.MaxInt32)
	return n
}

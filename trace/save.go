package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// version is the latest version of the format of saved runs.
const version = 1

type savedStep struct {
	Step    string        `json:"step"`
	Agent   model.AgentID `json:"agent,omitempty"`
	Peer    model.AgentID `json:"peer,omitempty"`
	Move    string        `json:"move,omitempty"`
	Message int           `json:"message,omitempty"`
	Token   int           `json:"token,omitempty"`
	Choices []savedChoice `json:"choices,omitempty"`
}

type savedChoice struct {
	Agent    model.AgentID `json:"agent"`
	Token    int           `json:"token,omitempty"`
	Proposal int           `json:"proposal"`
	Copy     int           `json:"copy,omitempty"`
}

// Save writes the run with its job, as JSON that [Read] reads. The bytes depend on nothing but the job, the property
// and the steps, and each step has a line, so the file suits version control.
func (r *Run) Save(w io.Writer) error {
	document, err := r.End.Job().MarshalJSON()
	if err != nil {
		return err
	}
	b := bytes.NewBuffer(fmt.Appendf(nil, "{\n  \"sccheck\": %d,\n  \"job\": ", version))
	if err := json.Indent(b, document, "  ", "  "); err != nil {
		return err
	}
	fmt.Fprintf(b, ",\n  \"property\": \"%s\",\n  \"steps\": [", r.Property.Name) // a name needs no escapes
	separator := ""
	for _, step := range r.Steps() {
		line, err := json.Marshal(save(step))
		if err != nil {
			return err
		}
		fmt.Fprintf(b, "%s\n    %s", separator, line)
		separator = ","
	}
	b.WriteString("\n  ]\n}\n")
	_, err = b.WriteTo(w)
	return err
}

func save(s world.Step) savedStep {
	choices := list(s.Choices, func(c world.Choice) savedChoice { return savedChoice{c.Agent, c.Token, c.Proposal, c.Copy} })
	return savedStep{s.Kind.String(), s.Agent, s.Peer, s.Move, s.Message, s.Token, choices}
}

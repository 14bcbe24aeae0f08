package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// The limits on a saved run, beside that on the size of its text. Replay keeps every state, and judges each reply
// against all earlier ones of its pair.
const (
	maxActs    = 2_000 // steps other than ticks
	maxReplies = 400   // steps between the same two agents that concern a move with a reply
)

// Load reads the saved run at a path. See [Read].
func Load(path string) (*Saved, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(path, f)
}

// Read reads a saved run; the filename is for messages. It fails for text that is cut off, malformed, too long or from
// a later version, with a [job.Error] that has the place. Whether the steps are possible is for [Saved.Replay] to say.
func Read(filename string, r io.Reader) (*Saved, error) {
	text, err := yamldoc.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	var outline struct{ Job json.RawMessage }
	if len(text) <= yamldoc.MaxBytes { // a longer one is refused next
		if err := syntaxError(filename, text, json.Unmarshal(text, &outline)); err != nil {
			return nil, err
		}
	}
	// JSON is YAML, and the reader of jobs knows where each value stands.
	var d decoder
	root := d.Parse(filename, text)
	if root == nil || !d.header(root) {
		return nil, d.Err()
	}
	fields := d.fields(root, "a saved run", []string{"sccheck", "job", "property", "steps"})
	saved := &Saved{}
	saved.Property, _ = d.Text(fields["property"], "property")
	for i, n := range d.List(fields["steps"], "steps") {
		saved.Steps = append(saved.Steps, d.step(n, fmt.Sprint("step ", i+1)))
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	if saved.Job, err = readJob(filename, text, outline.Job); err != nil {
		return nil, err
	}
	d.checkLength(saved, fields["steps"])
	if role := saved.Job.AnyRole(); role != nil {
		d.Errorf(fields["job"].Get("roles").Get(role.Name), "the job of a saved run needs a number of agents here")
	} else if _, err := property(saved.Job, saved.Property); err != nil {
		d.Errorf(fields["property"], "%v", err)
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	return saved, nil
}

// syntaxError places an error of package json, if it is one of syntax.
func syntaxError(filename string, text []byte, err error) error {
	var syntax *json.SyntaxError
	if !errors.As(err, &syntax) {
		return nil
	}
	before, message := text[:max(syntax.Offset-1, 0)], "a saved run is JSON, and this is not: "+syntax.Error()
	switch json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)) {
	case io.EOF:
		before, message = nil, "the saved run is empty"
	case io.ErrUnexpectedEOF:
		before, message = text, "the saved run is cut off: the file ends in the middle of it"
	}
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &job.Error{
		File: filename, Line: bytes.Count(before, []byte("\n")) + 1, Column: utf8.RuneCount(line) + 1, Message: message,
	}
}

// readJob reads a part of the text. It blanks what comes before, so that errors have their places in the whole.
func readJob(filename string, text, part []byte) (*job.Job, error) {
	blanks := bytes.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return ' '
	}, text[:bytes.Index(text, part)])
	f, err := job.Parse(filename, append(blanks, part...))
	if err != nil {
		return nil, err
	}
	return f.Job("")
}

type decoder struct{ yamldoc.Checker }

// header checks the version before all else, since a later one may have other keys.
func (d *decoder) header(root *yamldoc.Node) bool {
	n := root.Get("sccheck")
	if n == nil {
		d.Errorf(root, `this is not a saved run: it lacks the key "sccheck"`)
		return false
	}
	found, ok := d.Int(n, "the version", 1, math.MaxInt)
	switch {
	case ok && found > version:
		d.Errorf(n, "the run was saved by a later sccheck, in version %d of the format; this one reads version %d", found, version)
	case root.Get("moves") != nil && root.Get("steps") == nil:
		d.Errorf(root, "this is a job, not a saved run")
	}
	return d.Err() == nil
}

func (d *decoder) checkLength(saved *Saved, steps *yamldoc.Node) {
	acts, replies := 0, map[[2]model.AgentID]int{}
	for i, step := range saved.Steps {
		if step.Kind == world.Tick {
			continue
		}
		pair := [2]model.AgentID{min(step.Agent, step.Peer), max(step.Agent, step.Peer)}
		if m := saved.Job.Move(step.Move); m != nil && slices.ContainsFunc(m.Say, func(t job.Token) bool { return t.Reply != nil }) {
			replies[pair]++
		}
		if acts++; acts > maxActs {
			d.Errorf(steps.Items[i], "the run has more than the limit of %d steps other than ticks", maxActs)
			return
		}
		if replies[pair] > maxReplies {
			d.Errorf(steps.Items[i], "the run has more than the limit of %d steps with a reply between two agents", maxReplies)
			return
		}
	}
}

func (d *decoder) fields(n *yamldoc.Node, what string, required []string, optional ...string) map[string]*yamldoc.Node {
	fields := d.Fields(n, what, append(optional, required...)...)
	d.Require(n, fields, what, required...)
	return fields
}

func (d *decoder) step(n *yamldoc.Node, what string) world.Step {
	kinds := make([]string, world.Tick+1)
	for k := range kinds {
		kinds[k] = world.Kind(k).String()
	}
	k, known := d.Choice(n.Get("step"), "kind of step", kinds...)
	kind, required, optional := world.Kind(k), []string{"step", "agent", "peer", "move"}, []string(nil)
	switch {
	case !known:
		required, optional = required[:1], []string{"agent", "peer", "move", "message", "token", "choices"}
	case kind == world.Tick:
		required = required[:1]
	case kind == world.Say:
		optional = []string{"choices"}
	case kind == world.Ask || kind == world.Tell:
		optional = []string{"message", "token"}
	case kind == world.Lose:
		optional = []string{"message"}
	case kind != world.Do:
		optional = []string{"message", "choices"}
	}
	fields := d.fields(n, what, required, optional...)
	step := world.Step{Kind: kind, Agent: d.agent(fields, "agent"), Peer: d.agent(fields, "peer")}
	step.Move, _ = d.Text(fields["move"], "move")
	step.Message, step.Token = d.number(fields, "message", 1), d.number(fields, "token", 0)
	if step.Token > 0 {
		d.Require(n, fields, what+", which has a token,", "message")
	}
	for _, n := range d.List(fields["choices"], "choices") {
		step.Choices = append(step.Choices, d.choice(n, "a choice of "+what))
	}
	return step
}

func (d *decoder) choice(n *yamldoc.Node, what string) world.Choice {
	fields := d.fields(n, what, []string{"agent", "proposal"}, "token", "copy")
	c := world.Choice{Agent: d.agent(fields, "agent"), Token: d.number(fields, "token", 0)}
	c.Proposal, c.Copy = d.number(fields, "proposal", 1), d.number(fields, "copy", 0)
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

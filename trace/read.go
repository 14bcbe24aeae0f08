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
	"github.com/sccheck/sccheck/world"
)

// maxBytes bounds a saved run, which then holds some ten million steps.
const maxBytes = 256 << 20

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
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxBytes {
		return nil, errorAt(filename, nil, fmt.Sprintf("the file is larger than the limit of %d MiB", maxBytes>>20))
	}
	var parts struct{ Job json.RawMessage }
	if err := syntaxError(filename, text, json.Unmarshal(text, &parts)); err != nil {
		return nil, err
	}
	// JSON is YAML, and the reader of jobs knows where each value stands. It is not made for long lists, so it gets
	// the steps one at a time.
	var d decoder
	before, steps, after := cutSteps(text)
	outline := slices.Concat(before, after)
	if string(bytes.Join(bytes.Fields(after), nil)) != "]}" {
		outline = slices.Concat(before, blank(steps), after)
	}
	root := d.Parse(filename, outline)
	if root == nil || !d.header(root) {
		return nil, d.Err()
	}
	fields := d.fields(root, "a saved run", []string{"sccheck", "job", "property", "steps"})
	saved := &Saved{}
	saved.Property, _ = d.Text(fields["property"], "property")
	d.List(fields["steps"], "steps")
	if err := d.Err(); err != nil {
		return nil, err
	}
	if saved.Job, err = readJob(filename, outline, parts.Job); err != nil {
		return nil, err
	}
	if role := saved.Job.AnyRole(); role != nil {
		d.Errorf(fields["job"].Get("roles").Get(role.Name), "the job of a saved run needs a number of agents here")
	} else if _, err := property(saved.Job, saved.Property); err != nil {
		d.Errorf(fields["property"], "%v", err)
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	if saved.Steps, err = readSteps(filename, text, len(before), saved.Job); err != nil {
		return nil, err
	}
	return saved, nil
}

// cutSteps splits valid JSON around what is within the brackets of its list of steps. If it has none, all is before.
func cutSteps(text []byte) (before, steps, after []byte) {
	members := json.NewDecoder(bytes.NewReader(text))
	for opening, _ := members.Token(); opening == json.Delim('{') && members.More(); {
		var value json.RawMessage
		key, _ := members.Token()
		if members.Decode(&value) == nil && key == "steps" && value[0] == '[' {
			end := int(members.InputOffset())
			return text[:end-len(value)+1], value[1 : len(value)-1], text[end-1:]
		}
	}
	return text, nil, nil
}

// readSteps reads the list that opens just before an offset of valid JSON.
func readSteps(filename string, text []byte, offset int, j *job.Job) (steps []world.Step, err error) {
	items := json.NewDecoder(bytes.NewReader(text[offset-1:]))
	if _, err := items.Token(); err != nil {
		return nil, err
	}
	var item, previous json.RawMessage
	for items.More() {
		if err := items.Decode(&item); err != nil {
			return nil, err
		}
		if bytes.Equal(item, previous) { // most of a long run is ticks
			steps = append(steps, steps[len(steps)-1])
			continue
		}
		var d decoder
		if n := d.Parse(filename, item); n != nil {
			steps = append(steps, d.step(j, n, fmt.Sprint("step ", len(steps)+1)))
		}
		if errs := d.Errors(); len(errs) > 0 {
			start := errorAt(filename, text[:offset-1+int(items.InputOffset())-len(item)], "")
			for _, e := range errs {
				if e.Line == 1 {
					e.Column += start.Column - 1
				}
				e.Line += start.Line - 1
			}
			return nil, errs
		}
		item, previous = previous, item
	}
	return steps, nil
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
	return errorAt(filename, before, message)
}

// errorAt places an error just after some text.
func errorAt(filename string, before []byte, message string) *job.Error {
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &job.Error{
		File: filename, Line: bytes.Count(before, []byte("\n")) + 1, Column: utf8.RuneCount(line) + 1, Message: message,
	}
}

// blank gives white space after which a text would go on at the same line and column.
func blank(text []byte) []byte {
	end := errorAt("", text, "")
	return append(bytes.Repeat([]byte("\n"), end.Line-1), bytes.Repeat([]byte(" "), end.Column-1)...)
}

// readJob reads a part of the text. It blanks what comes before, so that errors have their places in the whole.
func readJob(filename string, text, part []byte) (*job.Job, error) {
	f, err := job.Parse(filename, append(blank(text[:bytes.Index(text, part)]), part...))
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

func (d *decoder) fields(n *yamldoc.Node, what string, required []string, optional ...string) map[string]*yamldoc.Node {
	fields := d.Fields(n, what, slices.Concat(optional, required)...)
	d.Require(n, fields, what, required...)
	return fields
}

package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/sccheck/sccheck/internal/yamldoc"
)

// version is the latest version of the format of saved runs.
const version = 1

// Save writes the run with its job, as JSON that [Read] reads. The bytes depend on nothing but the job, the property
// and the steps, and each step has a line, so the file suits version control.
func (r *Run) Save(w io.Writer) error {
	document, err := r.End.Job().MarshalJSON()
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, document, "  ", "  "); err != nil {
		return err
	}
	if indented.Len() <= yamldoc.MaxBytes/2 { // a larger job stays on one line, or it could grow past what can be read
		document = indented.Bytes()
	}
	b := bytes.NewBuffer(fmt.Appendf(nil, "{\n  \"sccheck\": %d,\n  \"job\": %s", version, document))
	fmt.Fprintf(b, ",\n  \"property\": \"%s\",\n  \"steps\": [", r.Property.Name) // a name needs no escapes
	separator := ""
	for _, s := range r.End.History()[1:] {
		line, err := json.Marshal(saveStep(r.End.Job(), s.Event().Step))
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

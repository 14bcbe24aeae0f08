package conform

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/sccheck/sccheck/internal/logfile"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// savedFormat is the version of a saved failure.
const savedFormat = 1

// saved is a failure as a file. It has only what the others did, so it can be played to a mended agent.
type saved struct {
	Format int           `json:"sccheck_conform"`
	Agent  model.AgentID `json:"agent"`
	Cause  string        `json:"cause"`
	Steps  Script        `json:"steps"`
}

// Save gives the fault as a file for [Test.Load].
func (f *Fault) Save() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(saved{savedFormat, f.Agent, f.Sentence(), append(Script{}, f.Script...)}) // it has only strings and numbers
	return text.Bytes()
}

func readSaved(path string) (s saved, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return s, err
	}
	defer file.Close()
	if err := json.NewDecoder(io.LimitReader(logfile.Decode(file), 64<<20)).Decode(&s); err != nil || s.Format == 0 {
		return s, fmt.Errorf("%s is not a failure that conform has saved%s", path, because(err))
	}
	return s, nil
}

// IsSaved reports whether a path is that of a saved failure. It leaves a pipe alone, which can be read only once.
func IsSaved(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := readSaved(path)
	return err == nil
}

// Load reads the script of a saved failure. It refuses one that names what the job does not have, since a renaming
// mends nothing.
func (t Test) Load(path string) (Script, error) {
	s, err := readSaved(path)
	if err != nil {
		return nil, err
	}
	if s.Format != savedFormat {
		return nil, fmt.Errorf("%s has format %d, and this release reads format %d", path, s.Format, savedFormat)
	}
	if s.Agent != t.self {
		return nil, fmt.Errorf("%s is a failure of %q, but the agent plays %s", path, s.Agent, t.self)
	}
	for i, c := range s.Steps {
		if problem := t.lacking(c); problem != "" {
			return nil, fmt.Errorf("%s: step %d does not fit the job, which has %s", path, i+1, problem)
		}
	}
	return s.Steps, nil
}

func because(err error) string {
	if err == nil {
		return ""
	}
	return ": " + err.Error()
}

func (st *stage) lacking(c Cue) string {
	for _, agent := range []model.AgentID{c.Agent, c.Peer} {
		if agent != "" && st.start.Role(agent) == nil {
			return fmt.Sprintf("no agent %q", agent)
		}
	}
	for _, name := range []string{c.Move, c.Handler} {
		if name != "" && st.job.Move(name) == nil && st.job.Message(name) == nil {
			return fmt.Sprintf("no move or message %q", name)
		}
	}
	switch {
	case c.Nth < 0 || c.Pick < 0 || st.owns(c.opening()):
		return "no such step of the others"
	case c.is(world.Crash) && (c.Agent == "" || st.start.Role(c.Agent).Crash == nil):
		return fmt.Sprintf("no crashes of %q", c.Agent)
	}
	return ""
}

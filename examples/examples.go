// Package examples holds the jobs that are built into sccheck: the cases of Conversational Semantics with Social
// Commitments, and known protocols, each with a fault and its repair.
package examples

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed paper/*.yaml protocols/*.yaml stateful/*.yaml
var files embed.FS

// Names gives the names of the examples, such as "contract-net", in alphabetical order.
func Names() []string {
	var names []string
	for _, p := range paths() {
		names = append(names, name(p))
	}
	slices.Sort(names)
	return names
}

// Source gives the text of an example, and reports whether there is one with that name.
func Source(example string) ([]byte, bool) {
	for _, p := range paths() {
		if name(p) == example {
			text, err := files.ReadFile(p)
			return text, err == nil
		}
	}
	return nil, false
}

func paths() []string {
	found, _ := fs.Glob(files, "*/*.yaml") // it fails only for a malformed pattern
	return found
}

func name(file string) string { return strings.TrimSuffix(path.Base(file), ".yaml") }

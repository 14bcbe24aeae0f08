package jobdir

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

const versionKey = "sccheck"

// Other programs' files have one of these keys, as Ansible's have `roles`, but hardly two.
var jobKeys = []string{"roles", "moves", "commitments"}

// mayBeJob is false only for a file that plainly is none. A job with a mistake must be reported, never passed over.
func mayBeJob(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	text, err := yamldoc.ReadAll(file)
	if err != nil {
		return true
	}
	found := map[string]bool{}
	for _, p := range topLevel(text) {
		// A CI file may have a task called sccheck, but not with a mere word for its value.
		if _, near := nearmiss.Find(p.key, []string{versionKey}); p.scalar && (p.key == versionKey || near && p.numeric) {
			return true
		}
		if slices.Contains(jobKeys, p.key) {
			found[p.key] = true
		}
	}
	return len(found) >= 2
}

type pair struct {
	key             string
	scalar, numeric bool // its value is
}

// looseKey matches a key at the start of a line or within braces, and the first character of its value.
var looseKey = regexp.MustCompile(`(?m)(?:^|[{,])[^\w\n#]*(\w+)["']?[ \t]*:[ \t]*["']?(\d?)`)

// topLevel lists a document's keys. Of text that is not one sound document, it lists whatever looks like a key.
func topLevel(text []byte) []pair {
	var pairs []pair
	var c yamldoc.Checker
	if root := c.Parse("", text); root != nil && root.Kind == yamldoc.Map {
		for _, p := range root.Pairs {
			_, err := yamldoc.ParseInt(p.Value.Text)
			pairs = append(pairs, pair{p.Key.Text, p.Value.Kind == yamldoc.Scalar, err == nil})
		}
		return pairs
	}
	// Without its zero bytes, ASCII in UTF-16 can be read too.
	for _, match := range looseKey.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\x00", ""), -1) {
		pairs = append(pairs, pair{match[1], match[2] != "", match[2] != ""})
	}
	return pairs
}

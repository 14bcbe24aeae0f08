package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

const deal = `
sccheck: 1
roles: {alice: 1, bob: 1}
commitments:
  task: {debtor: bob, creditor: alice}
moves:
  request: {by: alice, say: propose adopt task within 1, times: 2}
  agree:   {by: bob, say: accept adopt task}
  refuse:  {by: bob, say: reject adopt task}
  finish:  {by: bob, do: fulfil task}
  release: {by: alice, say: propose discharge task within 1, urgency: optional}
  thank:   {by: bob, say: accept discharge task}
`

// play runs a script on a job: "deal" or an example, followed by settings, one to a line.
//
// Commas separate the steps. Each is a kind, then a move, and perhaps one of its two agents. Where several steps fit,
// it is the first, and each trailing ' moves on by one.
func play(t *testing.T, source, script string) *world.State {
	t.Helper()
	settings := strings.Split(source, "\n")
	text, isExample := examples.Source(settings[0])
	if !isExample {
		text = []byte(deal)
	}
	file, err := job.Parse(settings[0], text)
	if err != nil {
		t.Fatal(err)
	}
	j, err := file.Job("", settings[1:]...)
	if err != nil {
		t.Fatal(err)
	}
	s, err := world.Start(j)
	for line := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == ',' }) {
		if err != nil {
			break
		}
		words, skip := strings.Fields(strings.TrimRight(line, "'")), strings.Count(line, "'")
		steps := slices.DeleteFunc(s.Steps(), func(step world.Step) bool {
			has := []string{step.Kind.String(), step.Move, string(step.Agent), string(step.Peer)}
			return slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(has, word) })
		})
		if len(steps) <= skip {
			t.Fatalf("step %d (%s) is not possible", s.Len()+1, line)
		}
		s, err = s.Apply(steps[skip])
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

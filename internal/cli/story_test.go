package cli

import (
	"context"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/props"
)

func TestAVerdictStandsWhenItsRunCannotBeTold(t *testing.T) {
	j := known.Parse(t, "{sccheck: 1, roles: {a: 1, b: 1}, moves: {ping: {by: a, to: b}}, properties: {silent: {never: a.sent(ping)}}}")
	found, err := props.Check(t.Context(), j, props.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ended, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	o := found.Outcomes[0]
	result := resultOf(j, o, (&batchRun{batch: &batch{}}).story(ended, ended, o.Run))
	if result.Verdict != report.Violated || !strings.Contains(result.Detail, "was not explained, since the time ran out") {
		t.Errorf("got %+v", result)
	}
}

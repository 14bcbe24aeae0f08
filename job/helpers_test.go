package job_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sccheck/sccheck/job"
)

// Most tests add to these texts. The base ends inside `moves`.
const (
	head = `sccheck: 1
roles: {a: 1, b: 2, c: 1}
commitments:
  task: {debtor: b, creditor: a}
  fee: {debtor: a, creditor: b}
  tax: {debtor: a, creditor: c}
`
	base = head + `moves:
  ask: {by: a, say: propose adopt task within 2}
  agree: {by: b, say: accept adopt task}
  work: {by: b, do: fulfil task}
  ping: {by: a, to: c}
`
)

// numbered repeats a format with the numbers from 0 to n-1.
func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// readAll gives the job as written, and then its variants.
func readAll(text string, settings ...string) ([]*job.Job, error) {
	f, err := job.Parse("job.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return f.Jobs(settings...)
}

// valid gives the last job of a text, and checks that it survives JSON.
func valid(t testing.TB, text string, settings ...string) *job.Job {
	t.Helper()
	jobs, err := readAll(text, settings...)
	if err != nil {
		t.Fatalf("%.1000s\nis refused: %v", text, err)
	}
	j := jobs[len(jobs)-1]
	roundTrip(t, j)
	return j
}

// roundTrip checks that a job's JSON reads back as the same job, and meets the schema.
func roundTrip(t testing.TB, j *job.Job) {
	t.Helper()
	text, err := j.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	again, err := readAll(string(text))
	if err != nil {
		t.Fatalf("%.1000s\ndoes not read back: %v", text, err)
	}
	if !reflect.DeepEqual(again, []*job.Job{j}) {
		t.Errorf("%.1000s\nreads back as another job", text)
	}
	if !meetsSchema(decode(t, text)) {
		t.Errorf("%.1000s\ndoes not meet the schema", text)
	}
}

func faults(t *testing.T, text string, settings ...string) job.Errors {
	t.Helper()
	_, err := readAll(text, settings...)
	var list job.Errors
	if !errors.As(err, &list) {
		t.Fatalf("%.1000s\ngives %v, want positioned errors", text, err)
	}
	return list
}

// refusal is a text with one fault, whose place is marked by ‸, and a part of its message.
type refusal struct{ text, cause string }

func (c refusal) unmarked() string { return strings.Replace(c.text, "‸", "", 1) }

func (c refusal) matches(t *testing.T, list job.Errors) {
	t.Helper()
	before, _, _ := strings.Cut(c.text, "‸")
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]) + 1
	if e := list[0]; len(list) > 1 || e.Line != line || e.Column != column || !strings.Contains(e.Message, c.cause) {
		t.Errorf("want one error, at %d:%d, with %q; got\n%v", line, column, c.cause, list)
	}
}

func refused(t *testing.T, cases []refusal) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.cause, func(t *testing.T) { c.matches(t, faults(t, c.unmarked())) })
	}
}

// These give a whole job with one part of interest.
func move(fields string) string { return base + "  m: {" + fields + "}\n" }
func say(token string) string   { return base + "  m:\n    by: a\n    say: " + token + "\n" }
func guard(text string) string  { return base + "  m:\n    by: a\n    to: b\n    when: " + text + "\n" }
func always(text string) string { return base + "properties:\n  p:\n    always: " + text + "\n" }
func roles(list string) string {
	return "sccheck: 1\nroles: {" + list + "}\ncommitments: {}\nmoves: {}\n"
}

// same compares all that the jobs export.
func same(t *testing.T, got, want *job.Job) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(job.Job{})); diff != "" {
		t.Errorf("another job (-want +got):\n%s", diff)
	}
}

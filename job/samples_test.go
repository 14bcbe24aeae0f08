package job_test

import (
	"reflect"
	"testing"

	"github.com/sccheck/sccheck/job"
)

// samples gives every job of the examples, the benchmarks and testdata, by file and variant.
func samples(t testing.TB) map[string]*job.Job {
	t.Helper()
	all := map[string]*job.Job{}
	for _, folder := range []string{"../examples", "../testdata/bench"} {
		entries, err := job.Find(folder)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			f, err := job.Load(e.Path)
			if err != nil {
				t.Fatal(err)
			}
			jobs, err := f.Jobs()
			if err != nil {
				t.Fatal(err)
			}
			for i, variant := range append([]string{""}, f.Variants()...) {
				all[e.Path+" "+variant] = jobs[i]
			}
		}
	}
	return all
}

func read(text string, settings ...string) (*job.Job, error) {
	f, err := job.Parse("job.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return f.Job("", settings...)
}

func roundTrip(t *testing.T, j *job.Job) {
	t.Helper()
	text, err := j.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	again, err := read(string(text))
	if err != nil {
		t.Fatalf("%s\ndoes not read back: %v", text, err)
	}
	if !reflect.DeepEqual(j, again) {
		t.Errorf("%s\nreads back as another job", text)
	}
}

func TestSamplesSurviveJSON(t *testing.T) {
	for name, j := range samples(t) {
		t.Run(name, func(t *testing.T) { roundTrip(t, j) })
	}
}

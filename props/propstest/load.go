package propstest

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/sccheck/sccheck/job"
)

// Option picks or edits the job that a helper reads, or says where failures go.
type Option func(*config)

// Variant picks one variant of a job; "" is the job as written. In a folder, it leaves out the jobs that lack it.
func Variant(name string) Option { return func(c *config) { c.variant = &name } }

// Set replaces a key of the job after any variant is applied, as in Set("roles.bidder=30"). The value is YAML.
func Set(setting string) Option { return func(c *config) { c.settings = append(c.settings, setting) } }

// Out names the folder for the files of failures, in place of testdata/sccheck. Only a failure creates it.
func Out(folder string) Option { return func(c *config) { c.out = folder } }

// Load reads the job at a path, as written or the [Variant] given, or ends the test. It is for [Runs] and [Utterances].
func Load(t testing.TB, path string, options ...Option) *job.Job {
	t.Helper()
	return configure(options).one(t, path).job
}

type config struct {
	variant  *string // nil for all
	settings []string
	out      string

	conformConfig
}

func configure(options []Option) config {
	c := config{out: filepath.Join("testdata", "sccheck")}
	for _, option := range options {
		option(&c)
	}
	return c
}

// subject is one job or variant under test.
type subject struct {
	name, variant string
	job           *job.Job
	config        config
}

func (s subject) String() string {
	if s.variant == "" {
		return s.name
	}
	return s.name + " (" + s.variant + ")"
}

// all reads the jobs at a path. One that is in error fails the test, and does not stop the rest.
func (c config) all(t testing.TB, path string) (subjects []subject) {
	t.Helper()
	entries, err := job.Find(path)
	if err != nil {
		t.Fatal(err)
	}
	sound := true
	for _, e := range entries {
		more, err := c.read(e, e.Path != path)
		subjects = append(subjects, more...)
		if err != nil {
			sound = false
			t.Error(err)
		}
	}
	if sound && len(subjects) == 0 {
		t.Fatalf("%s: no job in this folder has a variant %q", path, *c.variant)
	}
	return subjects
}

func (c config) read(e job.Entry, inFolder bool) (subjects []subject, err error) {
	file, err := job.Load(e.Path)
	if err != nil {
		return nil, err
	}
	variants := append([]string{""}, file.Variants()...)
	if c.variant != nil {
		if inFolder && !slices.Contains(variants, *c.variant) {
			return nil, nil
		}
		variants = []string{*c.variant}
	}
	for _, variant := range variants {
		j, err := file.Job(variant, c.settings...)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, subject{e.Name, variant, j, c})
	}
	return subjects, nil
}

// one reads a single job, or ends the test.
func (c config) one(t testing.TB, path string) subject {
	t.Helper()
	if c.variant == nil {
		c.variant = new("")
	}
	subjects := c.all(t, path)
	switch len(subjects) {
	case 0:
		t.FailNow()
	case 1:
	default:
		t.Fatalf("%s: this folder has %d jobs: name one of them", path, len(subjects))
	}
	return subjects[0]
}

// refuseAnyAgents fails the test, and reports true, if the job leaves a number of agents open.
func (s subject) refuseAnyAgents(t testing.TB) bool {
	t.Helper()
	role := s.job.AnyRole()
	if role != nil {
		t.Errorf(`%s: random runs need a number of agents for role %s: add propstest.Set("roles.%s=3")`, s, role.Name, role.Name)
	}
	return role != nil
}

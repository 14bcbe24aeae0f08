package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/job"
)

const (
	stdinArg  = "-"
	stdinName = "stdin"
)

// inputName is what messages call the file that an argument names.
func inputName(arg string) string {
	if arg == stdinArg {
		return stdinName
	}
	return arg
}

// A task is one job or variant to work on, or the reason why a file gave none.
type task struct {
	name, variant string
	job           *job.Job
	err           error
}

// A source is a job file that has been read, or the reason why it could not be.
type source struct {
	name     string
	file     *job.File
	err      error
	inFolder bool
}

// selection is the flags that pick and edit the jobs of a file.
type selection struct {
	settings []string
	variant  optionalText
}

func (s *selection) addFlags(cmd *cobra.Command, variantUsage string) {
	cmd.Flags().StringArrayVar(&s.settings, "set", nil, "replace a key of the job, as `dotted.key=VALUE` with VALUE in YAML; repeatable")
	cmd.Flags().Var(&s.variant, "variant", variantUsage)
}

// load reads and checks all the jobs that the arguments name, so that a mistake shows before any long search.
func (a *app) load(args []string, s selection) []task {
	var tasks []task
	for _, arg := range args {
		before := len(tasks)
		for _, src := range a.sources(arg) {
			tasks = append(tasks, s.tasks(src)...)
		}
		if len(tasks) == before {
			tasks = append(tasks, task{name: arg, err: fmt.Errorf("%s: no job in this folder has a variant %q", arg, s.variant.text)})
		}
	}
	return tasks
}

// loadOne reads the one job that an argument names: its variant, or by default the job as written.
func (a *app) loadOne(arg string, s selection) (task, error) {
	s.variant.given = true
	tasks := a.load([]string{arg}, s)
	if len(tasks) > 1 {
		return task{}, fmt.Errorf("%s: this folder has %d jobs: name one of them", arg, len(tasks))
	}
	return tasks[0], tasks[0].err
}

func (s selection) tasks(src source) []task {
	if src.err != nil {
		return []task{{name: src.name, err: src.err}}
	}
	if name := s.variant.text; s.variant.given {
		if src.inFolder && name != "" && !slices.Contains(src.file.Variants(), name) {
			return nil
		}
		j, err := src.file.Job(name, s.settings...)
		return []task{{src.name, name, j, err}}
	}
	jobs, err := src.file.Jobs(s.settings...)
	if err != nil {
		return []task{{name: src.name, err: err}}
	}
	var tasks []task
	for i, variant := range append([]string{""}, src.file.Variants()...) {
		tasks = append(tasks, task{name: src.name, variant: variant, job: jobs[i]})
	}
	return tasks
}

// sources reads what one argument names. A file or folder wins over an example of the same name, unless it is a folder
// without jobs, such as one that --out made.
func (a *app) sources(arg string) []source {
	if arg == stdinArg {
		file, err := job.Read(stdinName, a.in)
		return []source{{name: stdinName, file: file, err: err}}
	}
	entries, err := job.Find(arg)
	if err != nil {
		if _, ok := examples.Source(arg); ok {
			return []source{exampleSource(arg)}
		}
		if _, statErr := os.Lstat(arg); errors.Is(statErr, fs.ErrNotExist) {
			err = noSuchJob(arg)
		}
		return []source{{name: arg, err: err}}
	}
	var sources []source
	for _, e := range entries {
		file, err := job.Load(e.Path)
		sources = append(sources, source{e.Name, file, err, e.Path != arg})
	}
	return sources
}

func exampleSource(name string) source {
	text, _ := examples.Source(name)
	file, err := job.Parse(name, text)
	return source{name: name, file: file, err: err}
}

func noSuchJob(arg string) error {
	if arg == "" { // as from an unset shell variable
		return errors.New("the name of a job is empty")
	}
	hint := "`sccheck examples` lists the examples"
	if near, ok := nearmiss.Find(arg, examples.Names()); ok {
		hint = "did you mean the example " + near + "?"
	}
	for _, suffix := range []string{".yml", ".yaml"} {
		if _, err := os.Stat(arg + suffix); err == nil {
			hint = "did you mean " + arg + suffix + "?"
		}
	}
	return fmt.Errorf("%s: no such file, folder or example; %s", arg, hint)
}

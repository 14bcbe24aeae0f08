package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/jobdir"
	"github.com/sccheck/sccheck/internal/limit"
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
	path          string // of its file, if it has one
	passedOver    string // on the first task of a folder: what else is there
}

// A source is a job file that has been read, or the reason why it could not be.
type source struct {
	name, path string
	file       *job.File
	err        error
	inFolder   bool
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
// The limits apply to each argument afresh, and only a signal to a folder, which can hold any number of jobs.
func (a *app) load(ctx context.Context, args []string, b *batch) (tasks []task) {
	for _, arg := range args {
		l := b.limits
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			l = limits{}
		}
		reading, cancel := l.within(ctx)
		more, err := a.awaitTasks(reading, arg, b.selection)
		cancel()
		if err != nil {
			return []task{{err: err}}
		}
		tasks = append(tasks, more...)
	}
	return tasks
}

// awaitTasks fails only if the context ends, as it may while a pipe is silent.
func (a *app) awaitTasks(ctx context.Context, arg string, s selection) ([]task, error) {
	late, cancel := limit.Grace(ctx, wrapUp) // or a short --timeout would leave no verdict, not even unknown
	defer cancel()
	tasks, err := limit.Await(late, func() ([]task, error) { return a.tasks(arg, s), nil })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", inputName(arg), err)
	}
	return tasks, nil
}

func (a *app) tasks(arg string, s selection) (tasks []task) {
	sources, passedOver := a.sources(arg)
	for _, src := range sources {
		for _, t := range s.tasks(src) {
			t.path = src.path
			tasks = append(tasks, t)
		}
	}
	if tasks == nil {
		tasks = []task{{name: arg, err: fmt.Errorf("%s: no job in this folder has a variant %q", arg, s.variant.text)}}
	}
	if passedOver != "" {
		tasks[0].passedOver = fmt.Sprintf("Passed over in %s: %s.", arg, passedOver)
	}
	return tasks
}

// loadOne reads the one job that an argument names: its variant, or by default the job as written.
func (a *app) loadOne(ctx context.Context, arg string, s selection) (task, error) {
	s.variant.given = true
	tasks, err := a.awaitTasks(ctx, arg, s)
	if err != nil {
		return task{}, err
	}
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
		return []task{{name: src.name, variant: name, job: j, err: err}}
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
func (a *app) sources(arg string) (sources []source, passedOver string) {
	if arg == stdinArg {
		file, err := job.Read(stdinName, a.in)
		return []source{{name: stdinName, file: file, err: err}}, ""
	}
	listing, err := jobdir.List(arg)
	if err != nil {
		if _, ok := examples.Source(arg); ok {
			return []source{exampleSource(arg)}, ""
		}
		if _, statErr := os.Lstat(arg); errors.Is(statErr, fs.ErrNotExist) {
			err = noSuchJob(arg)
		}
		return []source{{name: arg, err: err}}, ""
	}
	for _, e := range listing.Jobs {
		file, err := job.Load(e.Path)
		sources = append(sources, source{e.Name, e.Path, file, err, e.Path != arg})
	}
	return sources, listing.PassedOver()
}

// namesakes gives the names that jobs from different files share.
func namesakes(tasks []task) map[string]bool {
	paths, shared := map[string]string{}, map[string]bool{}
	for _, t := range tasks {
		if path, ok := paths[t.name]; ok && path != t.path {
			shared[t.name] = true
		}
		paths[t.name] = t.path
	}
	return shared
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

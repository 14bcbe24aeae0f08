package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/outdir"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/trace"
)

// files writes what --out and --junit ask for. Without them its methods do nothing.
type files struct {
	out, junit pathName
	dir        *outdir.Dir // nil without --out
	opened     bool
}

func (f *files) addOutFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&f.out, "out", "write `DIR`/index.html, and each run as .json, .dot and .svg")
	_ = cmd.MarkFlagDirname("out") // it fails only for an unknown flag
}

func (f *files) addJUnitFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&f.junit, "junit", "write a JUnit report to `FILE`")
}

func (f *files) wanted() bool { return f.out != "" || f.junit != "" }

// open is called before the work. It writes reports that say that the command has not finished. So what cannot be
// written costs no search, and a command that is killed leaves no earlier pass looking current.
func (f *files) open(inputs ...string) error {
	if !f.wanted() || f.opened {
		return nil
	}
	f.opened = true
	// `--junit job.yaml`, with the report's name forgotten, must not overwrite the job.
	suffix := strings.ToLower(filepath.Ext(string(f.junit)))
	if suffix == ".yaml" || suffix == ".yml" || f.junit == stdinArg {
		return fmt.Errorf("--junit takes the file to write, such as report.xml, and %s looks like a job", f.junit)
	}
	if slices.ContainsFunc(inputs, f.junitReplaces) {
		return fmt.Errorf("--junit takes the file to write, such as report.xml, and %s is one to read", f.junit)
	}
	signal.Ignore(syscall.SIGPIPE) // `| head` must not cost the files
	dirErr := f.openDir()
	if outdir.IsStream(string(f.junit)) { // its reader expects one document
		return errors.Join(dirErr, f.savePage(unfinished))
	}
	// A link is followed only once, since one to an open file would lead nowhere after that file has been replaced.
	if target, err := filepath.EvalSymlinks(string(f.junit)); err == nil && f.junit != "" {
		f.junit = pathName(target)
	}
	return errors.Join(dirErr, f.saveReport(unfinished))
}

// junitReplaces reports whether the report would take the place of an input, however the two paths are spelt.
func (f *files) junitReplaces(input string) bool {
	written, writtenErr := os.Stat(string(f.junit))
	read, readErr := os.Stat(input)
	return writtenErr == nil && readErr == nil && read.Mode().IsRegular() && os.SameFile(written, read)
}

var unfinished = report.Report{Sections: []report.Section{
	{Job: "sccheck", Error: "sccheck has not finished: it is still at work, or it was stopped before it had results."},
}}

func (f *files) openDir() error {
	if f.out == "" {
		return nil
	}
	dir, err := outdir.New(string(f.out))
	if err != nil {
		return err
	}
	if index := dir.Path(outdir.Index); isOthersPage(index) {
		return fmt.Errorf("%s is not a report of sccheck, and --out would replace it: name another folder", index)
	}
	f.dir = dir
	return nil
}

// isOthersPage guards against `--out docs` or `--out .`, where an index.html may be someone's work.
func isOthersPage(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	page, _ := os.ReadFile(path) // one that cannot be read is not known to be ours
	return !bytes.Contains(page, []byte(`<meta name="generator" content="sccheck">`))
}

func (f *files) index() string { return f.dir.Path(outdir.Index) }

// saveRuns saves the run of each outcome, and lists its files in the section's result of the same index.
func (f *files) saveRuns(s *report.Section, outcomes []props.Outcome, told []story) (err error) {
	if f.dir == nil {
		return nil
	}
	folder := f.dir.Folder(s.Job, s.Variant)
	for i, o := range outcomes {
		if o.Run != nil {
			if s.Results[i].Files, err = f.saveDrawn(folder.Stem(o.Property.Name), told[i].pictures, o.Run); err != nil {
				return err
			}
		}
	}
	return nil
}

// saveRun writes a chart's pictures under a stem of dir, and its run if it has one. It gives their names, the saved
// run's first.
func (f *files) saveRun(stem string, steps chart.Chart, run *trace.Run) ([]string, error) {
	return f.saveDrawn(stem, draw(steps), run)
}

// A picture is a chart in the format of a suffix.
type picture struct{ suffix, text string }

func draw(steps chart.Chart) []picture {
	return []picture{{".dot", steps.DOT()}, {".svg", steps.SVG()}}
}

func (f *files) saveDrawn(stem string, pictures []picture, run *trace.Run) (names []string, err error) {
	if run != nil {
		var saved bytes.Buffer
		if err := run.Save(&saved); err != nil {
			return nil, err
		}
		if err := f.dir.Write(stem+".json", saved.Bytes()); err != nil {
			return nil, err
		}
		names = append(names, stem+".json")
	}
	for _, p := range pictures {
		if err := f.dir.Write(stem+p.suffix, []byte(p.text)); err != nil {
			return names, err
		}
		names = append(names, stem+p.suffix)
	}
	return names, nil
}

func (f *files) saveReport(r report.Report) error { return errors.Join(f.savePage(r), f.saveJUnit(r)) }

func (f *files) savePage(r report.Report) error {
	if f.dir == nil {
		return nil
	}
	page, err := r.HTML()
	if err != nil {
		return err
	}
	return f.dir.Write(outdir.Index, page)
}

func (f *files) saveJUnit(r report.Report) error {
	if f.junit == "" {
		return nil
	}
	xml, err := r.JUnit()
	if err != nil {
		return err
	}
	return outdir.WriteFile(string(f.junit), xml)
}

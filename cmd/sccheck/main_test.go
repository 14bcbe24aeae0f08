package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sccheck/sccheck/internal/plaintext"
	"github.com/sccheck/sccheck/internal/testenv"
)

// TestMain puts the command on PATH, for every test here.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sccheck": main}) }

// TestScripts runs testdata/script. Beside the commands of testscript, a script has:
//
//	exits N ARG...     run sccheck, and demand that exit code
//	need PROGRAM       skip the rest without it; in CI, fail
//	sametree A B       two folders have the same files, byte for byte
//	wellformed FILE... each .json, .xml and .svg parses; stdout is taken as JSON Lines
//	inert FILE...      no control code but the line end
//	fits N FILE        no line is wider than N columns
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": positive(exits), "need": positive(need), "sametree": positive(sameTree),
			"wellformed": positive(wellFormed), "inert": positive(inert), "fits": positive(fits),
		},
	})
}

type testKey struct{}

func positive(command func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) == 0 {
			ts.Fatalf("this command takes arguments, and cannot be negated")
		}
		command(ts, args)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	code, err := 0, ts.Exec("sccheck", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	if strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("it panicked") // which also exits with 2
	}
}

func need(ts *testscript.TestScript, programs []string) {
	testenv.Need(ts.Value(testKey{}).(testing.TB), programs...)
}

func sameTree(ts *testscript.TestScript, dirs []string) {
	read := func(dir string) map[string]string {
		files := map[string]string{}
		ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(dir)), ".", func(name string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				files[name] = ts.ReadFile(dir + "/" + name)
			}
			return err
		}))
		return files
	}
	if diff := cmp.Diff(read(dirs[0]), read(dirs[1])); diff != "" {
		ts.Fatalf("the folders differ:\n%s", diff)
	}
}

func wellFormed(ts *testscript.TestScript, files []string) {
	for _, name := range files {
		text := ts.ReadFile(name)
		switch {
		case text == "":
			ts.Fatalf("%s is empty", name)
		case name == "stdout":
			for line := range strings.Lines(text) {
				ts.Check(json.Unmarshal([]byte(line), new(map[string]any)))
			}
		case strings.HasSuffix(name, ".json"):
			ts.Check(json.Unmarshal([]byte(text), new(any)))
		default:
			var err error
			for d := xml.NewDecoder(bytes.NewBufferString(text)); err == nil; {
				_, err = d.Token()
			}
			if err != io.EOF {
				ts.Fatalf("%s: %v", name, err)
			}
		}
	}
}

func inert(ts *testscript.TestScript, files []string) {
	for _, name := range files {
		for _, r := range ts.ReadFile(name) {
			if r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
				ts.Fatalf("%s has the control code %U", name, r)
			}
		}
	}
}

func fits(ts *testscript.TestScript, args []string) {
	columns, err := strconv.Atoi(args[0])
	ts.Check(err)
	for line := range strings.SplitSeq(ts.ReadFile(args[1]), "\n") {
		if plaintext.Width(line) > columns {
			ts.Fatalf("wider than %d columns: %s", columns, line)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

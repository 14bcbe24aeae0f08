package cli

import (
	"io"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newRoot() *cobra.Command { return (&app{out: io.Discard, err: io.Discard}).rootCommand() }

func TestEachCommandHasExamplesThatParse(t *testing.T) {
	call := regexp.MustCompile(`\bsccheck ([^#|>)\n]+)`)
	root := newRoot()
	for _, cmd := range append(root.Commands(), root) {
		calls := call.FindAllStringSubmatch(cmd.Example, -1)
		if len(calls) == 0 {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for _, c := range calls {
			called, args, err := newRoot().Find(strings.Fields(c[1]))
			if err == nil {
				err = called.ParseFlags(args)
			}
			if err == nil {
				err = called.ValidateArgs(called.Flags().Args())
			}
			if err != nil || !called.HasParent() {
				t.Errorf("%s: runs %s, error %v", c[0], called.CommandPath(), err)
			}
		}
	}
}

func TestTheManualHasEachCommandAndFlag(t *testing.T) {
	text, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	reference := string(text)
	for _, cmd := range newRoot().Commands() {
		if !strings.Contains(reference, "`"+cmd.CommandPath()) {
			t.Errorf("docs/cli.md lacks `%s`", cmd.CommandPath())
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(reference, "`--"+f.Name) {
				t.Errorf("docs/cli.md lacks --%s, of %s", f.Name, cmd.CommandPath())
			}
		})
	}
}

func TestTheManualHasEachJSONField(t *testing.T) {
	reference, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []reflect.Type{
		reflect.TypeFor[jobLine](), reflect.TypeFor[propertyLine](), reflect.TypeFor[replayLine](), reflect.TypeFor[claimLine](),
		reflect.TypeFor[foundRepairLine](), reflect.TypeFor[conformLine](), reflect.TypeFor[conversationLine](),
	} {
		for _, field := range reflect.VisibleFields(line) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && !strings.Contains(string(reference), "`"+name+"`") {
				t.Errorf("docs/cli.md lacks `%s`, of %s", name, line.Name())
			}
		}
	}
}

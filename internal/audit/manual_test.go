package audit

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/findings.md")

const (
	findingsPage = "../../docs/findings.md"
	paperPage    = "../../docs/paper.md"
	generated    = "<!-- The rest of this page is the audit's output: go test ./internal/audit -run TestFindingsPage -update -->\n"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestFindingsPage(t *testing.T) {
	introduction, got, found := strings.Cut(readPage(t, findingsPage), generated)
	if !found {
		t.Fatalf("%s lacks the line %q", findingsPage, generated)
	}
	want := markdown(wholeAudit(t))
	if *update {
		if err := os.WriteFile(findingsPage, []byte(introduction+generated+want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(got, want); diff != "" {
		t.Errorf("the page (-) differs from the audit (+); if the audit is right, run this test with -update:\n%s", diff)
	}
}

// markdown words the claims that fail as printed, and names the others.
func markdown(findings []Finding) string {
	var page strings.Builder
	page.WriteString("\n| Fails as printed | Paper, § | Claim | Sort |\n|---|---|---|---|\n")
	for _, f := range WithStanding(findings, FailsAsPrinted) {
		paper := map[Paper]string{Semantics: "Semantics", Lattice: "Lattice"}[f.Paper]
		fmt.Fprintf(&page, "| `%s` | %s, %s | %s | %s |\n", f.Name, paper, f.Section, f.Text, f.Fault)
	}
	page.WriteString("\n| Verdict | Claims |\n|---|---|\n")
	for _, standing := range Standings {
		if own := names(WithStanding(findings, standing)); standing != FailsAsPrinted && own != nil {
			fmt.Fprintf(&page, "| %s | `%s` |\n", standing, strings.Join(own, "`, `"))
		}
	}
	return page.String()
}

func TestPaperPageNamesWhatExists(t *testing.T) {
	page := readPage(t, paperPage)
	declared := declarations(t, "../../model/*.go", "../../images/*.go", "../../pfp/*.go")
	for _, match := range regexp.MustCompile("`((?:model|images|pfp)\\.[^`]+)`").FindAllStringSubmatch(page, -1) {
		if _, found := declared[match[1]]; !found {
			t.Errorf("%s is not declared", match[1])
		}
	}
	for _, match := range regexp.MustCompile("claim `([^`]+)`").FindAllStringSubmatch(page, -1) {
		if !slices.ContainsFunc(Claims(), func(c Claim) bool { return c.Name == match[1] }) {
			t.Errorf("there is no claim %s", match[1])
		}
	}
}

func TestPaperPageHasEverySchemaOfTheFourLevels(t *testing.T) {
	page := readPage(t, paperPage)
	levels := declarations(t, "../../pfp/compositional.go", "../../pfp/conversational.go", "../../pfp/state.go", "../../pfp/activity.go")
	for name, function := range levels {
		if function == nil || function.Recv != nil || name == "pfp.Shared" {
			continue
		}
		row := regexp.MustCompile("(?m)^\\|.*`" + name + "`.*\\| (printed|prose|reconstructed) \\|").FindStringSubmatch(page)
		if row == nil {
			t.Errorf("no row gives the source of %s", name)
		} else if marked := strings.Contains(strings.ToLower(function.Doc.Text()), "reconstructed"); marked != (row[1] == "reconstructed") {
			t.Errorf("the page marks %s as %s, and its comment does not agree", name, row[1])
		}
	}
}

// declarations has each exported name of the files, as in pfp.Record.Witness, with its declaration if it is a function.
func declarations(t *testing.T, patterns ...string) map[string]*ast.FuncDecl {
	t.Helper()
	declared := map[string]*ast.FuncDecl{}
	for _, pattern := range patterns {
		names, _ := filepath.Glob(pattern)
		if len(names) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			prefix := file.Name.Name + "."
			ast.Inspect(file, func(node ast.Node) bool {
				switch d := node.(type) {
				case *ast.FuncDecl:
					receiver := ""
					if d.Recv != nil {
						receiver = strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*") + "."
					}
					declared[prefix+receiver+d.Name.Name] = d
					return false
				case *ast.TypeSpec:
					declared[prefix+d.Name.Name] = nil
				case *ast.ValueSpec:
					for _, id := range d.Names {
						declared[prefix+id.Name] = nil
					}
				}
				return true
			})
		}
	}
	return declared
}

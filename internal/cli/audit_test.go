package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/audit"
	"github.com/sccheck/sccheck/job"
)

func runAudit(ctx context.Context, args ...string) (status Status, stdout, stderr string) {
	var out, errOut bytes.Buffer
	status = Main(ctx, append([]string{"audit"}, args...), nil, &out, &errOut)
	return status, out.String(), errOut.String()
}

func TestAuditDrawsEachCounterexample(t *testing.T) {
	dir := t.TempDir()
	status, stdout, stderr := runAudit(t.Context(), "--json", "--out", dir)
	claims, lines := audit.Claims(), slices.Collect(strings.Lines(stdout))
	if status != OK || stderr != "" || len(lines) != len(claims) {
		t.Fatalf("exit %d, with %d lines for %d claims: %s", status, len(lines), len(claims), stderr)
	}
	index, err := os.ReadFile(filepath.Join(dir, "index.html"))
	if err != nil {
		t.Fatal(err)
	}
	replayed := 0
	for i, c := range claims {
		var line struct { // not claimLine, so that a renamed field fails
			Paper, Section, Claim, Verdict, Picture, Trace string
			Outside                                        *bool `json:"outside_assumptions"`
		}
		if err := json.Unmarshal([]byte(lines[i]), &line); err != nil {
			t.Fatal(err)
		}
		violated := c.Expect == job.Violated
		if line.Paper != string(c.Paper) || line.Section != c.Section || line.Claim != c.Text || line.Verdict != c.Expect.String() ||
			(line.Outside != nil) != (violated && c.Outside) || (line.Picture != "") != violated {
			t.Errorf("%s: %s", c.Name, lines[i])
		}
		if !bytes.Contains(index, []byte(c.Name)) {
			t.Errorf("the report lacks %s", c.Name)
		}
		if line.Picture != "" {
			for _, name := range []string{line.Picture, strings.TrimSuffix(line.Picture, ".svg") + ".dot"} {
				if picture, err := os.ReadFile(name); !bytes.Contains(picture, []byte(c.Name)) {
					t.Errorf("%s does not name its claim: %v", name, err)
				}
			}
		}
		if line.Trace != "" {
			var out bytes.Buffer
			if status := Main(t.Context(), []string{"replay", line.Trace}, nil, &out, &out); status != OK {
				t.Errorf("%s does not replay: %s", c.Name, &out)
			}
			replayed++
		}
	}
	if replayed == 0 {
		t.Error("no run was saved")
	}
}

func TestAuditGivesTheReportItsCountsClaimsAndRepairs(t *testing.T) {
	findings, err := audit.Run(t.Context(), slices.DeleteFunc(audit.Claims(), func(c audit.Claim) bool {
		return c.Name != "self-acceptance" && c.Name != "withdrawal"
	}))
	if err != nil {
		t.Fatal(err)
	}
	if count := claimCount(findings); count.Number != 2 || count.Of != "claims fail as printed" {
		t.Errorf("%+v", count)
	}
	if r := claimResult(findings[0]); !strings.HasPrefix(r.Claim, "Only the other party") || !strings.HasSuffix(r.Repair, "(checked)") || r.Run == nil {
		t.Errorf("%+v", r)
	}
}

func TestAuditUsage(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx    context.Context
		args   []string
		status Status
		want   []string
	}{
		{t.Context(), []string{"loss", "withdrawal", "to-reply"}, OK, []string{
			"§4.1 to-reply: holds", "§4.3 withdrawal: fails as printed (a slip in a formula)",
			"§3 loss: fails only outside the paper's assumptions", "Reading: ", "Bounds: ", "Counterexample, in 4 steps",
			"Repair (checked)", "a slip in a formula: withdrawal", "PASS: 3 of 3",
		}},
		{t.Context(), []string{"withdrawl"}, BadInput, []string{`no claim "withdrawl"`, "withdrawal"}},
		{t.Context(), []string{"--out", file}, BadInput, []string{file}},
		{interrupted, []string{"to-reply"}, Undecided, []string{"to-reply: not decided", "UNKNOWN: "}},
	} {
		status, stdout, stderr := runAudit(c.ctx, c.args...)
		for _, want := range c.want {
			if status != c.status || !strings.Contains(stdout+stderr, want) {
				t.Fatalf("audit %v: exit %d; want %d and %q in:\n%s%s", c.args, status, c.status, want, stdout, stderr)
			}
		}
	}
}

func TestAuditFailsOnAVerdictThatIsNotAsRecorded(t *testing.T) {
	claims := audit.Claims()
	fault := claims[slices.IndexFunc(claims, func(c audit.Claim) bool { return c.Name == "self-acceptance" })]
	stale, unrepaired := fault, fault
	stale.Expect = job.Holds
	unrepaired.Repair = &audit.Repair{Text: "Change nothing.", Check: fault.Check}
	for want, claim := range map[string]audit.Claim{"(not as expected)": stale, "Repair (IT FAILS)": unrepaired} {
		var out bytes.Buffer
		a := &app{out: &out, err: &out}
		if err := a.audit(t.Context(), []audit.Claim{claim}, &files{}, false); err != nil {
			t.Fatal(err)
		}
		if a.status != Unexpected || !strings.Contains(out.String(), want) || !strings.Contains(out.String(), "FAIL: ") {
			t.Errorf("exit %d; want 1 and %q in:\n%s", a.status, want, &out)
		}
	}
}

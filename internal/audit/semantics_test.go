package audit

import (
	"context"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

var auditOnce = sync.OnceValues(func() ([]Finding, error) { return Run(context.Background(), Claims()) })

func wholeAudit(t *testing.T) []Finding {
	t.Helper()
	findings, err := auditOnce()
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func TestEveryVerdictIsAsRecorded(t *testing.T) {
	seen := map[string]bool{}
	for _, f := range wholeAudit(t) {
		if f.Verdict != f.Expect {
			t.Errorf("%s: %s, recorded as %s", f.Name, f.Verdict, f.Expect)
		}
		if f.Verdict == job.Violated && (f.Repaired != job.Holds || f.Counterexample.Chart.Caption == "") {
			t.Errorf("%s: its repair is %s, and its cause %q", f.Name, f.Repaired, f.Counterexample.Chart.Caption)
		}
		if seen[f.Name] || !regexp.MustCompile(`^[a-z][a-z0-9-]*$`).MatchString(f.Name) {
			t.Errorf("the name %q is repeated, or unfit for a file", f.Name)
		}
		seen[f.Name] = true
		if slices.Contains([]string{string(f.Paper), f.Section, f.Text, f.Reading, f.Bounds}, "") {
			t.Errorf("%s lacks its paper, section, text, reading or bounds", f.Name)
		}
	}
}

// The lengths of runs of the examples are those on which two independent checkers agree. The rest are short enough
// to work out on paper.
func TestCounterexamplesAreTheSmallest(t *testing.T) {
	steps := map[string]int{
		"which-proposal": 3, "one-sided-commitment": 5, "dialogue-race": 7, "sound-reply-too-strict": 5,
		"self-acceptance": 2, "which-copy": 6,
		"clock-skew": 4, "delay": 6, "reordering": 6, "duplication": 7, "duplicate-adoption": 5, "loss": 4,

		"empty-window": 1, "call-for-proposals": 1, "inclusive-within": 2, "unsound-proposal-answered": 2,
		"twin-proposals": 3, "withdrawal": 4, "equal-deadlines": 4, "discharge-applies": 6, "crossing-discharges": 12,
		"crossing-retraction": 6,
	}
	for _, f := range wholeAudit(t) {
		got := 0
		if f.Counterexample != nil {
			got = len(f.Counterexample.Chart.Rows)
		}
		if f.Paper == Semantics && got != steps[f.Name] {
			t.Errorf("%s: %d steps, want %d", f.Name, got, steps[f.Name])
		}
	}
}

// Each claim of the first paper must change its verdict under some change to a schema or to the rules of its jobs.
func TestNoVerdictIsAConstant(t *testing.T) {
	setting := func(settings ...string) func(*schemas) { return func(s *schemas) { s.settings = settings } }
	reading := func(x replyReading) func(*schemas) {
		return func(s *schemas) { s.soundReply = func(replyReading) replySchema { return x.soundReply } }
	}
	changes := []struct {
		name   string
		change func(*schemas)
		flips  []string
	}{
		{"Agent allows no second copy", func(s *schemas) {
			s.agentInvariant = func(a images.Agent) bool { return a.Invariant() && len(a.AwareOf[a.Self].Commitments) < 2 }
		}, []string{"image-invariants"}},
		{"SharedUtterance asks one agent only", func(s *schemas) {
			s.sharedUtterance = func(u *model.Utterance, a1, _ images.Agent) bool { return a1.AwareOf[a1.Self].Has(u) }
		}, []string{"utterances-shared"}},
		{"SharedSocialCommitments asks one agent only", func(s *schemas) {
			s.sharedSocialCommitments = func(a1, a2 images.Agent) []model.SocialCommitmentState { return a1.AwareOf[a2.Self].Commitments }
		}, []string{"shared-commitments"}},
		{"ToPropose keeps requests only", func(s *schemas) { s.toPropose = pfp.ToRequest }, []string{"to-propose"}},
		{"ToReply overlooks rivals", func(s *schemas) {
			s.toReply = func(act model.ToSpeak) (replies []model.Reply) {
				for _, token := range act.Tokens {
					replies = append(replies, pfp.ToReply(says(act.Speaker, act.Addressee, token))...)
				}
				return replies
			}
		}, []string{"to-reply"}},
		{"SoundReply overlooks earlier replies", func(s *schemas) {
			s.soundReply = func(x replyReading) replySchema {
				return func(u *model.Utterance, c pfp.Conversation, r model.Reply) bool {
					return x.soundReply(u, pfp.SharedProposals(model.Interval{Until: u.Time}, c, r.Answers()), r)
				}
			}
		}, []string{"protocol-for-proposals", "sound-reply-is-safe", "sound-reply-too-strict", "inclusive-within"}},
		{"SoundReply is mended", reading(replyReading{soundOnly: true, noTwins: true}), []string{"unsound-proposal-answered", "twin-proposals"}},
		{"SoundProposal is mended", func(s *schemas) { s.soundProposal = pfp.SoundProposal }, []string{"empty-window"}},
		{"Withdrawal is mended", func(s *schemas) { s.withdrawal = pfp.Withdrawal }, []string{"withdrawal"}},
		{"CallforProposals is mended", func(s *schemas) { s.callforProposals = pfp.CallforProposals }, []string{"call-for-proposals"}},
		{"nothing is violated", setting("moves.fail=null"), []string{"life-cycle"}},
		{"one party proposes discharges", setting("moves.back_out.when=false"), []string{"discharge-applies"}},
		{"own proposals are out of scope", setting("replies.admit=sound"), []string{"self-acceptance", "one-sided-commitment"}},
		{"a proposer may accept", setting("replies.admit=literal"), []string{"retraction"}},
		{"any reply counts", setting("replies.admit=recorded"), []string{"sound-replies-suffice"}},
		{"replies name their proposals", setting("replies.match=id"), []string{"which-proposal", "dialogue-race", "equal-deadlines", "which-copy"}},
		{"there is no remedy", setting("replies.match=any"), []string{"remedy-identifiers", "remedy-criterion", "remedy-dialogue"}},
		{"clocks disagree", setting("clocks.bob=-1"), []string{"applied-together"}},
		{"a message is repeated", setting("network={order: fifo, duplicate: 1}", "check=[consent]"), []string{"independent-utterances"}},
		{"the paper's assumptions are kept", setting("network=null", "clocks=null"),
			[]string{"clock-skew", "delay", "reordering", "duplication", "duplicate-adoption", "loss", "crossing-discharges", "crossing-retraction"}},
	}
	flipped := map[string]bool{}
	for _, c := range changes {
		s := asPrinted()
		c.change(&s)
		claims := slices.DeleteFunc(s.claims(), func(claim Claim) bool { return !slices.Contains(c.flips, claim.Name) })
		findings, err := Run(t.Context(), claims)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		for _, f := range findings {
			flipped[f.Name] = true
			if f.Verdict == f.Expect || !f.Unexpected() {
				t.Errorf("if %s, %s is still %s", c.name, f.Name, f.Verdict)
			}
		}
	}
	for _, claim := range asPrinted().claims() {
		if !flipped[claim.Name] {
			t.Errorf("no change is tried on %s", claim.Name)
		}
	}
}

// Jobs run on pfp.SoundReply, so what they show under `admit: literal` is about the printed schema only if the two
// agree.
func TestLiteralAdmissionIsThePrintedSoundReply(t *testing.T) {
	acts := func(so talk) []model.ToSpeak {
		request := func(from, until int) model.Propose {
			return model.Propose{Proposing: adoptTask, Reply: window(len(so)+1, from, until)}
		}
		counter := model.Counter{Reject: model.Reject{Replying: adoptTask}, Propose: request(1, 2)}
		return append(byEither(acceptTask, request(1, 4)), says(alice, bob, request(2, 3)), says(bob, alice, counter))
	}
	evidence, err := talks(acts).upTo(6, func(so talk) string {
		u, c := so.last(), so.shared()
		if librarySoundReply(pfp.AdmitLiteral)(u, c, acceptTask) != (replyReading{}).soundReply(u, c, acceptTask) {
			return "Only one of them finds a reply at the last step sound."
		}
		return ""
	})(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if evidence.Counterexample != nil {
		t.Error(evidence.Counterexample.Chart.Text(120))
	}
}

func TestOnlyOneSettingIsFigure2(t *testing.T) {
	for _, admit := range []pfp.Admit{pfp.AdmitSound, pfp.AdmitLiteral} {
		if evidence, err := followFigure2(librarySoundReply(admit), true)(t.Context()); err != nil || evidence.Counterexample == nil {
			t.Errorf("%s passes for Figure 2: %v", admit, err)
		}
	}
}

func TestWhatRestsOnUsIsNotLaidToThePapers(t *testing.T) {
	for _, c := range []struct {
		standing Standing
		want     []string
	}{
		{FailsOnReading, []string{"empty-window", "inclusive-within"}},
		{FailsUnmodelled, []string{"dialogue-race", "equal-deadlines"}},
		{HoldsOnReading, []string{"five-messages", "three-messages"}},
	} {
		if got := names(WithStanding(wholeAudit(t), c.standing)); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", c.standing, got, c.want)
		}
	}
}

func names(findings []Finding) (names []string) {
	for _, f := range findings {
		names = append(names, f.Name)
	}
	return names
}

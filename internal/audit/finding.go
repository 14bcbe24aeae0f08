package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
)

// Finding is a claim, decided.
type Finding struct {
	Claim
	Verdict job.Verdict
	Evidence
	Repaired job.Verdict // the verdict under the repair; unknown if the claim has none or is not violated
	Aided    bool        // it holds, but not without what its reading adds
}

// Unexpected reports whether the verdict is known and is not the one recorded, or the repair fails.
func (f Finding) Unexpected() bool {
	return f.Verdict != job.Unknown && f.Verdict != f.Expect || f.Repaired == job.Violated
}

// Undecided reports whether the check of the claim, or of a repair that it needs, was interrupted.
func (f Finding) Undecided() bool {
	return f.Verdict == job.Unknown || f.Verdict == job.Violated && f.Repair != nil && f.Repaired == job.Unknown
}

// Standing is how a claim has fared.
type Standing string

// The standings.
const (
	FailsAsPrinted  Standing = "fails as printed"
	FailsOnReading  Standing = "fails only on one of our readings"
	FailsUnmodelled Standing = "fails only in a strategy that the paper does not model"
	FailsOutside    Standing = "fails only outside the paper's assumptions"
	HoldsOnReading  Standing = "holds only with an addition of ours"
	Holds           Standing = "holds"
	NotDecided      Standing = "not decided"
)

// Standings lists them all, from the one that weighs most against a paper.
var Standings = []Standing{FailsAsPrinted, FailsOnReading, FailsUnmodelled, FailsOutside, HoldsOnReading, Holds, NotDecided}

// Standing keeps a fault of the paper apart from a failure that rests on us, or on conditions that it excludes.
func (f Finding) Standing() Standing {
	switch {
	case f.Verdict == job.Unknown:
		return NotDecided
	case f.Aided:
		return HoldsOnReading
	case f.Verdict == job.Holds:
		return Holds
	case f.Outside:
		return FailsOutside
	case f.Fault == OneReading:
		return FailsOnReading
	case f.Fault == Unmodelled:
		return FailsUnmodelled
	}
	return FailsAsPrinted
}

// WithStanding is the findings that have a standing, in order.
func WithStanding(findings []Finding, standing Standing) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Standing() != standing })
}

// Judgement is the standing, with the sort of fault if the claim fails as printed.
func (f Finding) Judgement() string {
	if f.Standing() == FailsAsPrinted && f.Fault != "" {
		return fmt.Sprintf("%s (%s)", FailsAsPrinted, f.Fault)
	}
	return string(f.Standing())
}

// Run decides the claims in order. Once ctx is cancelled, the remaining verdicts are unknown.
func Run(ctx context.Context, claims []Claim) ([]Finding, error) {
	findings := make([]Finding, len(claims))
	for i, claim := range claims {
		f := Finding{Claim: claim}
		var err error
		f.Verdict, f.Evidence, err = decide(ctx, claim.Check)
		if f.Verdict == job.Violated && claim.Repair != nil {
			f.Repaired, _, err = decide(ctx, claim.Repair.Check)
		}
		if f.Verdict == job.Holds && claim.Unaided != nil {
			var unaided job.Verdict
			unaided, _, err = decide(ctx, claim.Unaided)
			f.Aided = unaided == job.Violated
			if unaided == job.Unknown {
				f.Verdict = job.Unknown
			}
		}
		if err != nil {
			return nil, fmt.Errorf("cannot check claim %s: %w", claim.Name, err)
		}
		findings[i] = f
	}
	return findings, nil
}

func decide(ctx context.Context, check Check) (job.Verdict, Evidence, error) {
	if ctx.Err() != nil {
		return job.Unknown, Evidence{}, nil
	}
	evidence, err := check(ctx)
	switch {
	case err == nil && evidence.Counterexample != nil:
		return job.Violated, evidence, nil
	case ctx.Err() != nil:
		return job.Unknown, Evidence{}, nil
	case err != nil:
		return job.Unknown, Evidence{}, err
	case evidence.Cases == 0:
		return job.Unknown, Evidence{}, errors.New("its check tried no case")
	}
	return job.Holds, evidence, nil
}

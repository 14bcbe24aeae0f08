package pfp

import (
	"maps"

	"github.com/sccheck/sccheck/model"
)

// This file has every change to a record's copies. The paper's are adoption, discharge and [Record.Observe]. The rest,
// and all [Terms], go beyond it.

// Terms are what a record needs to know of a commitment that is not as plain as the paper's.
type Terms struct {
	Once        bool // the record never has two copies
	Conditional bool // a copy is not active until the commitment is detached
}

// standing is what a record knows of a commitment apart from its copies.
type standing struct {
	condition model.Condition
	detached  bool
}

// Condition is the state of a commitment's condition of satisfaction.
func (r Record) Condition(c model.SocialCommitment) model.Condition { return r.standings[c].condition }

// Detached reports whether what a commitment was conditional on has been seen, or it never was conditional.
func (r Record) Detached(c model.SocialCommitment) bool {
	return r.standings[c].detached || !r.Terms[c.Action].Conditional
}

// Observe notes that the condition of a commitment is decided. Its active copies follow at once, and so will any
// that are adopted later.
func (r Record) Observe(c model.SocialCommitment, outcome model.Condition) Record {
	known := r.standings[c]
	if known.condition != model.Undecided {
		return r
	}
	known.condition = outcome
	return r.stand(c, known).change(c, func(_ int, s model.State) model.State { return s.Satisfied(outcome) })
}

// Detach notes that what a commitment was conditional on has happened. Its conditional copies become active.
func (r Record) Detach(c model.SocialCommitment) Record {
	if r.Detached(c) {
		return r
	}
	known := r.standings[c]
	known.detached = true
	return r.stand(c, known).change(c, func(_ int, s model.State) model.State {
		if s.Status == model.Conditional {
			s.Status = model.Active
		}
		return s
	})
}

// Give adds an accepted copy that has no adoption.
func (r Record) Give(c model.SocialCommitment) Record {
	given := r.accepted(c, model.Agreement{})
	given.Given = true
	return r.add(c, given)
}

// Forget removes the copies, accepted or cancelled, of the commitments that are lost.
func (r Record) Forget(lost func(model.SocialCommitment) bool) Record {
	r.Image.Commitments = where(r.Image.Commitments, func(sc model.SocialCommitmentState) bool { return !lost(sc.Commitment) })
	return r
}

// declare applies a one-sided token of an utterance.
func (r Record) declare(token model.OneSided, u *model.Utterance) Record {
	switch token.Verb {
	case model.Create:
		r = r.adopt(token.Commitment, model.Agreement{Acceptance: u})
	case model.Cancel, model.Release:
		r = r.discharge(token.Commitment, model.Agreement{Acceptance: u}, func(int) bool { return true })
	}
	return r
}

func (r Record) adopt(c model.SocialCommitment, by model.Agreement) Record {
	if r.Terms[c.Action].Once && len(r.Copies(c)) > 0 {
		return r
	}
	return r.add(c, r.accepted(c, by))
}

// accepted is the state in which a new copy starts.
func (r Record) accepted(c model.SocialCommitment, by model.Agreement) model.State {
	s := model.State{}.Adopted(by, r.Condition(c))
	if s.Status == model.Active && !r.Detached(c) {
		s.Status = model.Conditional
	}
	return s
}

// discharge cancels the accepted copies that are meant, which are numbered from 1.
func (r Record) discharge(c model.SocialCommitment, by model.Agreement, meant func(copy int) bool) Record {
	once := r.Terms[c.Action].Once
	if once && len(r.Copies(c)) == 0 {
		return r.add(c, model.State{Status: model.Cancelled, Discharge: by, Given: true})
	}
	return r.change(c, func(copy int, s model.State) model.State {
		if once || meant(copy) {
			return s.Discharged(by)
		}
		return s
	})
}

func (r Record) add(c model.SocialCommitment, s model.State) Record {
	r.Image.Commitments = r.spare.copies.Append(r.Image.Commitments, model.SocialCommitmentState{Commitment: c, State: s})
	return r
}

// change replaces each copy of a commitment. They are numbered from 1.
func (r Record) change(c model.SocialCommitment, next func(copy int, s model.State) model.State) Record {
	r.Image.Commitments = r.spare.copies.Clone(r.Image.Commitments)
	n := 0
	for i, sc := range r.Image.Commitments {
		if sc.Commitment == c {
			n++
			r.Image.Commitments[i].State = next(n, sc.State)
		}
	}
	return r
}

func (r Record) stand(c model.SocialCommitment, s standing) Record {
	standings := make(map[model.SocialCommitment]standing, len(r.standings)+1)
	maps.Copy(standings, r.standings)
	standings[c] = s
	r.standings = standings
	return r
}

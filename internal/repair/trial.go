package repair

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// outcome is what came of trying a candidate. It is zero if the candidate was no job, or a limit was reached.
type outcome struct {
	repairs bool
	hollow  bool // something that must stay possible no longer is
	fault   *run
}

// try decides whether a candidate is a repair, and records it if so.
func (s *search) try(c candidate) outcome {
	edited := s.edited(c)
	if edited == nil {
		return outcome{}
	}
	s.Tried++
	if s.Progress != nil {
		s.Progress(s.Tried)
	}
	if fault := s.imitateFaults(edited); fault != nil {
		s.learn(fault)
		return outcome{fault: fault}
	}
	checked := s.searchForFault(edited)
	if checked == nil {
		return outcome{}
	}
	o := outcome{hollow: s.lacks(c, checked)}
	for _, found := range checked.Outcomes {
		if isFault(found) {
			fault := runTo(found.Run.End, found.Property.Name)
			o.fault = cmp.Or(o.fault, fault)
			s.learn(fault)
		}
	}
	fails := func(found props.Outcome) bool { return found.Verdict != job.Holds }
	o.repairs = !o.hollow && !slices.ContainsFunc(checked.Outcomes, fails)
	if o.repairs {
		s.Repairs = append(s.Repairs, s.describe(c, edited, checked))
	}
	return o
}

func isFault(o props.Outcome) bool { return o.Run != nil && o.Verdict == job.Violated }

// edited gives nil if the edits do not make a valid job.
func (s *search) edited(c candidate) *job.Job {
	var set []string
	for _, setting := range s.settings(c) {
		set = append(set, setting.String())
	}
	j, _ := s.Read(set...)
	return j
}

// imitateFaults looks for a fault of an edited job that is like one of the first or the latest that are known.
func (s *search) imitateFaults(edited *job.Job) *run {
	const few = 4
	latest := func(runs []*run) []*run { return runs[max(0, len(runs)-few):] }
	first := min(len(s.faults), few)
	for _, known := range slices.Concat(latest(s.refutations), s.faults[:first], latest(s.faults[first:])) {
		if fault := known.imitate(edited); fault != nil {
			return fault
		}
	}
	return nil
}

// searchForFault checks an edited job until it has a fault or every verdict, or gives nil at a limit. Most faults are
// shallow, so it tries a small search first.
func (s *search) searchForFault(edited *job.Job) *props.Result {
	const shallow = 5_000 // states
	s.Searched++
	limits := s.Limits
	if s.checked.States > 4*shallow && (limits.MaxStates == 0 || limits.MaxStates > shallow) {
		limits.MaxStates = shallow
		checked, err := s.Check(s.ctx, edited, limits)
		if err == nil && slices.ContainsFunc(checked.Outcomes, isFault) {
			return checked
		}
	}
	checked, err := s.Check(s.ctx, exhaustively(edited), s.Limits)
	if err == nil && (checked.Stopped == nil || slices.ContainsFunc(checked.Outcomes, isFault)) {
		return checked
	}
	if err == nil {
		err = checked.Stopped
	}
	s.Stopped = cmp.Or(s.Stopped, err)
	return nil
}

// exhaustively gives the job with one more property, which always holds. A search of that does not end when the others
// are decided, and so tells which moves can happen.
func exhaustively(j *job.Job) *job.Job {
	more := *j
	always := &job.Property{Name: "(any state)", Kind: job.Always, Body: &expr.Number{Source: "true", Value: 1}, Expect: job.Holds}
	more.Properties = append(slices.Clip(j.Properties), always)
	return &more
}

// isHollow searches for what a candidate takes away, whatever faults it leaves.
func (s *search) isHollow(c candidate) bool {
	edited := s.edited(c)
	if edited == nil {
		return true
	}
	s.Searched++
	checked, err := s.Check(s.ctx, exhaustively(edited), s.Limits)
	return err == nil && s.lacks(c, checked)
}

// lacks reports whether an edited job has lost a `possible`, an edited move or the trigger of a `whenever`.
func (s *search) lacks(c candidate, checked *props.Result) bool {
	for i, o := range checked.Outcomes {
		if o.Property.Kind == job.Possible && o.Verdict == job.Violated && s.checked.Outcomes[i].Verdict == job.Holds {
			return true
		}
	}
	for _, p := range checked.NeverTriggered {
		if !slices.ContainsFunc(s.checked.NeverTriggered, func(before *job.Property) bool { return before.Name == p.Name }) {
			return true
		}
	}
	return slices.ContainsFunc(c, func(e *edit) bool { return e.move != nil && neverMakes(checked, e.move) })
}

func neverMakes(checked *props.Result, m *job.Move) bool {
	return slices.ContainsFunc(checked.NeverMade, func(other *job.Move) bool { return other.Name == m.Name })
}

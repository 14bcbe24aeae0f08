package job

import (
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
)

// Property is something that must be true of a job.
type Property struct {
	Name       string
	Kind       PropertyKind
	Body       Expression // P; nil for a built-in property
	Eventually Expression // Q of a Whenever; otherwise nil
	For        []Binding  // of a Whenever
	Expect     Verdict    // Holds or Violated
	Timed      bool       // a Whenever has `within`
	Within     model.Tick // if Timed
}

// Binding is one `name in role` of a property's `for`. Its Name is the bound name, and its Role an index into
// [Job].Roles. Over a range or a named domain, its Role is negative and its Values is the domain.
type Binding = expr.Name

// PropertyKind is a built-in property, or one of the five kinds that a job can define.
type PropertyKind uint8

// The kinds of property.
const (
	SharedState PropertyKind = iota
	SameCommitments
	Consent
	SoundReplies
	Always
	Never
	Possible
	Finally
	Whenever
	Aligned
	Handled
	Assertions
	InRange
)

func (k PropertyKind) String() string {
	return [...]string{
		"shared_state", "same_commitments", "consent", "sound_replies",
		"always", "never", "possible", "finally", "whenever",
		"aligned", "handled", "assertions", "in_range",
	}[k]
}

// BuiltIn reports whether the kind is a built-in property.
func (k PropertyKind) BuiltIn() bool {
	switch k {
	case SharedState, SameCommitments, Consent, SoundReplies, Aligned, Handled, Assertions, InRange:
		return true
	case Always, Never, Possible, Finally, Whenever:
	}
	return false
}

// Verdict is what is known of a property.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Holds
	Violated
)

func (v Verdict) String() string { return [...]string{"unknown", "holds", "violated"}[v] }

// Decide gives the verdict when it is known whether a run shows the property. A run is a witness of a `possible`,
// and a violation of anything else.
func (p *Property) Decide(shown bool) Verdict {
	if shown == (p.Kind == Possible) {
		return Holds
	}
	return Violated
}

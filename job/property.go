package job

import "github.com/sccheck/sccheck/internal/expr"

// Property is something that must be true of a job.
type Property struct {
	Name       string
	Kind       PropertyKind
	Body       Expression // P; nil for a built-in property
	Eventually Expression // Q of a Whenever; otherwise nil
	For        []Binding  // of a Whenever
	Expect     Verdict    // Holds or Violated
}

// Binding is one `name in role` of a property's `for`. Its Name is the bound name, and its Role an index into
// [Job].Roles.
type Binding = expr.Agent

// PropertyKind is one of the four built-in properties, or one of the five kinds that a job can define.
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
)

func (k PropertyKind) String() string {
	return [...]string{
		"shared_state", "same_commitments", "consent", "sound_replies",
		"always", "never", "possible", "finally", "whenever",
	}[k]
}

// BuiltIn reports whether the kind is one of the four built-in properties.
func (k PropertyKind) BuiltIn() bool { return k < Always }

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

package job

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
)

// Role gives the role with this name, or nil.
func (j *Job) Role(name string) *Role {
	return first(j.Roles, func(r *Role) bool { return r.Name == name })
}

// Commitment gives the commitment with this name, or nil.
func (j *Job) Commitment(name string) *Commitment {
	return first(j.Commitments, func(c *Commitment) bool { return c.Name == name })
}

// Move gives the move with this name, or nil.
func (j *Job) Move(name string) *Move {
	return first(j.Moves, func(m *Move) bool { return m.Name == name })
}

// Message gives the message with this name, or nil. A move that says something is one too.
func (j *Job) Message(name string) *Message {
	return first(j.Messages, func(m *Message) bool { return m.Name == name })
}

// Variable gives the variable of a role with this name, or nil.
func (j *Job) Variable(role *Role, name string) *Variable {
	return first(j.Variables, func(v *Variable) bool { return v.Role == role && v.Name == name })
}

// Property gives the property with this name, or nil. A built-in one is found only if the job checks it.
func (j *Job) Property(name string) *Property {
	return first(j.Properties, func(p *Property) bool { return p.Name == name })
}

// AnyRole gives the role that has any number of agents, or nil.
func (j *Job) AnyRole() *Role {
	return first(j.Roles, func(r *Role) bool { return r.Count == AnyCount })
}

func first[T any](items []*T, is func(*T) bool) *T {
	if i := slices.IndexFunc(items, is); i >= 0 {
		return items[i]
	}
	return nil
}

// WithAgents gives the job with n agents in its [Job.AnyRole]. It fails if there is no such role, or if n is below 1
// or takes the job past a limit.
func (j *Job) WithAgents(n int) (*Job, error) {
	r := j.AnyRole()
	if r == nil {
		return nil, errors.New("the job has no role of any number of agents")
	}
	f, err := Parse("job", []byte(j.document))
	if err != nil {
		return nil, err
	}
	fixed, err := f.Job("", fmt.Sprintf("roles.%s=%d", r.Name, n))
	if e := (*Error)(nil); errors.As(err, &e) { // its position is in a text that the user never saw
		return nil, fmt.Errorf("with %d agents of role %s: %s", n, r.Name, e.Message)
	}
	return fixed, err
}

// aged is a move or a message whose age the guards of a role read.
type aged struct{ holder, subject string }

// AgeLimit gives the largest number that any guard of the holder's role compares the age of m with, whether or not m is
// a message. The age is running until it exceeds that. If no such guard reads it, read is false and it never runs.
func (j *Job) AgeLimit(holder *Role, m *Move) (limit int, read bool) {
	return j.AgeLimitOf(holder, m.Name)
}

// AgeLimitOf is [Job.AgeLimit] for the move or the message with this name.
func (j *Job) AgeLimitOf(holder *Role, name string) (limit int, read bool) {
	limit, read = j.ageLimits[aged{holder.Name, name}]
	return limit, read
}

// ageLimits takes the names of the moves and messages in the numbering that they share.
func ageLimits(moves []*Move, subjects []string) map[aged]int {
	limits := map[aged]int{}
	for _, m := range moves {
		expr.Walk(m.When, func(e expr.Expr) {
			if b, ok := e.(*expr.Binary); ok {
				if q, ok := b.X.(*expr.Query); ok && q.Func == expr.Age {
					key := aged{m.By.Name, subjects[q.Subject]}
					limits[key] = max(limits[key], b.Y.(*expr.Number).Value)
				}
			}
		})
	}
	return limits
}

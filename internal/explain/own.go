package explain

import "github.com/sccheck/sccheck/job"

// own explains one of the job's own properties.
func (t *teller) own(p *job.Property) {
	switch p.Kind {
	case job.Whenever:
		t.say("%s came true in step %d, but %s never followed.", code(p.Body), t.end.Waiting(p)[0].Since, code(p.Eventually))
	case job.Never, job.Possible:
		t.say("%s is true.", code(p.Body))
	default:
		t.say("%s is false.", code(p.Body))
	}
	t.mark(t.end.Len())
}

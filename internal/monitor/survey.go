package monitor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/internal/logfile"
	"github.com/sccheck/sccheck/internal/logrecord"
	"github.com/sccheck/sccheck/job"
)

// mostSurveyed is how many records are searched for the name of a message.
const mostSurveyed = 2000

// survey keeps what it takes to tell a user how to mend the job's `log` key.
type survey struct {
	sample  record   // the first message or, until there is one, the most telling record
	path    string   // at which the sample has the name of a message, if it is none
	names   []string // the first few that were where a message's should be
	advised bool
	slips   map[*job.Message]record // for each message, the first record passed over that has nearly its name

	hasFrom, hasTo, hasConversation bool
}

func (s *survey) note(m *Monitor, r *record) {
	if r.message != nil {
		if m.Messages == 0 {
			s.sample = *r
		}
		s.hasFrom, s.hasTo, s.hasConversation = s.hasFrom || r.from != "", s.hasTo || r.to != "", s.hasConversation || r.conversation != ""
		return
	}
	if meant := m.mapping.nearly(r.other); meant != nil && s.slips[meant].json == "" {
		s.slips[meant] = *r
	}
	if r.json == "" || m.Messages > 0 || s.path != "" || m.PassedOver > mostSurveyed {
		return
	}
	if s.sample.json == "" {
		s.sample = *r
	}
	for _, leaf := range logrecord.Leaves(r.json) {
		text := leaf.Value.String()
		if m.mapping.names[text] != nil && s.path == "" {
			s.sample, s.path = *r, leaf.Path
		}
		if leaf.Path == m.mapping.paths.At(m.mapping.message) && len(s.names) < 5 && !slices.Contains(s.names, quoted(text)) {
			s.names = append(s.names, quoted(text))
		}
	}
}

// show gives a record, and the paths that it has.
func show(r *record) string {
	const mostBytes, mostPaths = 400, 40
	text := strings.Join(strings.Fields(r.json), " ")
	if len(text) > mostBytes {
		text = strings.ToValidUTF8(text[:mostBytes], "") + "…"
	}
	var paths []string
	for _, leaf := range logrecord.Leaves(r.json) {
		paths = append(paths, shortened(leaf.Path))
	}
	if len(paths) > mostPaths {
		paths = append(paths[:mostPaths], "…")
	}
	return fmt.Sprintf("The record at %s:%d is\n  %s\nand has these paths: %s", r.file, r.line, text, strings.Join(paths, ", "))
}

// advice follows the first error about a path that a record lacks.
func (s *survey) advice(r *record, err error) string {
	missing, ok := errors.AsType[*missingError](err)
	if !ok || s.advised {
		return ""
	}
	s.advised = true
	return fmt.Sprintf("\n%s\nSay where it is with --set log.%s=PATH", show(r), missing.key)
}

func (m *Monitor) noMessages(logs []string) error {
	logs = slices.Clone(logs)
	if i := slices.Index(logs, logfile.Stdin); i >= 0 {
		logs[i] = "stdin"
	}
	var names []string
	for _, message := range m.job.Messages {
		names = append(names, message.Name)
	}
	s, where := &m.survey, english.And(logs)
	switch {
	case len(names) == 0:
		return fmt.Errorf("%s: the job has no messages for a log to have", where)
	case s.sample.json == "":
		return fmt.Errorf(`%s: no message of the job, nor any other record, is in it; one looks like {"conversation": "c1", "message": %q}`, where, names[0])
	}
	advice := "Say where the name of a message is with --set log.message=PATH"
	switch {
	case s.path != "":
		advice = "Try --set log.message=" + s.path
	case len(s.names) > 0:
		advice = fmt.Sprintf("The log has %s there. Give the job's names for those with --set 'log.names={%s: %s}', or another path with --set log.message=PATH",
			english.And(s.names), s.names[0], names[0])
	}
	return fmt.Errorf("%s: no message of the job is in it: no record has %s at the path %s\n%s\n%s",
		where, follow.Alternatives(names), m.mapping.paths.At(m.mapping.message), show(&s.sample), advice)
}

// Warnings tell of each path that the job's `log` key gives and that no message has, and of records that were passed over
// for the spelling of their names.
func (m *Monitor) Warnings() (all []string) {
	s, log := &m.survey, m.job.Log
	for _, key := range []struct {
		name, path string
		found      bool
	}{{"conversation", log.Conversation, s.hasConversation}, {"from", log.From, s.hasFrom}, {"to", log.To, s.hasTo}} {
		if key.path != "" && !key.found && m.Messages > 0 && !s.advised {
			all = append(all, fmt.Sprintf("log.%s is %s, but no message has that path\n%s", key.name, key.path, show(&s.sample)))
		}
	}
	for _, message := range m.job.Messages {
		if r, found := s.slips[message]; found {
			all = append(all, fmt.Sprintf("%s:%d: %s is passed over; if it means %s, say so with --set 'log.names={%[3]s: %[4]s}'",
				r.file, r.line, quoted(r.other), message.Name))
		}
	}
	return all
}

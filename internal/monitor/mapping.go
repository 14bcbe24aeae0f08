package monitor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/logrecord"
	"github.com/sccheck/sccheck/job"
)

// mapping is a job's `log` key, ready for use. Its numbers are positions among a record's values.
type mapping struct {
	paths                                 logrecord.Paths
	message, from, to, conversation, time int
	fields                                map[*job.Message][]int
	names, foldedNames                    map[string]*job.Message
	timed                                 bool
}

func newMapping(j *job.Job) *mapping {
	m := &mapping{fields: map[*job.Message][]int{}, names: map[string]*job.Message{}, timed: j.Log.Tick > 0}
	m.message, m.from, m.to = m.paths.Add(cmp.Or(j.Log.Message, "message")), m.paths.Add(cmp.Or(j.Log.From, "from")), m.paths.Add(cmp.Or(j.Log.To, "to"))
	m.conversation, m.time = m.paths.Add(cmp.Or(j.Log.Conversation, "conversation")), m.paths.Add(cmp.Or(j.Log.Time, "time"))
	for _, message := range j.Messages {
		m.names[message.Name] = message
		for _, f := range message.With {
			m.fields[message] = append(m.fields[message], m.paths.Add(cmp.Or(j.Log.With[f.Name], "with."+f.Name)))
		}
	}
	for name, message := range j.Log.Names {
		m.names[name] = j.Message(message)
	}
	m.foldedNames = map[string]*job.Message{}
	for _, name := range slices.Sorted(maps.Keys(m.names)) {
		m.foldedNames[folded(name)] = m.names[name]
	}
	delete(m.foldedNames, "")
	return m
}

// record is a line of a log, in the job's terms but with the log's names. Its strings are parts of the line, so one that
// is kept must be copied.
type record struct {
	file    string
	line    int
	json    string
	message *job.Message // nil if it is about something else
	other   string       // what it has then in place of a message's name

	conversation, from, to string
	fields                 []scalar
	nanos                  int64
	flaw                   error // why it cannot be read
}

// scalar is a string, a number, true or false.
type scalar struct {
	text     string
	isString bool
}

func (s scalar) String() string {
	if s.isString {
		return quoted(s.text)
	}
	return shortened(s.text)
}

func quoted(text string) string { return strconv.Quote(shortened(text)) }

func shortened(text string) string {
	const most = 80
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

// missingError says that a record has nothing at one of the paths.
type missingError struct{ what, key, path string }

func (e *missingError) Error() string {
	return fmt.Sprintf("%s is missing: the record has no %s", e.what, e.path)
}

func scalarOf(value gjson.Result) (s scalar, ok bool) {
	if value.Type == gjson.String {
		return scalar{value.Str, true}, true
	}
	return scalar{text: value.Raw}, value.Type != gjson.Null && value.Type != gjson.JSON
}

func (m *mapping) messageOf(r logrecord.Record) *job.Message {
	name, ok := scalarOf(r.Values[m.message])
	message := m.names[name.text]
	if message == nil && r.FIPA { // a name in a job cannot have a hyphen
		message = m.names[strings.ReplaceAll(name.text, "-", "_")]
	}
	if !ok {
		return nil
	}
	return message
}

// nearly gives the message whose name differs from a text only in case, spaces and punctuation, or nil.
func (m *mapping) nearly(text string) *job.Message {
	const longest = 80
	if len(text) > longest {
		return nil
	}
	return m.foldedNames[folded(text)]
}

func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// read emits a record once, or once for each addressee if it lists several.
func (m *mapping) read(file string, raw logrecord.Record, emit func(record)) {
	r := record{file: file, line: raw.Line, json: raw.JSON}
	if raw.Flaw != "" {
		r.flaw = errors.New(raw.Flaw)
	}
	if raw.JSON != "" {
		r.message = m.messageOf(raw)
	}
	if r.message == nil {
		if raw.JSON != "" {
			r.other = raw.Values[m.message].Str
		}
		emit(r)
		return
	}
	r.flaw = m.fill(&r, raw.Values)
	addressees := raw.Values[m.to : m.to+1]
	if list := addressees[0]; list.IsArray() && len(list.Array()) > 0 {
		addressees = list.Array()
	}
	for _, to := range addressees {
		var err error
		r.to, err = m.name(to, m.to)
		r.flaw = cmp.Or(r.flaw, err)
		emit(r)
	}
}

func (m *mapping) fill(r *record, values []gjson.Result) (err error) {
	if r.conversation, err = m.name(values[m.conversation], m.conversation); err != nil {
		return err
	}
	if r.from, err = m.name(values[m.from], m.from); err != nil {
		return err
	}
	for i, at := range m.fields[r.message] {
		field := r.message.With[i]
		value, ok := scalarOf(values[at])
		switch {
		case values[at].Type == gjson.Null:
			return &missingError{fmt.Sprintf("the field %s of %s", field.Name, r.message.Name), "with." + field.Name, m.paths.At(at)}
		case !ok:
			return fmt.Errorf("%s is a list or an object, where %s is wanted", m.paths.At(at), describeDomain(field.Domain))
		}
		r.fields = append(r.fields, value)
	}
	if m.timed {
		r.nanos, err = m.nanos(values[m.time])
	}
	return err
}

func describeDomain(d *job.Domain) string {
	if d.Kind == expr.Agents {
		return "an agent of role " + d.RoleName
	}
	return "a value of " + d.String()
}

// name reads the name of an agent or a conversation, which is empty if the record has none.
func (m *mapping) name(value gjson.Result, at int) (string, error) {
	if value.Type == gjson.JSON {
		return "", fmt.Errorf("%s is a list or an object, where a name is wanted", m.paths.At(at))
	}
	if name, ok := scalarOf(value); ok {
		return name.text, nil
	}
	return "", nil
}

// timeLayouts has RFC 3339, and the same with no colon in its offset, as strftime's %z gives it.
var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700"}

// latestSecond is about the last whose nanoseconds since the epoch fit in 63 bits.
const latestSecond = 9e9

func (m *mapping) nanos(value gjson.Result) (int64, error) {
	s, ok := scalarOf(value)
	if !ok {
		return 0, &missingError{"the time, which log.tick needs,", "time", m.paths.At(m.time)}
	}
	for _, layout := range timeLayouts {
		at, err := time.Parse(layout, strings.ToUpper(strings.Replace(s.text, " ", "T", 1)))
		if err == nil && 0 <= at.Unix() && at.Unix() < latestSecond {
			return at.UnixNano(), nil
		}
	}
	seconds, err := strconv.ParseFloat(s.text, 64)
	switch {
	case err != nil || !(seconds >= 0):
		return 0, fmt.Errorf("the time %s is neither RFC 3339, as in 2030-01-02T15:04:05Z, nor seconds since the epoch", s)
	case seconds >= latestSecond:
		return 0, fmt.Errorf("the time %s is too large for seconds since the epoch, so it may be in a smaller unit", s)
	}
	return int64(math.Round(seconds*1e6)) * 1e3, nil // a float has no finer digits to spare
}

package yamldoc

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

var (
	// falseSpace finds a blank, such as the no-break space of a web page, where YAML needs a plain one.
	falseSpace = regexp.MustCompile(`(?m)(?:^ *|:)([^\PZ ])`)
	// tightColon finds a line of `key:value`, which YAML takes as the start of a long text.
	tightColon = regexp.MustCompile(`^ *\pL[\pL\pN_.]*(:)[^\s:][^:]*$`)
)

const falseSpaceMessage = "the character %U looks like a space, but is none to YAML; type a plain space"

// syntaxError words the library's error for someone who has never studied YAML.
func (c *Checker) syntaxError(s *source, err error) {
	var e *yaml.LoadError
	if !errors.As(err, &e) {
		c.errorAt(s, 0, "%v", err)
		return
	}
	at, opened := s.index(e.Mark.Line, e.Mark.Column), s.index(e.ContextMark.Line, e.ContextMark.Column)
	line := s.index(e.Mark.Line, 1)
	indent := s.skip(line, func(r rune) bool { return r == ' ' })
	before := s.lineBefore(line) // the library often notices a fault one line late
	blank, colon := s.find(falseSpace, before, at), s.find(tightColon, before, line)
	switch {
	case blank >= 0:
		c.errorAt(s, blank, falseSpaceMessage, s.char(blank))
	case s.char(at) == '`':
		c.errorAt(s, at, "a value cannot start with a backtick; remove the Markdown around the text")
	case s.char(indent) == '\t' && at <= s.skip(indent, unicode.IsSpace) && !strings.Contains(e.ContextMsg, "flow"):
		c.errorAt(s, indent, "a tab is used to indent; YAML indents with spaces only")
	case s.char(at) == '[' && at > 0 && unicode.IsLetter(s.char(at-1)):
		c.errorAt(s, at, "a [ cannot follow a name here: write round brackets, as in `seen(k)`, or quote the value")
	case strings.Contains(e.ContextMsg, "flow mapping"):
		c.errorAt(s, at, "expected a comma or the } that closes the { of line %d; quote a value that has : , [ ] or {",
			e.ContextMark.Line)
	case strings.Contains(e.ContextMsg, "flow sequence"):
		c.errorAt(s, at, "expected a comma or the ] that closes the [ of line %d", e.ContextMark.Line)
	case strings.Contains(e.ContextMsg, "quoted scalar") && strings.Contains(e.Message, "unexpected"):
		c.errorAt(s, opened, "this quote is never closed")
	case strings.Contains(e.ContextMsg, "simple key"):
		c.errorAt(s, opened, "expected `key: value`, with a space after the colon")
	case strings.Contains(e.Message, "mapping values are not allowed") && colon >= 0:
		c.errorAt(s, colon, "put a space after the colon")
	case strings.Contains(e.Message, "mapping values are not allowed"):
		c.errorAt(s, at, "a key cannot start here; check the indentation, or quote a value that has a colon in it")
	case strings.Contains(e.Message, "did not find expected key"):
		c.errorAt(s, at, "expected a key in line with those from line %d; check the indentation and the quotes",
			e.ContextMark.Line)
	default:
		c.errorAt(s, at, "%.200s", strings.TrimSpace(e.Message+" "+e.ContextMsg))
	}
}

// lineBefore gives the start of the last line before an index that is not blank.
func (s *source) lineBefore(at int) int {
	for at > 0 && unicode.IsSpace(s.text[at-1]) {
		at--
	}
	for at > 0 && !isBreak(s.text[at-1]) {
		at--
	}
	return at
}

// find gives the index of a pattern's group in a part of the text, or -1.
func (s *source) find(pattern *regexp.Regexp, start, end int) int {
	text := string(s.text[start:end])
	if match := pattern.FindStringSubmatchIndex(text); match != nil {
		return start + len([]rune(text[:match[2]]))
	}
	return -1
}

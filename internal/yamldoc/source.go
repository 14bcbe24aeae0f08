package yamldoc

import (
	"slices"
	"sort"
	"strings"
	"unicode"
)

// source is decoded text. It is kept as runes because the YAML library counts columns in them.
type source struct {
	name  string
	text  []rune
	lines []int // where each line starts
}

func newSource(name, text string) *source {
	s := &source{name: name, text: []rune(text), lines: []int{0}}
	for i, r := range s.text {
		if isBreak(r) && (r != '\r' || s.char(i+1) != '\n') {
			s.lines = append(s.lines, i+1)
		}
	}
	return s
}

// isBreak has the line breaks that the YAML library counts.
func isBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// char gives the rune at an index, and a line break past the end.
func (s *source) char(at int) rune {
	if at >= len(s.text) {
		return '\n'
	}
	return s.text[at]
}

// index turns a line and column, counted from 1, into an index.
func (s *source) index(line, column int) int {
	if line > len(s.lines) {
		return len(s.text)
	}
	return min(s.lines[max(line, 1)-1]+max(column, 1)-1, len(s.text))
}

// skip gives the first index from at whose rune is not in the class.
func (s *source) skip(at int, class func(rune) bool) int {
	for at < len(s.text) && class(s.text[at]) {
		at++
	}
	return at
}

// skipMark passes over an anchor or a tag, if one starts at the index with this sign.
func (s *source) skipMark(at int, sign rune) int {
	if s.char(at) != sign {
		return at
	}
	inMark := func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(",[]{}", r) }
	return s.skip(s.skip(at, inMark), unicode.IsSpace)
}

func (s *source) errorAt(at int, message string) *Error {
	line := sort.SearchInts(s.lines, at+1)
	start, end := s.lines[line-1], len(s.text)
	if line < len(s.lines) {
		end = s.lines[line]
	}
	for end > start && isBreak(s.text[end-1]) {
		end--
	}
	return &Error{
		File: s.name, Line: line, Column: at - start + 1, Message: message,
		excerpt: excerpt(s.text[start:end], at-start),
	}
}

// locate finds a byte of the node's text in the source, by matching all but white space, which quoting and folding
// change. Where escapes get in the way, it settles for the start of the node.
func (n *Node) locate(offset int) int {
	s := n.source
	at := s.skipMark(s.skipMark(s.skipMark(n.at, '&'), '!'), '&')
	switch s.char(at) {
	case '|', '>':
		at = s.skip(at, func(r rune) bool { return !isBreak(r) })
	case '"', '\'':
		at++
	}
	for i, r := range n.Text {
		if unicode.IsSpace(r) {
			continue
		}
		at = s.skip(at, unicode.IsSpace)
		for s.char(at) == '\\' && slices.Contains([]rune("nrt\r\n"), s.char(at+1)) && r != '\\' {
			at = s.skip(at+2, unicode.IsSpace)
		}
		if s.char(at) != r {
			return n.at
		}
		if i >= offset {
			break
		}
		at++
	}
	return min(at, len(s.text))
}

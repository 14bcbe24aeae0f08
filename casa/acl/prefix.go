package acl

import "bytes"

// Some loggers put a time or a name before every line of a message, and not just the first.

const maxPrefix = 256

// findPrefix takes what precedes a message on its line. One that follows another on the same line shares its prefix.
func (w *window) findPrefix(start, previousEnd int) {
	from := max(0, start-maxPrefix)
	line := from + 1 + max(bytes.LastIndexByte(w.buf[from:start], '\n'), bytes.LastIndexByte(w.buf[from:start], '\r'))
	if line < previousEnd {
		return
	}
	w.prefix = w.prefix[:0]
	if text := bytes.TrimSpace(w.buf[line:start]); len(text) > 0 && text[0] != ':' && text[0] != ')' {
		w.prefix = append(w.prefix, w.buf[line:start]...)
	}
}

// skipPrefix skips the whole words that a line shares with the prefix. Numbers and padding may differ.
func (w *window) skipPrefix(line int) int {
	skipped, i, depth := line, line, 0
	for k := 0; k < len(w.prefix); k++ {
		p := int(w.prefix[k])
		var run func(int) bool
		switch {
		case digit(p):
			run = digit
		case padding(p):
			run = padding
		case p == '(':
			depth++
		case p == ')':
			depth--
		}
		if c := w.at(i); depth < 0 || c != p && (run == nil || !run(c)) {
			return skipped
		}
		for i++; run != nil && run(w.at(i)); {
			i++
		}
		for run != nil && k+1 < len(w.prefix) && run(int(w.prefix[k+1])) {
			k++
		}
		if depth == 0 && (padding(p) || k == len(w.prefix)-1 && !letter(p) && !digit(p) && p != '"') {
			skipped = i
		}
	}
	return skipped
}

// unprefixed returns some lines without their prefixes, and without the blanks around them all.
func (w *window) unprefixed(from, to int) string {
	var text []byte
	for i := from; i < to; {
		c := w.buf[i]
		text = append(text, c)
		i++
		if newline(int(c)) {
			i = w.skipPrefix(i)
		}
	}
	return string(bytes.TrimSpace(text))
}

func padding(c int) bool { return c == ' ' || c == '\t' }

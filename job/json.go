package job

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// MarshalJSON gives the job as a JSON document in the job format, from which [Parse] reads an equal job. Its variant
// and settings are applied, and it has no `variants`. It has the keys that were written, in their order, but nothing
// of how the file was spelled: encoding, comments, anchors, quotes and spacing.
func (j *Job) MarshalJSON() ([]byte, error) {
	if j.document == "" {
		return nil, errors.New("job: only a job that was read from text has a JSON form")
	}
	return []byte(j.document), nil
}

// document writes the tree of a job that has no errors.
func document(root *yamldoc.Node, j *Job) string {
	w := jsonWriter{constants: len(root.Get("define").Keys()) > 0}
	w.object(root, func(_ int, section string, n *yamldoc.Node) {
		switch section {
		case "name":
			w.text(j.Name)
		case "about":
			w.text(j.About)
		case "moves":
			w.object(n, func(i int, _ string, n *yamldoc.Node) { w.move(n, j.Moves[i]) })
		case "vars":
			w.object(n, func(_ int, _ string, n *yamldoc.Node) {
				w.object(n, func(_ int, _ string, n *yamldoc.Node) { w.value(n) })
			})
		case "messages", "commitments", "crashes":
			w.object(n, func(_ int, _ string, n *yamldoc.Node) { w.object(n, w.field) })
		case "log":
			w.object(n, w.logEntry)
		case "properties":
			own := j.Properties[len(j.Properties)-len(n.Pairs):]
			w.object(n, func(i int, _ string, n *yamldoc.Node) { w.property(n, own[i]) })
		case "replies", "network", "clocks", "expect", "define":
			w.object(n, func(_ int, _ string, n *yamldoc.Node) { w.value(n) })
		default:
			w.value(n)
		}
	})
	return w.String()
}

type jsonWriter struct {
	strings.Builder
	constants bool // tokens can name some, and so are kept as written
}

// field writes a value of an entry, in which only `with` is a mapping that can be null.
func (w *jsonWriter) field(_ int, key string, n *yamldoc.Node) {
	switch {
	case key == "with" && n.Kind == yamldoc.Null:
		w.WriteString("null")
	case key == "once" && n.Kind == yamldoc.Scalar:
		w.WriteString(strings.ToLower(n.Text))
	default:
		w.value(n)
	}
}

// logEntry keeps paths and names exactly, since they are another program's.
func (w *jsonWriter) logEntry(_ int, key string, n *yamldoc.Node) {
	if key == "with" || key == "names" || n.Empty() {
		w.object(n, func(_ int, _ string, n *yamldoc.Node) { w.text(n.Text) })
	} else {
		w.text(n.Text)
	}
}

func (w *jsonWriter) move(n *yamldoc.Node, m *Move) {
	w.object(n, func(i int, key string, n *yamldoc.Node) {
		switch {
		case key == "say" && w.constants, n.Empty():
			w.value(n)
		case key == "say" && n.Kind == yamldoc.List:
			w.series("[]", len(m.Say), func(i int) { w.text(m.Say[i].String()) })
		case key == "say":
			w.text(m.Say[0].String())
		case key == "when":
			w.expression(n, m.When)
		default:
			w.field(i, key, n)
		}
	})
}

func (w *jsonWriter) property(n *yamldoc.Node, p *Property) {
	w.object(n, func(_ int, key string, n *yamldoc.Node) {
		switch {
		case key == "for", key == "within", n.Empty():
			w.value(n)
		case key == "eventually":
			w.expression(n, p.Eventually)
		default:
			w.expression(n, p.Body)
		}
	})
}

func (w *jsonWriter) expression(n *yamldoc.Node, e Expression) {
	if literal := e.String(); literal == "true" || literal == "false" {
		w.WriteString(literal)
	} else {
		w.text(expr.Tidy(n.Text))
	}
}

// value writes numbers, names and phrases, and lists and mappings of them.
func (w *jsonWriter) value(n *yamldoc.Node) {
	switch number, err := yamldoc.ParseInt(n.Text); {
	case n.Kind == yamldoc.Map:
		w.object(n, func(_ int, _ string, n *yamldoc.Node) { w.value(n) })
	case n.Kind == yamldoc.List:
		w.series("[]", len(n.Items), func(i int) { w.value(n.Items[i]) })
	case n.Text == "true" || n.Text == "false":
		w.WriteString(n.Text)
	case err == nil:
		w.WriteString(strconv.Itoa(number))
	default:
		w.text(expr.Tidy(n.Text))
	}
}

func (w *jsonWriter) object(n *yamldoc.Node, value func(i int, key string, n *yamldoc.Node)) {
	w.series("{}", len(n.Pairs), func(i int) {
		w.text(n.Pairs[i].Key.Text)
		w.WriteByte(':')
		value(i, n.Pairs[i].Key.Text, n.Pairs[i].Value)
	})
}

func (w *jsonWriter) series(brackets string, n int, item func(int)) {
	w.WriteByte(brackets[0])
	for i := range n {
		if i > 0 {
			w.WriteByte(',')
		}
		item(i)
	}
	w.WriteByte(brackets[1])
}

// text escapes more than encoding/json does, because YAML refuses some characters that JSON allows.
func (w *jsonWriter) text(s string) {
	w.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			w.WriteByte('\\')
			w.WriteRune(r)
		case r == '\n':
			w.WriteString(`\n`)
		case ' ' <= r && r <= '~':
			w.WriteByte(byte(r))
		case r <= 0xFFFF && !unicode.IsGraphic(r):
			fmt.Fprintf(w, `\u%04x`, r)
		default:
			w.WriteRune(r)
		}
	}
	w.WriteByte('"')
}

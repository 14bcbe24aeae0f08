package yamldoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadAll reads as much as [Checker.Parse] needs: all of r, or enough to tell that it is too long.
func ReadAll(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, MaxBytes+1)) }

// Parse reads a file of one document, in UTF-8 or, with a byte order mark, UTF-16. It gives nil if the errors that it
// recorded leave nothing to check. After lesser ones, such as a repeated key, it still gives a tree.
func (c *Checker) Parse(filename string, data []byte) *Node {
	if len(data) > MaxBytes {
		c.errorAt(newSource(filename, ""), 0, "the file is larger than the limit of %d MiB", MaxBytes>>20)
		return nil
	}
	decoded, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil {
		c.errorAt(newSource(filename, ""), 0, "the file is not text: %v", err)
		return nil
	}
	text := joinSurrogates(decoded)
	return c.parse(newSource(filename, text), text)
}

// The YAML library refuses two things that YAML 1.2 allows: its own version directive, and JSON's escape for a
// character beyond U+FFFF.
var (
	versionDirective = regexp.MustCompile(`\A((?:\s|#.*\n)*%YAML[ \t]+1\.)2\b`)
	surrogatePair    = regexp.MustCompile(`(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}`)
)

func joinSurrogates(text []byte) string {
	if !json.Valid(text) {
		return string(text)
	}
	return surrogatePair.ReplaceAllStringFunc(string(text), func(escape string) string {
		var char string
		if json.Unmarshal([]byte(`"`+escape+`"`), &char) != nil || char == `\` {
			return escape
		}
		return char
	})
}

// ParseSetting reads `key=VALUE` from a command line, where VALUE is YAML. Errors give flag as their file.
func (c *Checker) ParseSetting(flag, setting string) (Pair, bool) {
	s := newSource(flag, setting)
	key, value, _ := strings.Cut(setting, "=")
	if strings.TrimSpace(key) == "" || strings.TrimSpace(value) == "" || strings.ContainsFunc(key, isBreak) {
		c.errorAt(s, 0, "expected dotted.key=VALUE, found %s; the value null removes a key", Quote(setting))
		return Pair{}, false
	}
	// Spaces stand in for the key, so that columns count from the start of the setting.
	root := c.parse(s, strings.Repeat(" ", utf8.RuneCountInString(key)+1)+value)
	return Pair{&Node{Kind: Scalar, Text: strings.TrimSpace(key), source: s}, root}, root != nil
}

func (c *Checker) parse(s *source, text string) *Node {
	if !c.isText(s, text) {
		return nil
	}
	documents, err := load(text)
	switch {
	case err != nil:
		c.syntaxError(s, err)
	case len(documents) == 0:
		c.errorAt(s, 0, "there is nothing to read: the text is empty, or only comments")
	case len(documents) > 1:
		second := documents[1]
		c.errorAt(s, s.index(second.Line, second.Column), "a second YAML document starts here; give each its own file")
	default:
		b := builder{Checker: c, source: s, anchored: map[*yaml.Node]*Node{}}
		if root := b.node(documents[0].Content[0]); !b.failed {
			return root
		}
	}
	return nil
}

// isText looks for what the YAML library would refuse without saying where.
func (c *Checker) isText(s *source, text string) bool {
	at := 0
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)):
			c.errorAt(s, at, "byte 0x%02X is not UTF-8; save the file as UTF-8", text[i])
			return false
		case r == 0:
			c.errorAt(s, at, "a zero byte: this is not text, or is UTF-16 with no byte order mark; save it as UTF-8")
			return false
		case unicode.IsControl(r) && r != '\t' && !isBreak(r), r == 0xFFFE, r == 0xFFFF:
			c.errorAt(s, at, "YAML does not allow the character %U", r)
			return false
		}
		at++
	}
	return true
}

// load gives the first two documents that have something in them.
func load(text string) ([]*yaml.Node, error) {
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > MaxDepth {
			return fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
		}
		return nil
	}))
	if strings.Contains(text, "%YAML") {
		text = versionDirective.ReplaceAllString(text, "${1}1")
	}
	loader, err := yaml.NewLoader(strings.NewReader(text), yaml.WithPlugin(limits))
	var documents []*yaml.Node
	for err == nil && len(documents) < 2 {
		document := new(yaml.Node)
		err = loader.Load(document)
		if err == nil && len(document.Content) > 0 && !isBlank(document.Content[0]) {
			documents = append(documents, document)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return documents, err
}

func isBlank(y *yaml.Node) bool { return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style == 0 }

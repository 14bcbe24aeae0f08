package job_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/sccheck/sccheck/job"
)

func decode(t testing.TB, text []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// schema has the keywords of JSON Schema that ours uses. Reading it fails on any other.
type schema struct {
	Draft                       string `json:"$schema"`
	Ref                         string `json:"$ref"`
	Title, Description          string
	Default, Examples           any
	Definitions, Properties     map[string]*schema
	AdditionalProperties, Items *schema
	PropertyNames, Not          *schema
	AnyOf, OneOf                []*schema
	Type                        any
	Enum                        []any
	Required                    []string
	Dependencies                map[string][]string
	Pattern                     *regexp.Regexp
	Minimum, Maximum            *float64
	MinProperties, MinItems     int
	MaxProperties, MaxItems     *int
	MaxLength                   *int
}

var rootSchema = sync.OnceValue(func() (s *schema) {
	d := json.NewDecoder(strings.NewReader(strings.ReplaceAll(string(job.Schema()), ": false", `: {"not": {}}`)))
	d.DisallowUnknownFields()
	if err := d.Decode(&s); err != nil {
		panic(err)
	}
	return s
})

func meetsSchema(value any) bool { return rootSchema().allows(leavingOutEmpty(value)) }

// leavingOutEmpty does what the reader does with an empty list or mapping. The schema allows one only in place of a
// list or a mapping, so that an editor does not offer [] for every value.
func leavingOutEmpty(value any) any {
	mapping, ok := value.(map[string]any)
	if !ok {
		return value
	}
	rest := map[string]any{}
	for key, item := range mapping {
		switch text := fmt.Sprint(item); {
		case text != "[]" && text != "map[]", key == "forgets", key == "check":
			rest[key] = leavingOutEmpty(item)
		case key == "moves":
			rest[key] = nil
		}
	}
	return rest
}

func (s *schema) resolved() *schema {
	if s.Ref != "" {
		return rootSchema().Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")]
	}
	return s
}

func (s *schema) allows(value any) bool {
	if s == nil {
		return true
	}
	s = s.resolved()
	allowing := func(list []*schema) int {
		return len(slices.DeleteFunc(slices.Clone(list), func(s *schema) bool { return !s.allows(value) }))
	}
	kind, ok := s.shape(value)
	if types, several := s.Type.([]any); several {
		ok = ok && (slices.Contains(types, any(kind)) || kind == "integer" && slices.Contains(types, "number"))
	} else {
		ok = ok && (s.Type == nil || s.Type == kind)
	}
	return ok && (s.Enum == nil || slices.Contains(s.Enum, value)) && (s.Not == nil || !s.Not.allows(value)) &&
		(s.AnyOf == nil || allowing(s.AnyOf) > 0) && (s.OneOf == nil || allowing(s.OneOf) == 1)
}

// shape gives a value's type, and checks the keywords for that type.
func (s *schema) shape(value any) (kind string, ok bool) {
	sized := func(n, least int, most *int) bool { return least <= n && (most == nil || n <= *most) }
	switch v := value.(type) {
	case bool:
		return "boolean", true
	case float64:
		if v != math.Trunc(v) {
			return "number", true
		}
		return "integer", (s.Minimum == nil || v >= *s.Minimum) && (s.Maximum == nil || v <= *s.Maximum)
	case string:
		return "string", sized(utf8.RuneCountInString(v), 0, s.MaxLength) && (s.Pattern == nil || s.Pattern.MatchString(v))
	case []any:
		bad := slices.ContainsFunc(v, func(item any) bool { return !s.Items.allows(item) })
		return "array", !bad && sized(len(v), s.MinItems, s.MaxItems)
	case map[string]any:
		lacks := func(key string) bool { _, has := v[key]; return !has }
		ok = sized(len(v), s.MinProperties, s.MaxProperties) && !slices.ContainsFunc(s.Required, lacks)
		for key, item := range v {
			ok = ok && s.PropertyNames.allows(key) && s.of(key).allows(item) && !slices.ContainsFunc(s.Dependencies[key], lacks)
		}
		return "object", ok
	}
	return "null", true
}

func (s *schema) of(key string) *schema {
	if own, ok := s.Properties[key]; ok {
		return own
	}
	return s.AdditionalProperties
}

// TestSchemaAgreesWithTheReader changes one value of a job at a time. The schema must allow all that the reader does.
// Where no name or expression is involved, it must also refuse all that the reader does.
func TestSchemaAgreesWithTheReader(t *testing.T) {
	const removed = "removed"
	values := []any{removed, nil, true, "nonsense", []any{}, map[string]any{}, 1.5}
	for _, n := range []float64{-10_001, -10_000, -1, 0, 2, 1_000, 1_001, 10_000, 10_001} {
		values = append(values, n)
	}
	for word := range strings.FieldsSeq(`any oldest newest earliest-deadline id dialogue recorded sound literal received
		sent fifo unordered unbounded optional eventual timely immediate holds violated unknown`) {
		values = append(values, word)
	}
	exact := regexp.MustCompile(`^\.(sccheck|name|about|roles\.courier|(replies|network|clocks|expect)\..*|moves\.\w+\.(times|urgency))$`)
	written, err := readAll(contents(t, "testdata/v1.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := written[0].MarshalJSON()
	root := decode(t, text)
	var vary func(path string, parent map[string]any)
	vary = func(path string, parent map[string]any) {
		for _, key := range append(slices.Sorted(maps.Keys(parent)), "novelty") {
			path := path + "." + key
			original, had := parent[key]
			for _, value := range values {
				parent[key] = value
				if value == removed {
					delete(parent, key)
				}
				text, _ := json.Marshal(root)
				_, err := readAll(string(text))
				allowed, strict := meetsSchema(root), had && !dependsOnTheRest(value, path) && exact.MatchString(path)
				if err == nil && !allowed || err != nil && allowed && strict {
					t.Errorf("%s: %v: the schema says %t, and the reader %v", path, value, allowed, err)
				}
			}
			parent[key] = original
			if !had {
				delete(parent, key)
			} else if child, ok := original.(map[string]any); ok {
				vary(path, child)
			}
		}
	}
	vary("", root.(map[string]any))
}

// dependsOnTheRest reports whether a value leaves the key out, or could name a constant where the path takes a number.
func dependsOnTheRest(value any, path string) bool {
	_, isText := value.(string)
	numeric := regexp.MustCompile(`^\.(roles|clocks)|(delay|lose|duplicate|times)$`).MatchString(path)
	return slices.Contains([]string{"removed", "[]", "map[]"}, fmt.Sprint(value)) || isText && numeric
}

func TestSchemaAllowsEmptyCollections(t *testing.T) {
	const text = `{"sccheck": 1, "roles": {"a": 1, "b": 1}, "define": [], "vars": {"a": [], "b": {}}, "messages": [],
		"commitments": {"c": {"debtor": "a", "creditor": "b", "with": [], "if": []}}, "crashes": {"a": {}},
		"moves": {"m": {"by": "a", "with": [], "say": [], "then": []}}, "replies": [], "network": {"reliable": []},
		"clocks": [], "properties": [], "expect": [], "log": {"with": []}, "variants": {"v": []}}`
	valid(t, text)
	if !rootSchema().allows(decode(t, []byte(text))) {
		t.Error("the schema refuses it")
	}
}

// TestSchemaHasTheReadersWords compares the schema with what the reader says it expected.
func TestSchemaHasTheReadersWords(t *testing.T) {
	for _, path := range []string{
		"zzz", "commitments.task.zzz", "moves.ask.zzz", "replies.zzz", "network.zzz", "properties.p.zzz",
		"replies.match", "replies.admit", "replies.timed", "network.order", "moves.ask.urgency", "expect.p",
	} {
		s := rootSchema()
		for key := range strings.SplitSeq(path, ".") {
			if key != "zzz" {
				s = s.of(key).resolved()
			}
		}
		got := slices.Collect(maps.Keys(s.Properties))
		for _, choice := range append([]*schema{s}, s.AnyOf...) {
			for _, word := range choice.Enum {
				got = append(got, word.(string))
			}
		}
		_, expected, _ := strings.Cut(faults(t, always("1"), path+"=zzz")[0].Message, "; expected ")
		want := regexp.MustCompile(", | or ").Split(expected, -1)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("%s: the schema has %v, and the reader %v", path, got, want)
		}
	}
}

package wire

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sccheck/sccheck/casa/acl"
)

const (
	whole  = `(inform :receiver b :content "ok")` + "\n"
	object = `{"performative": "inform", "receiver": "b", "content": "ok"}` + "\n"
)

// Each stream, with the content of each message in it, "!" for broken text, and any error but the end.
var streams = map[string]string{
	whole + object:                          "ok|ok",
	"\ufeff\r\n" + object + "\r\n":          "ok",
	strings.TrimSpace(whole) + whole:        "ok|ok",
	strings.TrimSpace(object) + object:      "ok|ok",
	"hello\n" + whole:                       "!|ok",
	"(hello world)\n" + whole:               "!|ok",
	`{"a": 1}` + "\n" + object:              "!|ok",
	`{"performative": "inf` + "\n" + object: "!|ok",
	`{"performative": "cfp"` + "\n" + whole: "!|ok",
	`{"sender": "a",` + "\n" + object:       "!|ok",
	"(request :sender\n" + whole + whole:    "!|ok|ok",
	"(((((\n" + object:                      "!|ok",
	`(cfp :content "open` + "\n" + whole:    "!|ok",
	"(cfp :content \"\xff\")" + whole:       "!|ok",
	`(cfp :content "half`:                   "!",

	"(INFORM\n :receiver (set ( agent-identifier :name b ) )\n :content \"a)\nb\" )": "a)\nb",
	"{\n \"performative\": \"cfp\",\n \"content\": \"}\"\n}":                         "}",
	`(cfp :content "say \"(\"")`:                                                     `say "("`,
	`(cfp :content #3"")()` + whole:                                                  `")(|ok`,
	"(cfp :content \"x\n(inform :receiver b)\n\")":                                   "x\n(inform :receiver b)\n",
	"(proxy :content\n(inform :receiver b)\n)":                                       "(inform :receiver b)",
	fmt.Sprintf("(cfp :content #%d\"\n%s)", len(whole)+1, whole):                     "\n" + whole,
	"POST / HTTP/1.1\r\n\r\n" + whole:                                                ErrHTTP.Error(),
	whole + "(cfp :content " + strings.Repeat("x", 1000) + ")":                       "ok|" + ErrTooLong.Error(),
	`(cfp :content #1001"`:                                                           ErrTooLong.Error(),
}

func readAll(in io.Reader) (messages []acl.Envelope, brief string) {
	var parts []string
	for r := NewReader(in, 1000); ; {
		e, err := r.Read()
		switch _, broken := errors.AsType[*Broken](err); {
		case err == nil:
			messages, parts = append(messages, e), append(parts, e.Content)
		case broken:
			parts = append(parts, "!")
		case err == io.EOF:
			return messages, strings.Join(parts, "|")
		default:
			return messages, strings.Join(append(parts, err.Error()), "|")
		}
	}
}

func TestStreams(t *testing.T) {
	for stream, want := range streams {
		if _, got := readAll(strings.NewReader(stream)); got != want {
			t.Errorf("%q\n got %q\nwant %q", stream, got, want)
		}
	}
}

func TestAMessageIsReturnedAtItsLastByte(t *testing.T) {
	for _, text := range []string{whole, object} {
		tooFar := iotest.ErrReader(errors.New("it read on"))
		if _, err := NewReader(io.MultiReader(strings.NewReader(strings.TrimSpace(text)), tooFar), 1000).Read(); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestOtherParametersSurviveBothForms(t *testing.T) {
	e, err := parse([]byte(`(cfp :language fipa-sl :sender a :content #3""x" :ontology "two words" :X-price (eur 5))`))
	if err != nil {
		t.Fatal(err)
	}
	for form, want := range map[Form]string{
		JSON:   `{"performative":"cfp","sender":"a","content":"\"x\"","language":"fipa-sl","ontology":"two words","X-price":"(eur 5)"}`,
		String: `(cfp :sender (agent-identifier :name a) :content "\"x\"" :language fipa-sl :ontology "two words" :X-price "(eur 5)")`,
	} {
		if got := string(form.Encode(&e)); got != want+"\n" {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}

func TestJSONValuesStayValues(t *testing.T) {
	e, err := parse([]byte(`{"performative": "cfp", "content": {"k": [1,` + "\n" + `"<a b>"]}, "price": 1.50, "text": "7"}`))
	if err != nil {
		t.Fatal(err)
	}
	for form, want := range map[Form]string{
		JSON:   `{"performative":"cfp","content":{"k":[1,"<a b>"]},"price":1.50,"text":"7"}`,
		String: `(cfp :content "{\"k\":[1,\"<a b>\"]}" :price 1.50 :text 7)`,
	} {
		if got := string(form.Encode(&e)); got != want+"\n" {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}

func TestListsOfNames(t *testing.T) {
	names := []string{"a", "b c", `"`, `<i>\`, "'x'", "d\u00a0"}
	if got := SplitNames(JoinNames(names)); !slices.Equal(got, names) {
		t.Errorf("got %q", got)
	}
}

// However a stream is cut into packets it means the same, and what is passed on in either form is read back as it was.
func FuzzReader(f *testing.F) {
	for stream := range streams {
		f.Add(stream)
	}
	f.Add(`(cfp :sender a :language x :X-y (a "b"))` + `{"performative": "cfp", "id": 1, "x": {"y": null}}`)
	f.Add(`{"performative": "cfp", "content": "a\" :x \") \" b", "language": "\" :y "}`)
	f.Fuzz(func(t *testing.T, stream string) {
		messages, atOnce := readAll(strings.NewReader(stream))
		if _, slowly := readAll(iotest.OneByteReader(strings.NewReader(stream))); slowly != atOnce {
			t.Fatalf("at once: %q\na byte at a time: %q", atOnce, slowly)
		}
		for _, e := range messages {
			e.Performative, e.Sender = "cfp", "a" // an area passes on no unknown performative, and nothing unsigned
			for _, form := range []Form{JSON, String} {
				text := string(form.Encode(&e))
				r := NewReader(strings.NewReader(text), acl.MaxSize)
				again, err := r.Read()
				if _, end := r.Read(); err != nil || end != io.EOF || !cmp.Equal(again.Message, e.Message, cmpopts.EquateEmpty()) {
					t.Fatalf("%#v\nis written %sand read as %#v: %v, then %v", e, text, again, err, end)
				}
			}
		}
	})
}

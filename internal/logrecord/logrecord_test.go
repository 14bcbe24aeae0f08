package logrecord_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/logfile"
	"github.com/sccheck/sccheck/internal/logrecord"
)

// read gives each record as its line and its value at a path, a flaw as its line and "!", and nothing for other text.
func read(t *testing.T, path, log string) string {
	var got []string
	paths := &logrecord.Paths{}
	paths.Add(path)
	r := logrecord.Reader{
		Paths:  paths,
		Wanted: func(r logrecord.Record) bool { return r.Values[0].Exists() },
		Emit: func(r logrecord.Record) {
			if r.Flaw != "" {
				got = append(got, fmt.Sprint(r.Line, "!"))
			} else if r.JSON != "" {
				got = append(got, fmt.Sprint(r.Line, "=", r.Values[0].Raw))
			}
		},
	}
	if err := r.Read(logfile.Decode(strings.NewReader(log))); err != nil {
		t.Fatal(err)
	}
	return strings.Join(got, " ")
}

func export(kind, scope, items string) string {
	return fmt.Sprintf(`{"resource%s":[{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"api"}}]},"scope%[1]s":[{%q:[%s]}]}]}`, kind, scope, items)
}

func TestRead(t *testing.T) {
	span := func(nanos, n int) string {
		return fmt.Sprintf(`{"name":"pay","startTimeUnixNano":"%d","attributes":[{"key":"a.b","value":{"intValue":"%d"}}]}`, nanos, n)
	}
	for _, c := range []struct{ name, path, log, want string }{
		{"lines", "a", "{\"a\":1}\r\n\n{\"b\":2}\n{\"a\":\"x\"}", `1=1 3= 4="x"`},
		{"a byte order mark", "a", "\ufeff{\"a\":1}", "1=1"},
		{"prefixes and suffixes", "a", "12:00 [main] {ctx} INFO {\"a\":1} took 2ms\nstarting {\nup\n{\"b\":0} {\"a\":2}", "1=1 4= 4=2"},
		{"spread over lines", "a", "[\n  {\n    \"a\": 1\n  }, {\n    \"a\": 2\n  }\n]", "2=1 4=2"},
		{"cut off in a string", "a", "{\"a\":\"x\n{\"a\":2}", "1! 2=2"},
		{"cut off before a value", "a", "{\"a\":\n{\"a\":2}\n{\"a\":3}", "1! 2=2 3=3"},
		{"cut off at the end", "a", "{\"a\":1}\n{\"a\":\n{\"a\":3}\n{\"a", "1=1 2! 3=3 4!"},
		{"not JSON", "a", "{'a': 1}\n{\"a\":1,}\n{\"a\":3}", "1! 2! 3=3"},
		{"too deep", "a", `{"a":` + strings.Repeat("[", 20_000) + "}\n{\"a\":2}", "1! 2=2"},
		{"dots", "a.b.c", `{"a":{"b":{"c":1}}} {"a.b":{"c":2}} {"a.b.c":3} {"a":5}`, "1=1 1=2 1=3 1="},
		{"lists", "a.1", `{"a":[5,6]}`, "1=6"},
		{"a record in a string", "log.a", `{"log":"INFO {\"a\":1}\n"}`, "1=1"},

		{"spans by their time", "a.b", export("Spans", "spans", span(30, 3)+",\n"+span(10, 1)) + "\n" + export("Spans", "spans", span(20, 2)), "2=1 3=2 1=3"},
		{"attributes by either name", "attributes.a.b", export("Spans", "spans", span(1, 7)), "1=7"},
		{"a resource", "service.name", export("Spans", "spans", span(1, 7)), `1="api"`},
		{"a span's time", "time", export("Spans", "spans", span(1_500_000_000, 7)), `1="1970-01-01T00:00:01.5Z"`},
		{"events", "traceId", export("Spans", "spans", `{"traceId":"t","events":[{"name":"sent"}]}`), `1="t" 1="t"`},
		{"a body", "body.k", export("Logs", "logRecords", `{"body":{"kvlistValue":{"values":[{"key":"k","value":{"boolValue":true}}]}}}`), "1=true"},

		{"FIPA", "to", "Agent up\n(REQUEST\n :sender a\n :receiver (set b c))\n(agree :sender b :receiver a)\n(inform :sender b", `2="b" 2="c" 5="a" 6!`},
		{"FIPA as JSON", "message", `{"performative":"CFP","sender":"a","receiver":"b"}`, `1="cfp"`},
		{"FIPA in a record", "from", `{"msg":"(request :sender a :receiver b)"}`, `1="a"`},
		{"FIPA over several records", "from", `{"log":"(request\n"}` + "\n" + `{"log":" :sender a\n"}` + "\n" + `{"log":" :receiver b)\n"}`, `1= 2= 1="a"`},
		{"SPADE's", "to", "<message to=\"b\" from=\"a\" thread=\"t\" metadata={'performative': 'request'}>\ngo\n</message>", `1="b"`},
		{"GAMA's", "to", "message[sender: a; receivers: [b]; performative: request; content: [go]; content]", `1="b"`},
		{"text that is no FIPA", "a", "started (pid 1) with the :sender option\n{\"a\":2}", "2=2"},
		{"FIPA among records", "a", "{\"a\":1}\n(request :sender a :receiver b)\n{\"a\":2}", "1=1 3=2"},
	} {
		if got := read(t, c.path, c.log); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

package acl_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func readAll(t interface{ Fatal(...any) }, log io.Reader) (messages []acl.Message, unread []*acl.Error) {
	r := acl.NewReader("", log)
	for {
		m, err := r.Read()
		if e, ok := errors.AsType[*acl.Error](err); ok {
			unread = append(unread, e)
		} else if err == io.EOF {
			return messages, unread
		} else if err != nil {
			t.Fatal(err)
		} else {
			messages = append(messages, m)
		}
	}
}

// brief gives "line performative sender>receivers content" for each message, and then "line !" for each error.
func brief(t *testing.T, log io.Reader) string {
	messages, unread := readAll(t, log)
	var items []string
	for _, m := range messages {
		items = append(items, strings.TrimSpace(fmt.Sprintf("%d %s %s>%s %s", m.Line, m.Performative, m.Sender, strings.Join(m.Receivers, ","), m.Content)))
	}
	for _, e := range unread {
		items = append(items, fmt.Sprintf("%d !", e.Line))
	}
	return strings.Join(items, " | ")
}

const (
	ab    = "(request :sender a :receiver b"
	other = "(agree :sender b :receiver a)"
	spade = `<message to="b@x" from="a@x/4f2" thread="t1" metadata={'ontology': "it's", 'performative': 'request'}>`
)

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// records writes each text as a line of JSON, under a key.
func records(key string, texts ...string) string {
	var log strings.Builder
	for _, text := range texts {
		_ = json.NewEncoder(&log).Encode(map[string]string{key: text, "stream": "stdout"})
	}
	return log.String()
}

var logs = []struct{ name, log, want string }{
	{"identifiers", "(CFP\n :sender  ( agent-identifier :name a@h:1/J  :addresses (sequence http://h:7/acc ))\n :receiver  (set ( agent-identifier :name b ) (Agent-Identifier :resolvers (sequence (agent-identifier :name r)) :name \"c d\") )\n)", "1 cfp a@h:1/J>b,c d"},
	{"bare names", "(inform :sender 1a#2 :receiver (set @b c))", "1 inform 1a#2>@b,c"},
	{"list of names", "(inform :sender a :receiver (b c))", "1 inform a>b,c"},
	{"empty set", "(inform :sender a :receiver (set ))", "1 inform a>"},
	{"any case", "( Query_Ref :SENDER a :Receiver b)", "1 query-ref a>b"},
	{"CASA's colon", "( :request\n :act go\n :sender a\n :receiver b\n)", "1 request a>b"},
	{"value on the next line", "(request\n :sender a\n :receiver \nb\n :content two words\n)", "1 request a>b two words"},
	{"no parameters", "(INFORM\n)", "1 inform >"},
	{"unknown performative", "(haggle :sender a :receiver b)", "1 haggle a>b"},
	{"unknown performative, sender late", "(haggle :X-trace on :language sl :sender a :receiver b)", "1 haggle a>b"},
	{"unknown parameters", ab + ` :X-a (1 (2)) :X-b "x :sender c" :X-c)`, "1 request a>b"},

	{"among output", "up (main) {x}\n12:00 got " + ab + ")" + other + " done\n", "2 request a>b | 2 agree b>a"},
	{"prose", "retry (request failed) (inform) (see :a b) f(x) {\"level\": 1}\n" + other, "2 agree b>a"},
	{"not a message", "(df-agent-description :name (agent-identifier :name a) :protocol (set x))", ""},
	{"stray quote before", "he said \"hi\n" + other, "2 agree b>a"},
	{"stray bytes", "\xff\x00(request\x00 :sender a \xfe :receiver b \x1a)\x80", "1 request a>b"},
	{"no-break spaces", "(request\u00a0:sender a\u00a0:receiver\u00a0b)", "1 request a>b"},
	{"prefix on each line", "10:01 web | (request\n10:01 web |  :sender a\n10:02 web |  :receiver b )\n", "1 request a>b"},
	{"prefix and more on the first line", "[java] sent (request\n[java]  :sender a\n[java]  :receiver b\n[java] )\n", "1 request a>b"},
	{"prefix in brackets", "(web) | (request\n(web) |  :sender a\n(web) |  :receiver b )\n", "1 request a>b"},
	{"prefix, back to back", "w | (request\nw |  :sender a\nw |  :receiver b )(agree\nw |  :sender b\nw |  :receiver a )", "1 request a>b | 3 agree b>a"},
	{"prefix with no space", "#(request\n# :sender a\n# :receiver b\n#)", "1 request a>b"},
	{"prefix of varying width", "9.5s web | (request\n10.25s web |  :sender a\n10.25s web |  :receiver b )\n", "1 request a>b"},
	{"colour", "\x1b[32m" + ab + ")\x1b[0m", "1 request a>b"},
	{"coloured prefix on each line", "\x1b[36mweb-1  | \x1b[0m(REQUEST\n\x1b[36mweb-1  | \x1b[0m :sender a\n\x1b[36mweb-1  | \x1b[0m :receiver b )", "1 request a>b"},
	{"colour on each line", "\x1b[1;32m(REQUEST\x1b[0m\n\x1b[1;32m :sender a\x1b[m\x1b[K\n\x1b[1;32m :receiver b )", "1 request a>b"},
	{"Kubernetes' prefix", "2026-01-01T00:00:09.5Z stdout F (REQUEST\n2026-01-01T00:00:10.25Z stdout F  :sender a\n2026-01-01T00:00:10.3Z stdout F  :receiver b )", "1 request a>b"},
	{"CR line ends", "x\r(request\r :sender a\r :receiver b)\r" + other, "2 request a>b | 5 agree b>a"},
	{"CR line ends and a prefix", "x\rw | (request\rw |  :sender a\rw |  :receiver b)\r", "2 request a>b"},
	{"CR line ends, and JSON cut off", `{"performative": "cfp", "sender": "a` + "\r" + other, "2 agree b>a | 1 !"},
	{"CR in a progress bar", "10%\r20%\r30%\n" + other, "2 agree b>a"},
	{"values that start with a colon", "(request :sender :a :receiver :b :content :go)", "1 request :a>:b :go"},
	{"no value", "(request :content :sender a :receiver b)(request :content :X-a 1 :sender a :receiver b)", "1 request a>b | 1 request a>b"},

	{"escaped quote", ab + ` :content "say \"hi\" (")`, `1 request a>b say "hi" (`},
	{"backslash at the end", ab + ` :content "C:\tmp\" :language x)` + "\n" + ab + ` :content "y")`, `1 request a>b C:\tmp\ | 2 request a>b y`},
	{"backslash at the end, and the next string starts like an end", ab + ` :content "C:\" :language x)` + "\n" + ab + ` :content ") y")`, `1 request a>b C:\ | 2 request a>b ) y`},
	{"escaped quote before a bracket", ab + ` :content "\") ` + other + `")`, `1 request a>b ") ` + other},
	{"backslash at the very end", ab + ` :content "C:\")`, `1 request a>b C:\`},
	{"bare quotes", ab + ` :content "{"k": "v"}"` + "\n:ontology o\n)" + other, `1 request a>b {"k": "v"} | 3 agree b>a`},
	{"one bare quote", ab + ` :content "5" disk"` + "\n:ontology o\n)", `1 request a>b 5" disk`},
	{"bare quotes before a bracket", ab + ` :content "f("x") + 1"` + "\n:ontology o\n)", `1 request a>b f("x") + 1`},
	{"counted", ab + ` :content #5"a")\( :language x)`, `1 request a>b a")\(`},
	{"counted, saved with CRLF", ab + " :content #4\"a\r\nbc :language x)", "1 request a>b a\r\nbc"},
	{"unquoted content", ab + ` :content ((go "a)" :to (b))))`, `1 request a>b ((go "a)" :to (b)))`},
	{"Base64", ab + "\n:X-JADE-Encoding Base64\n :content \"rO0A/+==\" )", "1 request a>b rO0A/+=="},
	{"message in quoted content", ab + ` :content "` + other + `")`, "1 request a>b " + other},
	{"message in unquoted content", ab + " :content " + other + ")", "1 request a>b " + other},
	{"message on its own line in content", ab + " :content \"\n" + other + "\n\")", "1 request a>b \n" + other},
	{"message with bare quotes in content", ab + ` :content "(inform :content "x")" :language l)`, `1 request a>b (inform :content "x")`},
	{"JSON in content", ab + ` :content "{\"performative\": \"agree\"}")`, `1 request a>b {"performative": "agree"}`},

	{"cut off at the end", other + "\n" + ab, "1 agree b>a | 2 !"},
	{"cut off after its name", other + "\n(REQUEST", "1 agree b>a | 2 !"},
	{"cut off by the next", ab + "\n" + other, "2 agree b>a | 1 !"},
	{"cut off before a value", ab + " :content\n" + other + "\n" + other, "2 agree b>a | 3 agree b>a | 1 !"},
	{"cut off in a string", ab + " :content \"x\n" + ab + " :content \"y\")", "2 request a>b y | 1 !"},
	{"cut off in a name", "(request :sender (agent-identifier :name a\n" + other + "\n" + other, "2 agree b>a | 3 agree b>a | 1 !"},
	{"miscounted", ab + ` :content #99"x)` + "\n" + other, "2 agree b>a | 1 !"},
	{"other output inside", "(request\n :sender a\nAgent b is up\n :receiver b)\n" + other, "5 agree b>a | 1 !"},
	{"two senders", "(request :sender a :sender c :receiver b)", "1 !"},
	{"agent with no name", "(request :sender (agent-identifier :addresses x) :receiver b)", "1 !"},
	{"escaped line ends", `(REQUEST\n :sender a\n :receiver b)`, "1 !"},
	{"line ends as syslog escapes them", "(request#1) (REQUEST#012 :sender a#012 :receiver b)", "1 !"},
	{"too deep", ab + " :content " + strings.Repeat("(", acl.MaxDepth) + strings.Repeat(")", acl.MaxDepth) + ")\n" + other, "2 agree b>a | 1 !"},

	{"JSON", `{"performative": "REQUEST", "sender": "a", "receiver": "b", "content": "\u00e9\n(x"}` + "\n" + `{"sender": {"name": "b"}, "receivers": [{"name": "a"}, "c"], "content": {"k": [1]}, "performative": "agree"}`, "1 request a>b é\n(x | 2 agree b>a,c {\"k\": [1]}"},
	{"JSON array", "[\n  {\n    \"performative\": \"cfp\",\n    \"sender\": \"a\",\n    \"receiver\": null\n  }\n]", "2 cfp a>"},
	{"JSON in a record", `{"time": 1, "msg": {"performative": "cfp", "sender": "a", "receiver": "b"}}`, "1 cfp a>b"},
	{"JSON in an envelope", `{"sender": "x", "receiver": "y", "body": {"performative": "cfp", "sender": "a", "receiver": "b"}}`, "1 cfp a>b"},
	{"ACL in a logger's string", "\n" + `{"at": "f(x", "text": "got (REQUEST\n :sender a\n :receiver b\n :content \"x) \\\"y\" )` + other + `"}` + "\n" + other, `2 request a>b x) "y | 2 agree b>a | 3 agree b>a`},
	{"JSON in a logger's string", `{"log": {"text": "{\"performative\": \"cfp\", \"sender\": \"a\", \"receiver\": \"b\"}\n"}}`, "1 cfp a>b"},
	{"cut off in a logger's string", `{"text": "` + ab + `", "more": ")"}` + "\n" + other, "2 agree b>a | 1 !"},
	{"ACL in what only looks like a record", `{"text": "` + ab + ` :content "x")"}`, "1 request a>b x"},
	{"ACL in JSON content", `{"performative": "proxy", "sender": "a", "receiver": "b", "content": "` + other + `"}`, "1 proxy a>b " + other},
	{"JSON cut off", `{"performative": "cfp", "sender": "a` + "\n" + `{"performative": "cfp", "sender": "a"` + "\n" + other, "3 agree b>a | 1 ! | 2 !"},
	{"JSON with a trailing comma", `{"performative": "cfp",}`, "1 !"},
	{"JSON with no performative", `{"sender": "a", "receiver": "b"}`, "1 !"},
	{"Python dictionary", `{'performative': 'cfp', 'sender': 'a'}`, "1 !"},

	{"Docker", records("log", "up (\n", "(REQUEST\n", " :sender a\n", " :receiver b )(AGREE\n", " :sender b :receiver a )\n", other), "2 request a>b | 4 agree b>a | 6 agree b>a"},
	{"Docker splits a long line", records("log", ab+` :content "on`, "e\")\n"), "1 request a>b one"},
	{"Docker, with an error in between", records("log", ab+"\n") + `{"log":"oops\n","stream":"stderr"}` + "\n" + records("log", ")"), "1 request a>b"},
	{"Docker, cut off", records("log", "(REQUEST\n", " :sender a\n", other+"\n", ab) + other, "3 agree b>a | 5 agree b>a | 1 ! | 4 !"},
	{"Docker around a structured log", records("log", records("msg", other)), "1 agree b>a"},
	{"Docker around SPADE", records("log", spade+"\n", "go\n", "</message>\n"), "1 request a@x>b@x go"},
	{"journald", records("MESSAGE", "(REQUEST", ":sender a", ":receiver b)"), "1 request a>b"},

	{"SPADE", "got " + spade + "\n" + other + "\n</message>" + spade + "</message>", "1 request a@x>b@x " + other + " | 3 request a@x>b@x"},
	{"SPADE with a prefix", "w | " + spade + "\nw | go\nw | on\nw | </message>", "1 request a@x>b@x go\non"},
	{"SPADE's template", `<template to="None" from="None" thread="None" metadata={'performative': 'cfp'}></template>`, ""},
	{"SPADE with no sender", `<message to="b" from="None" thread="None" metadata={'performative': 'cfp'}></message>`, "1 cfp >b"},
	{"SPADE with no performative", `<message to="b" from="a" thread="None" metadata={}></message>`, "1 !"},
	{"SPADE as an envelope", `<message to="b" from="a" thread="None" metadata={}>` + "\n" + other + "\n</message>", "2 agree b>a"},
	{"SPADE cut off", spade + "\ngo\n" + spade + "</message>\n" + spade[:len(spade)-5], "3 request a@x>b@x | 1 ! | 4 !"},

	{"GAMA", "got message[sender: a0; receivers: [b0, c(1)]; performative: accept_proposal; content: [go :-], 2]; content] ok", "1 accept-proposal a0>b0,c(1) [go :-], 2]"},
	{"GAMA with no closing words", "message[sender: a; receivers: [b]; performative: cfp; content: [[1]]] [x]\n" + other, "1 cfp a>b [[1]] | 2 agree b>a"},
	{"GAMA's plain message", "message[sender: a; content: [x]]", ""},
	{"GAMA cut off", "message[sender: a; receivers: [b\nmessage[sender: a; receivers: [b]; performative: cfp; content: [x\n" + other, "3 agree b>a | 1 ! | 2 !"},

	{"UTF-16 appended", other + "\n" + utf16(unicode.LittleEndian, ab+")\r\n"+ab+")\r\n")[2:] + other, "1 agree b>a | 4 agree b>a | 2 !"},
	{"UTF-16 appended with its mark", other + "\n" + utf16(unicode.BigEndian, `{"performative": "cfp"}`), "1 agree b>a | 2 !"},
	{"appended to UTF-16", utf16(unicode.LittleEndian, other+"\n") + ab + ")\n", "1 agree b>a | 2 !"},
	{"appended to UTF-16, out of step", utf16(unicode.BigEndian, other+"\n") + " " + ab + ")\n", "1 agree b>a | 2 !"},
	{"gzip appended", other + "\n\x1f\x8b\x08\x00", "1 agree b>a | 2 !"},
	{"a hole", strings.Repeat("\x00", 100) + other, "1 agree b>a"},
	{"Japanese output", "エージェントがきどうしました ═══════\n" + other, "2 agree b>a"},
}

func TestLogs(t *testing.T) {
	for _, test := range logs {
		t.Run(test.name, func(t *testing.T) {
			if got := brief(t, strings.NewReader(test.log)); got != test.want {
				t.Errorf("%s\n got %q\nwant %q", test.log, got, test.want)
			}
			if got := brief(t, iotest.OneByteReader(strings.NewReader(test.log))); got != test.want {
				t.Errorf("a byte at a time: got %q", got)
			}
		})
	}
}

func TestHoweverItWasSaved(t *testing.T) {
	const clean = "(request\n :sender zoë\n :receiver b\n :reply-to c\n :conversationID 1\n :reply-with 2\n :in-reply-to 3\n :protocol p\n)\n" +
		`{"performative": "request", "sender": "zoë", "receiver": "b", "reply_to": "c", "conversation_id": 1, "replyWith": "2", "in-reply-to": "3", "protocol": "p"}`
	first := acl.Message{
		Line: 1, Performative: "request", Sender: "zoë", Receivers: []string{"b"}, ReplyTo: []string{"c"},
		ConversationID: "1", ReplyWith: "2", InReplyTo: "3", Protocol: "p",
	}
	second := first
	second.Line = 10
	for name, log := range map[string]string{
		"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "BOM": "\ufeff" + clean,
		"tabs": strings.ReplaceAll(clean, " ", "\t"), "UTF-16LE": utf16(unicode.LittleEndian, clean), "UTF-16BE": utf16(unicode.BigEndian, clean),
		"CR": strings.ReplaceAll(clean, "\n", "\r"),
	} {
		got, unread := readAll(t, strings.NewReader(log))
		if diff := cmp.Diff([]acl.Message{first, second}, got); diff != "" || unread != nil {
			t.Errorf("%s: %v\n%s", name, unread, diff)
		}
	}
}

func TestAnIDStandsInForReplyWith(t *testing.T) {
	for members, want := range map[string]string{
		`"id": 7`: "7", `"messageId": "m"`: "m", `"msg_id": "m"`: "m", `"reply-with": "q", "id": 7`: "q", `"valid": true`: "",
	} {
		got, _ := readAll(t, strings.NewReader(`{"performative": "cfp", `+members+`}`))
		if len(got) != 1 || got[0].ReplyWith != want {
			t.Errorf("%s: got %+v, want reply-with %q", members, got, want)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	for _, form := range []string{ab + ` :content "%s")`, `{"performative": "request", "content": "%s"}`} {
		room := acl.MaxSize - len(form) + len("%s")
		for size, want := range map[int]int{room: 0, room + 1: 1} {
			messages, unread := readAll(t, strings.NewReader(fmt.Sprintf(form, strings.Repeat("x", size))+"\n"+other))
			if len(unread) != want || len(messages) != 2-want || want == 1 && !strings.Contains(unread[0].Reason, "16 MiB") {
				t.Errorf("%s with %d bytes: %d messages, and %v", form, size, len(messages), unread)
			}
		}
	}
}

// Following a live log depends on it.
func TestAMessageComesWithItsLastByte(t *testing.T) {
	more := errors.New("it read past the message")
	for _, text := range []string{other, ab + ` :content "x")`, `{"performative": "cfp"}`, spade + "</message>", records("log", other),
		"message[sender: a; receivers: [b]; performative: cfp; content: x; content]",
	} {
		r := acl.NewReader("", io.MultiReader(strings.NewReader(text), readerFunc(func() error { t.Errorf("%s: %v", text, more); return more })))
		if _, err := r.Read(); err != nil {
			t.Error(err)
		}
	}
}

type readerFunc func() error

func (f readerFunc) Read([]byte) (int, error) { return 0, f() }

func TestAFailedReadIsNotTheEnd(t *testing.T) {
	r := acl.NewReader("", iotest.ErrReader(io.ErrClosedPipe))
	if _, err := r.Read(); err != io.ErrClosedPipe {
		t.Errorf("got %v", err)
	}
}

func TestUndelivered(t *testing.T) {
	for content, want := range map[string]string{
		`((action (agent-identifier :name a) (ACLMessage)) (MTS-error ( agent-identifier :name b@h/J ) (internal-error "gone")))`: "b@h/J",
		"(MTS-error": "", "(MTS-error (": "", "(MTS-error)": "", "already-registered": "",
	} {
		if got := (acl.Message{Content: content}).Undelivered(); got != want {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}

func TestConversations(t *testing.T) {
	for log, want := range map[string]string{
		ab + " :conversation-id :x)": ":x", ab + " :conversation-id :x :reply-with q)": ":x", ab + " :conversation-id :language x)": "",
		spade + "</message>": "t1", strings.Replace(spade, "{", "{'conversation_id': 'c', ", 1) + "</message>": "c",
	} {
		if got, _ := readAll(t, strings.NewReader(log)); len(got) != 1 || got[0].ConversationID != want {
			t.Errorf("%s: got %+v, want conversation %q", log, got, want)
		}
	}
}

func TestAMessageInAnotherFormIsNoticed(t *testing.T) {
	for text, want := range map[string]int{
		`<fipa-message act="request">`: 2, "{ performative: 'cfp', sender: 'a' }": 2, "Message(performative=cfp)": 2,
		"w | {\nw |  \"performative\": \"cfp\"\nw | }": 3, records("log", "{ performative: 'cfp' }"): 2,
		"a performative came: fine": 0, `{"performative": "cfp"}`: 0, spade + "</message>": 0,
	} {
		r := acl.NewReader("", strings.NewReader(other+"\n"+text))
		for err := error(nil); err != io.EOF; {
			_, err = r.Read()
		}
		if got := r.Skipped(); got != want {
			t.Errorf("%s: line %d, want %d", text, got, want)
		}
	}
}

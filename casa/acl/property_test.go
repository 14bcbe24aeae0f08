package acl_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/casa/acl"
)

var (
	pieces = rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		`"`, `\`, "(", ")", "{", "}", " ", "\n", "\r\n", "#3", ":sender", " :content ", "\u00a0", "set", other, `{"performative": "cfp"}`,
	}))
	texts = rapid.Map(rapid.SliceOfN(pieces, 0, 5), func(parts []string) string { return strings.Join(parts, "") })
	names = texts.Filter(func(s string) bool { return s != "" })

	messages = rapid.Custom(func(t *rapid.T) acl.Message {
		return acl.Message{
			Performative: rapid.SampledFrom([]string{"request", "accept-proposal", "cfp", "haggle"}).Draw(t, "performative"),
			Sender:       names.Draw(t, "sender"), Receivers: rapid.SliceOfN(names, 0, 3).Draw(t, "receivers"),
			ReplyTo: rapid.SliceOfN(names, 0, 1).Draw(t, "reply-to"), Content: texts.Draw(t, "content"), Protocol: texts.Draw(t, "protocol"),
			ConversationID: texts.Draw(t, "conversation"), ReplyWith: texts.Draw(t, "reply-with"), InReplyTo: texts.Draw(t, "in-reply-to"),
		}
	})
)

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, log := rapid.SliceOfN(messages, 1, 4).Draw(t, "messages"), ""
		for i, m := range want {
			log += rapid.SampledFrom([]string{"", "\n", "\nINFO (main) \"", "\n12:00:01 got: "}).Draw(t, "noise")
			want[i].Line = 1 + strings.Count(log, "\n")
			if want[i].Line == 1 {
				want[i].Line += strings.Count(log, "\r")
			}
			if rapid.Bool().Draw(t, "JSON") {
				object, _ := json.Marshal(m)
				log += string(object)
			} else {
				log += m.String()
			}
		}
		got, unread := readAll(t, strings.NewReader(log))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || unread != nil {
			t.Fatalf("%s\n%v\n%s", log, unread, diff)
		}
	})
}

// Wherever a message is cut, that is reported, and the messages after it are read.
func TestEveryCut(t *testing.T) {
	const jade = `(REQUEST
 :sender  ( agent-identifier :name a@h/J  :addresses (sequence http://h/acc ))
 :receiver  (set ( agent-identifier :name b@h/J ) )
 :content  "((sell \"x\"))" 
 :reply-with  R1  :protocol  fipa-request
 :conversation-id  C1 )`
	const object = `{"performative": "request", "sender": {"name": "a"}, "receiver": ["b"], "content": "\"x\""}`
	for whole, from := range map[string]int{jade: len("(REQUEST"), object: len(`{"performative":`)} {
		intact, _ := readAll(t, strings.NewReader(whole))
		for _, between := range []string{"\n", "\n12:00 got "} {
			for cut := from; cut < len(whole); cut++ {
				got, unread := readAll(t, strings.NewReader(whole[:cut]+strings.Repeat(between+whole, 2)))
				if !cmp.Equal(got, append(intact, intact...), cmpopts.IgnoreFields(acl.Message{}, "Line")) || len(unread) != 1 || unread[0].Line != 1 {
					t.Errorf("%q, then %q: %v, and %v", whole[:cut], between, got, unread)
				}
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, test := range logs {
		f.Add(test.log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		if whole, slow := brief(t, strings.NewReader(log)), brief(t, iotest.OneByteReader(strings.NewReader(log))); whole != slow {
			t.Fatalf("at once: %q\na byte at a time: %q", whole, slow)
		}
		messages, _ := readAll(t, strings.NewReader(log))
		for _, m := range messages {
			m.Undelivered()
			m.Line, m.Performative = 1, "request" // JSON can hold a performative that the string form cannot
			if again, unread := readAll(t, strings.NewReader(m.String())); m.String() != "(request)" && !cmp.Equal(again, []acl.Message{m}) {
				t.Fatalf("%#v is read back as %#v, with %v", m, again, unread)
			}
		}
	})
}

// Text that keeps looking like the start of a message must still be read in linear time: compare the two sizes.
func BenchmarkAwkwardText(b *testing.B) {
	for i, unit := range []string{
		"(", "{", `{"a":`, `{"a":"`, `{"a":1, `, `(x :a "`, `(x :a (`, `(x :a b `, `(x :a \"`, `(x :a "\" `, `(x :a #99999"`, `(x :a ("`,
		ab + " ", ab + ` :content "`, ab + ` :content (`, ab + ` :content ("`, ab + ` :content "\" `, ab + ` :content #30000"`, `(request :a \"`, `(cfp :a ( \"`,
		spade, spade[:20], "message[sender: ", "message[sender: a; receivers: [b]; performative: c; content: [", records("log", ab+` :content "`), "{\x00\"\x00", "\x1b[1",
	} {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(i, "/", size), func(b *testing.B) {
				log := strings.Repeat(unit, size/len(unit))
				b.SetBytes(int64(len(log)))
				for b.Loop() {
					readAll(b, strings.NewReader(log))
				}
			})
		}
	}
}

package area

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sccheck/sccheck/internal/wire"
)

func TestAMessageThatIsTooLong(t *testing.T) {
	f := listening(t, Config{})
	alice, bob := f.agent("alice"), f.agent("bob")
	const frame = "(inform :receiver bob :content %s)"
	longest := strings.Repeat("x", wire.MaxMessage-len(frame)+len("%s"))
	alice.say(frame, longest)
	bob.hear("inform alice>bob " + longest)
	alice.say(frame, longest+"x")
	alice.hear("refuse lac>alice the message is longer")
	alice.hearEnd()
	bob.hearNothing()
}

// The tests in a bubble have a clock that stands still while any goroutine can run.

func TestAClientThatHasStoppedReadingHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := inProcess(t, Config{Log: io.Discard})
		alice, bob := f.member("alice"), f.member("bob")
		f.member("deaf")
		f.member("mute").Write([]byte(`(inform :receiver room :content "half`))
		alice.say("(inform :receiver room :content unread)")
		bob.hear("inform alice>room unread")
		time.Sleep(patience)
		start, filler := time.Now(), strings.Repeat("x", 1<<19)
		for i := range MaxQueue/len(filler) + 4 {
			alice.say("(inform :receiver room :content %d%s)", i, filler)
			bob.hear(fmt.Sprint("inform alice>room ", i, "x"))
		}
		if delay := time.Since(start); delay != 0 {
			t.Errorf("the others waited %v", delay)
		}
		if dropped := f.reported(Dropped); !strings.Contains(dropped, "deaf was disconnected") || strings.Contains(dropped, "bob") {
			t.Errorf("reported: %s", dropped)
		}
	})
}

func TestAQueueThatFillsAtOnceIsWaitedForOneSecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := inProcess(t, Config{})
		f.agent("deaf")
		time.Sleep(time.Minute)
		start := time.Now()
		f.exclusively(func() { f.send(f.agents["deaf"], make([]byte, MaxQueue+1)) })
		if delay := time.Since(start); delay != patience || f.reported(Dropped) == "" {
			t.Errorf("after %v, it reported %q", delay, f.reported(Dropped))
		}
	})
}

func TestAFullQueueWaitsForAClientThatKeepsReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := inProcess(t, Config{})
		bob := f.agent("bob")
		const size, count = 1 << 20, MaxQueue>>20 + 8
		go func() {
			for range count {
				f.exclusively(func() { f.send(f.agents["bob"], make([]byte, size)) })
			}
		}()
		for range count {
			time.Sleep(patience / 2)
			_, err := io.CopyN(io.Discard, bob, size)
			must(t, err)
		}
		bob.hearNothing()
	})
}

func TestSilentConnectionsKeepNobodyOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := inProcess(t, Config{})
		alice, oldest, second := f.agent("alice"), f.connect(), f.connect()
		for range MaxConnections - 3 {
			f.connect()
		}
		f.agent("bob")
		oldest.hearEnd()
		second.hear("refuse lac> no message named an agent")
		alice.hearNothing()
	})
}

func TestAFullRecordIsForgottenAndSaysSo(t *testing.T) {
	f := inProcess(t, Config{Log: io.Discard})
	alice := f.agent("alice")
	f.exclusively(func() { f.ledger.text = MaxRecordText - 3 })
	for _, content := range []string{"a", "long", "b"} {
		alice.say("(request :receiver alice :content %s)", content)
		alice.hear("request")
	}
	f.wantReported(Forgot, "the record is full, so the observer forgets 2 commitments")
	if s := f.Snapshot(); s.TotalOpen != 1 || s.Commitments[0].Content != "b" || s.Commitments[0].Added != s.TotalMessages {
		t.Errorf("the record has %v", s.Commitments)
	}
}

// FuzzArea gives two members' streams to an area. Whatever they hold, the area goes on, neither speaks as the other or
// as a third member, and the log can be read and has the commitments of the record.
func FuzzArea(f *testing.F) {
	f.Add("(cfp :receiver room :reply-with a :conversation-id c)", `{"performative": "propose", "receiver": "room", "in-reply-to": "a"}`)
	f.Add("(request :receiver (set bob lac room x) :content withdraw)", "(agree :receiver alice)(failure :receiver alice@local :x-echo 1)")
	f.Add(`(inform :sender carol :receiver carol :content #2"")`, "(request :receiver lac :content (resolve bob) :id 7)\n{\"a")
	f.Add("(subscribe :receiver bob :reply-to carol)(cancel :receiver room)", `{"performative": "inform", "sender": "lac", "content": "peer", "x-area": "b"}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		area := inProcess(t, Config{})
		carol := area.member("carol")
		names, streams := []string{"alice", "bob"}, []string{first, second}
		clients := []*client{area.member(names[0]), area.member(names[1])}
		for i, c := range clients {
			var left chan struct{}
			area.exclusively(func() { left = area.agents[names[i]].left })
			go io.Copy(io.Discard, c)
			c.Write([]byte(streams[i]))
			c.Close()
			<-left
			carol.say("(inform :receiver carol :content end)")
			for e := carol.hear(""); e.Sender != "carol" || e.Content != "end"; e = carol.hear("") {
				if e.Sender != names[i] {
					t.Fatalf("%s has sent %v", names[i], e)
				}
			}
		}
		if record, log := debts(area.Record()), area.replayed(); record != log {
			t.Fatalf("the record has %q, and the log %q:\n%s", record, log, area.logged())
		}
	})
}

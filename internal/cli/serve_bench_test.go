package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const crowd = 100

// A pattern is how a crowd talks.
type pattern string

const (
	// Each member sends requests to the next, who answers each with an inform, and a copy to the member that never reads.
	conversations pattern = "conversations"
	// Each member sends informs to the domain, so each message is delivered 100 times.
	rebroadcasts pattern = "rebroadcasts"
)

// A member is a client that does as little as it can, since it shares the cores with the area.
type member struct {
	*net.TCPConn
	in *bufio.Reader
}

func join(t testing.TB, address, name string) member {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	conn.SetDeadline(time.Now().Add(5 * time.Minute))
	m := member{conn.(*net.TCPConn), bufio.NewReaderSize(conn, 64<<10)}
	fmt.Fprintf(m, `{"performative":"request","sender":%q,"receiver":"room","content":"join"}`, name)
	if _, err := m.in.ReadSlice('\n'); err != nil {
		t.Fatal(err)
	}
	return m
}

// The content of each message is the number of its sender, and its place among that sender's messages of its kind.
const crowdMessage = `{"performative":%q,"receiver":%s,"content":"#%02d%07d","conversation-id":"%s"}` + "\n"

func (m member) speak(self, count int, p pattern) {
	for n := range count {
		if p == rebroadcasts {
			fmt.Fprintf(m, crowdMessage, "inform", `"room"`, self, n, "news")
		} else {
			fmt.Fprintf(m, crowdMessage, "request", fmt.Sprintf(`"m%d"`, (self+1)%crowd), self, n, fmt.Sprint(self, "-", n))
		}
	}
}

// listen reads all that is due, and fails if any is missing or out of order.
func (m member) listen(self, due int) error {
	var informs, requests [crowd]int // how many have come from each
	for range due {
		line, err := m.in.ReadSlice('\n')
		content := line[bytes.IndexByte(line, '#')+1:]
		if err != nil || len(content) == len(line) {
			return fmt.Errorf("m%d read %q: %v", self, line, err)
		}
		number := 0
		for _, digit := range content[:9] {
			number = number*10 + int(digit-'0')
		}
		from, n, count := number/1e7, number%1e7, &informs
		if bytes.HasPrefix(line, []byte(`{"performative":"request"`)) {
			count = &requests
			fmt.Fprintf(m, crowdMessage, "inform", fmt.Sprintf(`["m%d","deaf"]`, from), self, n, fmt.Sprint(from, "-", n))
		}
		if n != count[from] {
			return fmt.Errorf("m%d got message %d of m%d in place of %d", self, n, from, count[from])
		}
		count[from]++
	}
	return nil
}

// runCrowd has 100 members exchange messages, while one more never reads and another dies in mid-message. It returns
// how long that took, and how long observe takes for the log.
func runCrowd(t testing.TB, p pattern, messages int) (serving, observing time.Duration) {
	log := filepath.Join(t.TempDir(), "log")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	stopped := make(chan Status)
	go func() {
		stopped <- Main(ctx, []string{"serve", "--json", "--domain", "room", "--log", log}, nil, out, out)
	}()
	var addresses struct{ Listen string }
	if err := json.NewDecoder(printed).Decode(&addresses); err != nil {
		t.Fatal(err)
	}
	go io.Copy(io.Discard, printed)
	defer out.Close()

	deaf, victim := join(t, addresses.Listen, "deaf"), join(t, addresses.Listen, "victim")
	defer deaf.Close()
	var members []member
	for i := range crowd {
		members = append(members, join(t, addresses.Listen, fmt.Sprint("m", i)))
		defer members[i].Close()
	}
	each, due := messages/crowd/2, messages/crowd
	if p == rebroadcasts {
		each, due = messages/crowd, messages/crowd*(crowd-1)
	}
	start := time.Now()
	var talk sync.WaitGroup
	fmt.Fprint(victim, `{"performative":"inform","receiver":"room","content":"cut o`)
	for i, m := range members {
		talk.Go(func() { m.speak(i, each, p) })
		talk.Go(func() {
			if err := m.listen(i, due); err != nil {
				t.Error(err)
			}
		})
	}
	victim.SetLinger(0) // a reset, as when a process is killed with input unread
	victim.Close()
	talk.Wait()
	serving = time.Since(start)
	if stop(); <-stopped != OK {
		t.Error("serve failed")
	}

	var summary strings.Builder
	start = time.Now()
	status := Main(t.Context(), []string{"observe", log}, nil, &summary, &summary)
	if joins := 2 * (crowd + 2); status != OK || !strings.Contains(summary.String(), grouped(messages+joins)+" messages made") {
		t.Errorf("observe gives %d:\n%.1000s", status, &summary)
	}
	return serving, time.Since(start)
}

func TestACrowdLosesNothing(t *testing.T) {
	for _, p := range []pattern{conversations, rebroadcasts} {
		runCrowd(t, p, 2_000)
	}
}

func BenchmarkServe(b *testing.B) {
	const messages = 100_000
	for _, p := range []pattern{conversations, rebroadcasts} {
		b.Run(string(p), func(b *testing.B) {
			var serving, observing time.Duration
			for b.Loop() {
				s, o := runCrowd(b, p, messages)
				serving, observing = serving+s, observing+o
			}
			b.ReportMetric(float64(b.N*messages)/serving.Seconds(), "messages/s")
			b.ReportMetric(observing.Seconds()/serving.Seconds(), "of-observe")
		})
	}
}

package cli

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

// jadeLog is a log as JADE prints it, made as it is read. A request, an agree and an inform make a conversation, and
// a thousand of those are open at a time.
type jadeLog struct {
	left, written int
	text          bytes.Buffer
	atEnd         func()
}

func (l *jadeLog) Read(p []byte) (int, error) {
	const batch = 1000
	for ; l.text.Len() < len(p) && l.left > 0; l.left, l.written = l.left-1, l.written+1 {
		stage, conversation := l.written/batch%3, l.written/(3*batch)*batch+l.written%batch
		from, to := fmt.Sprint("seller", conversation%50), "buyer"
		rest := fmt.Sprintf(":reply-with  buyer@host:1099/JADE%d  :in-reply-to  R%d_0", l.written, conversation)
		if stage == 0 {
			from, to, rest = to, from, fmt.Sprintf(":content  \"(deliver parcel-%d)\" \n :reply-with  R%[1]d_0", conversation)
		}
		fmt.Fprintf(&l.text, `(%s
 :sender  ( agent-identifier :name %s@host:1099/JADE )
 :receiver  (set ( agent-identifier :name %s@host:1099/JADE ) )
 %s  :protocol  fipa-request
 :conversation-id  C1349810573_buyer_%d )
`, [...]string{"REQUEST", "AGREE", "INFORM"}[stage], from, to, rest, conversation)
	}
	if l.text.Len() == 0 && l.atEnd != nil {
		l.atEnd()
	}
	return l.text.Read(p)
}

// observeJade gives the summary of a log, and the bytes that were live when all of it had been read.
func observeJade(t testing.TB, messages int) (summary string, live uint64) {
	var out strings.Builder
	log := &jadeLog{left: messages, atEnd: func() {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		live = stats.HeapAlloc
	}}
	Main(t.Context(), []string{"observe", "-"}, log, &out, &out)
	if !strings.Contains(out.String(), grouped(messages)+" messages made") {
		t.Fatalf("not every message was read:\n%.1000s", out.String())
	}
	return out.String(), live
}

// The times include the making of the log, which make-only gives alone.
func BenchmarkObserve(b *testing.B) {
	for _, messages := range []int{100_000, 1_000_000} {
		run := func(name string, work func(*testing.B)) {
			b.Run(fmt.Sprint(name, "/", messages), func(b *testing.B) {
				for b.Loop() {
					work(b)
				}
				b.ReportMetric(float64(b.N*messages)/b.Elapsed().Seconds(), "messages/s")
			})
		}
		run("make-only", func(*testing.B) { io.Copy(io.Discard, &jadeLog{left: messages}) })
		run("summary", func(b *testing.B) {
			_, live := observeJade(b, messages)
			b.ReportMetric(float64(live)/(1<<20), "live-MiB")
		})
	}
}

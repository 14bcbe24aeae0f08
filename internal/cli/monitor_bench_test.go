package cli

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"
)

// paymentLog is a log of the payment example, made as it is read. Ten thousand conversations are open at a time, and
// in every other batch of those the client has to ask again for its receipt.
type paymentLog struct {
	left, written int
	text          bytes.Buffer
}

const openPayments = 10_000

var paymentRounds = []string{"pay", "charge", "charged", "paid", "pay", "charge", "charged", "paid", "pay", "paid"}

func (l *paymentLog) Read(p []byte) (int, error) {
	for ; l.text.Len() < len(p) && l.left > 0; l.left, l.written = l.left-1, l.written+1 {
		round := l.written / openPayments
		message, batch := paymentRounds[round%10], round/10*2+min(round%10/4, 1)
		conversation := batch*openPayments + l.written%openPayments
		client := fmt.Sprint("web-", conversation%50)
		ends := map[string][2]string{"pay": {client, "billing"}, "charge": {"billing", "cards"}, "charged": {"cards", "billing"}, "paid": {"billing", client}}[message]
		fmt.Fprintf(&l.text, `{"level": "info", "conversation": "order-%d", "message": %q, "from": %q, "to": %q, "with": {"key": "%016x"}}`+"\n",
			conversation, message, ends[0], ends[1], uint64(conversation)*0x9e3779b97f4a7c15)
	}
	return l.text.Read(p)
}

// BenchmarkMonitor gives the rate as a share of observe's on as many messages. Both include the making of their logs.
// Its memory is all that the process has taken from the system, so run it alone.
func BenchmarkMonitor(b *testing.B) {
	for _, records := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			var monitoring, observing time.Duration
			var memory runtime.MemStats
			for b.Loop() {
				var out strings.Builder
				debug.FreeOSMemory()
				began := time.Now()
				Main(b.Context(), []string{"monitor", "idempotent-payment", "-"}, &paymentLog{left: records}, &out, &out)
				monitoring += time.Since(began)
				if want := fmt.Sprintf("OK: %s finished.", grouped(records/5)); !strings.Contains(out.String(), want) {
					b.Fatalf("want %q:\n%.1000s", want, out.String())
				}
				runtime.ReadMemStats(&memory)

				began = time.Now()
				Main(b.Context(), []string{"observe", "-"}, &jadeLog{left: records}, io.Discard, io.Discard)
				observing += time.Since(began)
			}
			b.ReportMetric(float64(b.N*records)/monitoring.Seconds(), "records/s")
			b.ReportMetric(observing.Seconds()/monitoring.Seconds(), "x-observe")
			b.ReportMetric(float64(memory.Sys)/1e6, "MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

package child

import (
	"io"
	"strings"
	"sync"
)

const tailBytes, tailLines = 4 << 10, 12

// tail keeps the end of a stream.
type tail struct {
	mutex sync.Mutex
	text  []byte
	ended chan struct{}
}

func (t *tail) keep(stream io.Reader) {
	defer close(t.ended)
	_, _ = io.Copy(t, stream) // it ends when the pipe does
}

func (t *tail) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, p[max(0, len(p)-tailBytes):]...)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	lines := strings.Split(strings.TrimSpace(string(t.text)), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

func TestMainWithGivesItsEngineTheFlags(t *testing.T) {
	var calls int
	engine := func(ctx context.Context, j *job.Job, opts props.Options) (*props.Result, error) {
		calls++
		_, timed := ctx.Deadline()
		if !timed || opts.Workers != 3 || !opts.NoReduction || opts.MaxStates != 70 || opts.MaxMemory != 3<<29 {
			t.Errorf("deadline %v, options %+v", timed, opts)
		}
		return nil, errors.New("the engine broke")
	}
	args := strings.Fields("check contract-net --workers 3 --reduce none --max-states 70 --max-memory 1.5GiB --timeout 1h")
	var out, errOut strings.Builder
	status := MainWith(t.Context(), engine, args, strings.NewReader(""), &out, &errOut)
	if calls != 2 || status != BadInput || out.Len() > 0 || !strings.Contains(errOut.String(), "contract-net (punctual): the engine broke") {
		t.Errorf("%d calls, exit code %d, output %q, errors %q", calls, status, &out, &errOut)
	}
}

func TestAnInterruptionEndsTheWaitForInput(t *testing.T) {
	for _, command := range []string{"check", "graph", "show", "replay"} {
		ctx, cancel := context.WithCancel(t.Context())
		silent, typist := io.Pipe()
		go func() {
			_, _ = typist.Write([]byte(" ")) // it returns once the command is reading
			cancel()
		}()
		var errOut strings.Builder
		if status := Main(ctx, []string{command, "-"}, silent, io.Discard, &errOut); status != Undecided {
			t.Errorf("%s: exit code %d, errors %q", command, status, &errOut)
		}
		typist.Close()
	}
}

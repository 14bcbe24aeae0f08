// Package faketest stands in for a test, so that tests and examples can look at how a helper fails.
package faketest

import (
	"context"
	"flag"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

// T writes failures to Errors, and other messages to Logs, if that is set. It has only the methods that the helpers use.
type T struct {
	testing.TB
	Errors, Logs io.Writer
}

// Failure gives all that a function reports as errors, or "". Rapid leaves no file for them.
func Failure(real testing.TB, f func(testing.TB)) string {
	if err := flag.Set("rapid.nofailfile", "true"); err != nil {
		real.Fatal(err)
	}
	var errors strings.Builder
	done := make(chan struct{})
	go func() {
		defer close(done)
		f(T{Errors: &errors, Logs: real.Output()})
	}()
	<-done
	return errors.String()
}

func (T) Helper()                  {}
func (T) Name() string             { return "TestJob" }
func (T) Context() context.Context { return context.Background() }
func (T) FailNow()                 { runtime.Goexit() }

func (t T) Error(args ...any)                 { fmt.Fprintln(t.Errors, args...) }
func (t T) Errorf(format string, args ...any) { t.Error(fmt.Sprintf(format, args...)) }
func (t T) Fatal(args ...any)                 { t.Error(args...); t.FailNow() }
func (t T) Fatalf(format string, args ...any) { t.Fatal(fmt.Sprintf(format, args...)) }

func (t T) Logf(format string, args ...any) {
	if t.Logs != nil {
		fmt.Fprintf(t.Logs, format+"\n", args...)
	}
}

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

// fake has only the methods that the helpers and rapid use.
type fake struct {
	testing.TB
	errors *strings.Builder
	logs   io.Writer
}

// Failure is [Run] within a real test.
func Failure(t testing.TB, test func(testing.TB)) string { return Run(t.Output(), test) }

// Run gives all that a test reports as errors, or "". Rapid leaves no file for them.
func Run(logs io.Writer, test func(testing.TB)) string {
	if err := flag.Set("rapid.nofailfile", "true"); err != nil {
		panic(err)
	}
	t := fake{errors: new(strings.Builder), logs: logs}
	done := make(chan struct{})
	go func() {
		defer close(done)
		test(t)
	}()
	<-done
	return t.errors.String()
}

func (fake) Helper()                  {}
func (fake) Name() string             { return "TestJob" }
func (fake) Context() context.Context { return context.Background() }
func (fake) FailNow()                 { runtime.Goexit() }
func (fake) Skipped() bool            { return false }

func (t fake) Error(args ...any)                 { fmt.Fprintln(t.errors, args...) }
func (t fake) Errorf(format string, args ...any) { t.Error(fmt.Sprintf(format, args...)) }
func (t fake) Fatal(args ...any)                 { t.Error(args...); t.FailNow() }
func (t fake) Fatalf(format string, args ...any) { t.Fatal(fmt.Sprintf(format, args...)) }
func (t fake) Failed() bool                      { return t.errors.Len() > 0 }
func (t fake) Logf(format string, args ...any)   { fmt.Fprintf(t.logs, format+"\n", args...) }

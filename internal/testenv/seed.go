package testenv

import (
	"flag"
	"testing"
)

// RunSeeded is a TestMain under which rapid draws the same cases every time, unless -rapid.seed is given.
func RunSeeded(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

//go:build !linux

package main

import (
	"fmt"
	"os"

	"github.com/sccheck/sccheck/internal/cli"
)

func main() {
	fmt.Fprintln(os.Stderr, "sccheck-mpi runs on Linux only: use `sccheck check`")
	os.Exit(int(cli.BadInput))
}

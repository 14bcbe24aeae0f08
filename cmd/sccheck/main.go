// Command sccheck checks protocols in which agents make and discharge commitments.
package main

import (
	"os"

	"github.com/sccheck/sccheck/internal/cli"
)

func main() {
	os.Exit(int(cli.Main(cli.Interruptible(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)))
}

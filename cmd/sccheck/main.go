// Command sccheck checks protocols in which agents make and discharge commitments.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/sccheck/sccheck/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills the process
	os.Exit(int(cli.Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)))
}

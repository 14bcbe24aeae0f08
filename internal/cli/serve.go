package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/area"
	"github.com/sccheck/sccheck/internal/livepage"
	"github.com/sccheck/sccheck/internal/wire"
)

type serveFlags struct {
	listen, http              string
	name                      string
	domains, peers, agents    []string
	policies, log, secretFile pathName
	json                      bool
}

const loopback = "127.0.0.1"

func (a *app) serveCommand() *cobra.Command {
	f := serveFlags{policies: defaultPolicies}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run an area in which live agents talk, and watch who owes what",
		Long: `Run an area in which live agents talk, and watch who owes what.

Agents exchange FIPA ACL strings or JSON lines over TCP, so nc is a client. The
sender of a connection's first message is its agent. The coordinator, lac, takes
the requests register, list, resolve NAME and start NAME. A domain takes join,
withdraw and members, and rebroadcasts all else that a member sends it.

An ADDR is HOST:PORT, or a PORT on this machine. To listen beyond this machine,
set a shared secret in ` + wire.EnvSecret + ` or --secret-file.

Exit code: 0 when Ctrl-C, SIGTERM or SIGHUP stops it, 2 for bad usage or a log
that cannot be written.`,
		Example: `  sccheck serve --listen 7001 --http 8001 --domain market --log market.log
  sccheck serve --listen 7002 --peer 7001 --agent van=./van
  sccheck serve --json                     # on free ports, which it prints`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := f.config()
			if err != nil {
				return usageError(cmd, "%v", err)
			}
			return a.serve(cmd.Context(), config, &f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", loopback+":0", "where agents connect: `ADDR`; port 0 is any free one")
	flags.StringVar(&f.http, "http", loopback+":0", "where the live page is: `ADDR`")
	flags.StringArrayVar(&f.domains, "domain", nil, "hold a cooperation domain of this `NAME`; repeatable")
	flags.Var(&f.policies, "policies", "the policies in force: `fipa|casa|FILE`")
	flags.Var(&f.log, "log", "add each message to `FILE`, for observe")
	flags.StringVar(&f.name, "area", "", "the `NAME` by which other areas know this one (default: its address)")
	flags.StringArrayVar(&f.peers, "peer", nil, "exchange messages with the area at `ADDR`; repeatable")
	flags.StringArrayVar(&f.agents, "agent", nil, "let lac start an agent on request: `NAME=COMMAND`; repeatable")
	flags.Var(&f.secretFile, "secret-file", "read the shared secret from `FILE`")
	flags.BoolVar(&f.json, "json", false, "print the addresses, and then each report, as JSON Lines")
	_ = cmd.RegisterFlagCompletionFunc("policies", completePolicies) // it fails only for an unknown flag
	return cmd
}

// config checks the flags, and completes the addresses among them.
func (f *serveFlags) config() (area.Config, error) {
	config := area.Config{Name: f.name, Domains: f.domains}
	var err error
	if config.Secret, err = f.secret(); err != nil {
		return config, err
	}
	if f.listen, err = listenAddress("--listen", f.listen, config.Secret); err != nil {
		return config, err
	}
	if f.http, err = listenAddress("--http", f.http, config.Secret); err != nil {
		return config, err
	}
	for _, peer := range f.peers {
		host, port, err := splitAddress("--peer", peer)
		if err != nil {
			return config, err
		}
		config.Peers = append(config.Peers, net.JoinHostPort(host, port))
	}
	for _, agent := range f.agents {
		name, command, _ := strings.Cut(agent, "=")
		if strings.TrimSpace(command) == "" {
			return config, fmt.Errorf("--agent %q: want NAME=COMMAND", agent)
		}
		config.Programs = append(config.Programs, area.Program{Name: name, Command: command})
	}
	return config, config.Check()
}

// secret comes from a file or the environment, since any user can read a command line.
func (f *serveFlags) secret() (string, error) {
	if f.secretFile == "" {
		return os.Getenv(wire.EnvSecret), nil
	}
	text, err := os.ReadFile(string(f.secretFile))
	if err != nil {
		return "", errors.New(errorText(err))
	}
	secret := strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
	if secret == "" {
		return "", fmt.Errorf("%s holds no secret", f.secretFile)
	}
	return secret, nil
}

func splitAddress(flag, address string) (host, port string, err error) {
	host, port = loopback, address
	if strings.Contains(address, ":") {
		host, port, _ = net.SplitHostPort(address) // an error leaves no port
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", "", fmt.Errorf("%s %q: want HOST:PORT, or a PORT on this machine", flag, address)
	}
	return host, port, nil
}

func listenAddress(flag, address, secret string) (string, error) {
	host, port, err := splitAddress(flag, address)
	if err == nil && secret == "" && !livepage.IsLoopback(host) {
		err = fmt.Errorf("%s %s is open to other machines, which needs a shared secret: set %s or give --secret-file, or listen on %s:%s",
			flag, address, wire.EnvSecret, loopback, port)
	}
	return net.JoinHostPort(host, port), err
}

func (a *app) serve(ctx context.Context, config area.Config, f *serveFlags) error {
	var err error
	if config.Policies, _, err = a.loadPolicies(string(f.policies)); err != nil {
		return err
	}
	// Until the end, neither a second signal nor a closed pipe may kill the process: that would leave its children.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	agents, err := net.Listen("tcp", f.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer agents.Close()
	browsers, err := net.Listen("tcp", f.http)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	defer browsers.Close()
	if f.log != "" {
		log, err := openForLines(string(f.log))
		if err != nil {
			return err
		}
		defer log.Close()
		config.Log = log
	}

	printer := newEventPrinter(a.out, f.json)
	hostname, _ := os.Hostname() // without one, the port alone names the area
	config.Name, config.Address = cmp.Or(config.Name, reachAt(agents, hostname)), reachAt(agents, loopback)
	config.Output, config.Report = a.err, printer.queue
	running, err := area.New(config)
	if err != nil {
		return err
	}
	running.Serve(agents)
	page := livepage.NewServer(running, config.Secret)
	go page.Serve(browsers)
	defer page.Close()
	printer.start(agents.Addr().String(), browsers.Addr().String())
	defer printer.finish()

	select {
	case <-ctx.Done():
	case <-running.Failed():
	}
	if err := running.Close(); err != nil {
		return fmt.Errorf("cannot write the log: %s", errorText(err))
	}
	return nil
}

// reachAt gives the address of a listener, with a host in place of "every interface".
func reachAt(listener net.Listener, host string) string {
	if address := listener.Addr().(*net.TCPAddr); address.IP.IsUnspecified() {
		return net.JoinHostPort(host, strconv.Itoa(address.Port))
	}
	return listener.Addr().String()
}

// openForLines opens a file to add to, and ends a last line that a kill has cut off.
func openForLines(name string) (*os.File, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	last := []byte{'\n'}
	if size, _ := file.Seek(0, io.SeekEnd); size > 0 { // a pipe has no size
		_, err = file.ReadAt(last, size-1)
	}
	if err == nil && last[0] != '\n' {
		_, err = file.WriteString("\n")
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/internal/conform"
	"github.com/sccheck/sccheck/internal/limit"
)

const (
	defaultStepTimeout = 3 * time.Second
	crashSteps         = 300 // about as many take as long as it does to start a process
)

// conformBudget is a few seconds' worth for a script.
var conformBudget = conform.Budget{Steps: 12_000, Crashes: 50}

type conformFlags struct {
	selection
	role            string
	runs, maxStates count
	seed            seedFlag
	limits
	stepTimeout duration
	replay      pathName
	files       files
	json        bool
}

func (a *app) conformCommand() *cobra.Command {
	var f conformFlags
	cmd := &cobra.Command{
		Use:   "conform JOB --role ROLE -- COMMAND...",
		Short: "Test a real agent, in any language, against its job",
		Long: `Test a real agent against its job. COMMAND plays the first agent of ROLE, and
random runs play the other agents, the network and the clock. At a crash the
command is killed. A failure is shrunk and drawn.

The command reads one JSON object a line, and answers each with one:

  {"event": "start", "now": 0, "self": "server", "agents": {...}, "dir": PATH}
  {"event": "message", "now": 0, "message": "pay", "from": "client", "with": {}}
  {"event": "tick", "now": 1}
  {"event": "restart", ...}        as start, but dir is as the crash left it

  {"send": [{"message": "paid", "to": "client", "with": {}}]}       or just {}

Exit code: 0 if it conforms, 1 if it deviates, 2 for bad input or a line that is
not this protocol, 3 if the time ran out or too many states could explain it.`,
		Example: `  sccheck conform job.yaml --role server -- python3 server.py
  sccheck conform job.yaml --role server --out out -- node server.js
  sccheck conform job.yaml --role server --replay failure.json -- ./server`,
		ValidArgsFunction: completeJobs,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch dash := cmd.ArgsLenAtDash(); {
			case dash != 1 || len(args) == 1:
				return usageError(cmd, "conform needs a job, then --, and then the command that plays the agent")
			case f.role == "":
				return usageError(cmd, "conform needs --role, the role that the command plays")
			case f.replay != "" && (f.runs > 0 || f.seed.given):
				return usageError(cmd, "--replay plays one saved run, so it cannot go with --runs or --seed")
			}
			return a.conform(cmd.Context(), args[0], args[1:], &f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.role, "role", "", "the `ROLE` whose first agent the command plays")
	f.selection.addFlags(cmd, "this variant, in place of the job as written")
	flags.Var(&f.runs, "runs", "make this many runs (default: a few seconds' worth)")
	f.seed.addFlag(cmd)
	flags.Var(&f.replay, "replay", "play only the failure that --out has saved in `FILE`")
	f.limits.addFlags(cmd, "it all")
	flags.Var(&f.stepTimeout, "step-timeout", "the most time for one answer (default "+defaultStepTimeout.String()+")")
	flags.Var(&f.maxStates, "max-states", "the most states that may explain one run (default "+grouped(conform.DefaultMaxStates)+")")
	f.files.addOutFlag(cmd)
	cmd.Flag("out").Usage = "write `DIR`/index.html, and a failure as .json, .dot and .svg"
	f.files.addJUnitFlag(cmd)
	flags.BoolVar(&f.json, "json", false, "print one line of JSON, and nothing else")
	_ = cmd.RegisterFlagCompletionFunc("replay", completeRuns) // it fails only for an unknown flag
	return cmd
}

func (a *app) conform(ctx context.Context, jobName string, command []string, f *conformFlags) error {
	began := time.Now()
	ctx, cancel := f.within(ctx)
	defer cancel()
	if err := f.files.open(append([]string{jobName, string(f.replay)}, command...)...); err != nil {
		return err
	}
	t, err := a.loadOne(ctx, jobName, f.selection)
	if err != nil {
		return err
	}
	if open := t.job.AnyRole(); open != nil {
		return fmt.Errorf("%s: conform needs a number of agents for role %s: add --set roles.%[2]s=3", t.name, open.Name)
	}
	role, err := conform.Role(t.job, f.role)
	if err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	f.seed.pickIfMissing()
	p := newProgress(a.err, t.name)
	agent := conform.NewCommand(command, t.job, role)
	test, err := conform.New(ctx, t.job, role, agent, conform.Options{
		StepLimit: cmp.Or(time.Duration(f.stepTimeout), defaultStepTimeout), MaxStates: int(f.maxStates),
		CrashCost: crashSteps, PeerField: `a "to"`, Progress: func(runs int) { p.show(counted(runs, "run")) },
	})
	if err != nil {
		return err
	}
	var script conform.Script
	if f.replay != "" {
		if script, err = test.Load(string(f.replay)); err != nil {
			return err
		}
	}

	r := &conformResult{conformFlags: f, task: t, jobArg: jobName, command: command, agent: string(role.Agent(0))}
	err = r.find(test, agent, script)
	p.erase()
	switch {
	case whyStopped(err) != "":
		r.unknown = whyStopped(cmp.Or(limit.Reached(ctx), err))
	case err != nil:
		return err
	}
	r.seconds = time.Since(began).Seconds()
	return a.tellConformance(r)
}

// find runs the test, and leaves no process.
func (r *conformResult) find(test conform.Test, agent *conform.Command, script conform.Script) (err error) {
	if r.replay != "" {
		r.fault, err = test.Replay(script)
	} else {
		budget := conformBudget
		budget.Runs = int(r.conformFlags.runs)
		r.fault, err = test.Hunt(r.seed.value, budget)
	}
	r.runs = test.Runs()
	if r.fault == nil {
		r.unknown, r.warnings = test.Unjudged(), test.Warnings()
		r.neverMade, r.neverMet = test.Coverage()
	}
	err = cmp.Or(agent.Stop(), err)
	if err != nil || r.fault == nil || r.fault.Misconduct {
		return err
	}
	if r.replay != "" {
		r.fault.Detail = agent.Stderr()
		return nil
	}
	// A new process gives the standard error of this run alone, and shows whether the saved run is a test of anything.
	again, err := test.Replay(r.fault.Script)
	stopErr := agent.Stop()
	if again == nil && err == nil {
		r.warnings = append(r.warnings, "the failure did not come again in a new process: the agent may be random, or keep something from one run to the next")
	}
	r.fault.Detail = agent.Stderr()
	return stopErr
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/props"
)

// searchFlags is the flags that limit and tune each search of a command.
type searchFlags struct {
	workers, maxStates count
	reduce             *choice
}

func (s *searchFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	s.reduce = oneOf("all", "none")
	flags.Var(&s.maxStates, "max-states", "stop each search after about this many states")
	flags.Var(&s.workers, "workers", "search with this many threads (default: all cores)")
	flags.Var(s.reduce, "reduce", "none turns off symmetry and other shortcuts; verdicts do not depend on it")
}

func (s *searchFlags) options(l limits) props.Options {
	return props.Options{
		Workers: int(s.workers), NoReduction: s.reduce.value == "none", MaxStates: int(s.maxStates), MaxMemory: uint64(l.maxMemory),
	}
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/sccheck/sccheck/props"
)

// searchFlags is the flags that limit and tune each search of a command.
type searchFlags struct {
	workers, maxStates count
	maxMemory          byteSize
	reduce             *choice
}

func (s *searchFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	s.reduce = oneOf("all", "none")
	flags.Var(&s.maxStates, "max-states", "stop each search after about this many states")
	flags.Var(&s.maxMemory, "max-memory", "stop each search at this much memory, such as 2GiB (default: most of what is free)")
	flags.Var(&s.workers, "workers", "search with this many threads (default: all cores)")
	flags.Var(s.reduce, "reduce", "none turns off symmetry and other shortcuts; verdicts do not depend on it")
}

func (s *searchFlags) options() props.Options {
	return props.Options{
		Workers: int(s.workers), NoReduction: s.reduce.value == "none", MaxStates: int(s.maxStates), MaxMemory: uint64(s.maxMemory),
	}
}

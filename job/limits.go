package job

import "github.com/sccheck/sccheck/internal/expr"

// version is the latest version of the format.
const version = 1

// The limits on a job. Those on its text are in yamldoc, and those on its expressions in expr.
const (
	maxTicks    = expr.MaxTicks // windows, delay and clock offsets
	maxTimes    = 10_000        // times, lose and duplicate
	maxAgents   = 1_000         // in a role
	maxEveryone = 10_000        // agents in all
	maxPairs    = 100_000       // that have a move or a commitment between them
	maxEntries  = 1_000         // each of roles, commitments, moves and properties
	maxTokens   = 32            // in a move
	maxName     = 1_000         // characters
	maxVariants = 10_000
	maxWork     = 4 << 20 // the number of variants times the size of the job, which keeps reading them all quick
)

package job

import "github.com/sccheck/sccheck/internal/expr"

// version is the latest version of the format.
const version = 1

// The limits on a job. Those on its text are in yamldoc, and those on its expressions in expr.
const (
	maxTicks      = expr.MaxTicks // windows, delay and clock offsets
	maxTimes      = 10_000        // times, lose and duplicate
	maxAgents     = 1_000         // in a role
	maxEveryone   = 10_000        // agents in all
	maxPairs      = 100_000       // that have a move or a commitment between them
	maxEntries    = 1_000         // in each mapping of names, such as roles and moves
	maxTokens     = 32            // in a move
	maxStatements = 1_000         // in a move
	maxFields     = 32            // of a message, parameters of a move, and keys of a commitment
	maxSymbols    = 1_000         // in a list
	maxChoices    = 100_000       // combinations of a move's parameters
	maxKeyed      = 1_000         // combinations of a commitment's keys
	maxInstances  = 100_000       // of all commitments that have keys: pairs of agents times combinations
	maxCells      = 10_000        // in a table
	maxAllCells   = 100_000       // of all variables of all agents
	maxName       = 1_000         // characters
	maxVariants   = 10_000
	maxWork       = 4 << 20               // the number of variants times the size of the job, which keeps reading them all quick
	maxExpansion  = 2 * expr.MaxExpansion // over all the variants of a file
)

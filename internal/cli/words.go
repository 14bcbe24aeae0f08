package cli

import "github.com/sccheck/sccheck/internal/english"

// Short names for what nearly every message uses.
var (
	counted = english.Counted
	grouped = english.Grouped
	listed  = english.And
	plural  = english.Plural
)

package job

import _ "embed"

//go:embed schema.json
var schema string

// Schema gives the JSON Schema of a job, for editors. It checks keys, types and ranges. What names refer to, and the
// text of tokens and expressions, is beyond it.
func Schema() []byte { return []byte(schema) }

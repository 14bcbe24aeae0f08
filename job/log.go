package job

import "time"

// Log says where the records of a real system's log keep the parts of a message. Each path is dotted, and an empty
// one is the default.
type Log struct {
	Message, From, To, Conversation, Time string
	With                                  map[string]string // field: path
	Names                                 map[string]string // name in the log: message of the job
	Tick                                  time.Duration     // 0 if any number of ticks may pass between records

	Err error // the faults in `log`, as [Errors]. They leave the job valid, but no log can be read by it
}

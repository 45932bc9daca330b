// Package command is the command line: one kong struct for each command.
package command

import "io"

// Console is where a command writes: results to Out, and progress and messages to Err.
type Console struct{ Out, Err io.Writer }

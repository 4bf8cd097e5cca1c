// Package os stands in for the real one.
package os

import (
	"os"

	"oracle/tape"
)

func Exit(status int) { tape.Exit(status) }

var (
	Args       = os.Args
	Executable = os.Executable
	Getenv     = os.Getenv
	Hostname   = os.Hostname
	Open       = os.Open
	ReadFile   = os.ReadFile
	Setenv     = os.Setenv
	Stderr     = os.Stderr
)

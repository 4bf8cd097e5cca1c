package cmdline

import (
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/mbt/internal/spec"
)

// A Process is the system under test, as the command line gives it.
type Process struct {
	Args            []string
	Reuse, Lockstep bool
}

// SystemFlags choose the system under test.
type SystemFlags struct {
	flags            *pflag.FlagSet
	reuse, lockstep  bool
	Timeout, Silence time.Duration
}

// Define adds the flags.
func (s *SystemFlags) Define(flags *pflag.FlagSet) {
	s.flags = flags
	flags.BoolVar(&s.reuse, "reuse", false, `keep one SYSTEM for all tests; it must answer {"action": "reset"} with {"action": "ready"}`)
	flags.BoolVar(&s.lockstep, "lockstep", false, `SYSTEM ends its outputs for each input with {"action": "silence"}, so silence costs no time`)
	flags.Var((*cli.Seconds)(&s.Timeout), "timeout", "wait this `TIME` for a reply that is due (default 5s)")
	flags.Var((*cli.Seconds)(&s.Silence), "silence", "listen for this `TIME` where silence is allowed (default 100ms)")
}

// Process returns what follows --, or nil. Before that come so many files.
func (s *SystemFlags) Process(arguments []string, files int) (*Process, error) {
	dash := s.flags.ArgsLenAtDash()
	switch {
	case dash == len(arguments):
		return nil, errors.New("a command must follow --")
	case dash < 0 && (s.reuse || s.lockstep):
		return nil, errors.New("--reuse and --lockstep go with -- SYSTEM")
	case dash < 0:
		dash = len(arguments)
	}
	switch {
	case dash < files:
		return nil, errors.New("no FILE given: name a saved failure")
	case dash > files:
		return nil, fmt.Errorf("unexpected argument %q; put -- before the system's command", arguments[files])
	case dash == len(arguments):
		return nil, nil
	}
	_, err := exec.LookPath(arguments[dash])
	return &Process{Args: arguments[dash:], Reuse: s.reuse, Lockstep: s.lockstep}, err
}

// ErrNoSystem is for a command that needs a system, and has none.
var ErrNoSystem = errors.New("there is no system to test: end the command line with -- and its command, or give mbt.Main an adapter")

// DefineStrength adds --strength.
func DefineStrength(flags *pflag.FlagSet, strength *int) {
	flags.IntVarP(strength, "strength", "t", spec.DefaultStrength, "combine any `T` parameters of an input in every way")
}

package mbt

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/odds/odds/mbt/internal/cmdline"
)

const onlineHelp = `Usage: odds online MACHINE.mch [flags] -- SYSTEM ...

Tests a running system against a machine in B. SYSTEM is a command that reads each
call as a line of JSON, such as {"action": "put", "params": {"n": 1}}. It answers an
operation that has results with {"action": "return", "params": {"r": 2}}. The tester
steers towards what is not yet covered, or follows --scenarios or --reach. A failure
is shrunk, and saved for odds replay.

Exit status:
  0  pass
  1  fail: the system did what the machine does not allow
  2  bad usage, or a mistake in the machine
  3  inconclusive: a test could not be made, a goal was missed, or Ctrl-C came first
`

const machineReplayHelp = `Usage: odds replay MACHINE.mch FILE [flags] -- SYSTEM ...

Runs a failure that odds online has saved, up to 100 times if it did not always recur.
Give it the same flags about the machine. The exit status is 1 if the system still fails.
`

// MachineCommands returns the commands online, replay and liveness of the program odds. They are those
// that [Main] gives a model, for a B machine that the first argument names.
func MachineCommands() []*cobra.Command {
	m := new(Model[MachineState])
	c := commandLine{Definition: &m.definition, run: m.Run, replay: m.Replay}
	online, replay, liveness := c.testCommand(), c.replayCommand(), cmdline.Liveness(c.Definition, m.CheckTrace)
	online.Use, online.Short, online.Long = "online", "test a running system against a B machine", onlineHelp
	replay.Short, replay.Long = "run a failure that online has saved", machineReplayHelp
	liveness.Short = "decide LTL properties of a B machine within fairness, or judge traces"
	liveness.Long = strings.Replace(liveness.Long, "PROGRAM liveness", "odds liveness MACHINE.mch", 1)
	commands := []*cobra.Command{online, replay, liveness}
	for _, cmd := range commands {
		var f cmdline.MachineFlags
		f.Define(cmd.Flags())
		if cmd != liveness {
			f.DefineInvariant(cmd.Flags())
		}
		run := cmd.RunE
		cmd.RunE = func(cmd *cobra.Command, arguments []string) error {
			rest, err := f.Load(c.Definition, cmd.Flags(), arguments)
			if err != nil {
				return err
			}
			if cmd != liveness && cmd.ArgsLenAtDash() < 0 {
				return errors.New("there is no system to test: end the command line with -- and its command")
			}
			return run(cmd, rest)
		}
	}
	return commands
}

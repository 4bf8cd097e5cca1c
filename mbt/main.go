package mbt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/cmdline"
	"github.com/odds/odds/mbt/internal/spec"
)

// Main gives a model a command line, and exits. Its commands are scenarios, test, replay,
// check, export and liveness; docs/scenarios.md describes them.
//
//	func main() { mbt.Main(model, adapter) }
//
// The adapters, if any, lead to the system that is tested when the command line does not
// end in -- COMMAND. One that is an [io.Closer] is closed after use.
func Main[S any](m *Model[S], adapters ...Adapter) {
	if t := mainInTest.Swap(nil); t != nil {
		if len(t.adapters) > 0 {
			adapters = t.adapters
		}
		m.Test(t.T, t.options, adapters...)
		return
	}
	c := commandLine{Definition: &m.definition, adapters: adapters, programName: filepath.Base(os.Args[0]), run: m.Run, replay: m.Replay}
	d := c.Definition
	program := c.program(
		cmdline.Scenarios(d, m.Scenarios, len(adapters) > 0), c.testCommand(), c.replayCommand(),
		cmdline.Check(d), cmdline.Export(d), cmdline.Liveness(d, m.CheckTrace),
	)
	os.Exit(program.Run(os.Args[1:]))
}

// RunMain is [Model.Test] for the model that main gives to [Main], which then returns
// and reads no command line. With no adapters here it uses Main's. Generated tests call it.
func RunMain(t T, main func(), options Options, adapters ...Adapter) {
	t.Helper()
	oneMain.Lock()
	defer oneMain.Unlock()
	mainInTest.Store(&mainTest{t, options, adapters})
	defer mainInTest.Store(nil)
	main()
	if mainInTest.Load() != nil {
		t.Fatalf("main returned, and did not call mbt.Main")
	}
}

// A mainTest waits for a call of Main. A main has no parameters to take it there.
type mainTest struct {
	T
	options  Options
	adapters []Adapter
}

var (
	oneMain    sync.Mutex
	mainInTest atomic.Pointer[mainTest]
)

// A commandLine is a call of Main, without the model's type.
type commandLine struct {
	*spec.Definition
	adapters    []Adapter
	programName string
	run         func(context.Context, Options, ...Adapter) (*Result, error)
	replay      func(context.Context, string, Options, Adapter) (*Result, error)
}

const mainIntroduction = `PROGRAM is the model %s, with which it tests a running system.

Usage: PROGRAM COMMAND [flags] [-- SYSTEM ...]

SYSTEM is a command that reads inputs and writes outputs as lines of JSON, such
as {"action": "put", "params": {"n": 1}}. The exit status is 0 for an answer or
a pass, 1 for a failure, 2 for a mistake, and 3 for no verdict.
`

const mainExamples = `  PROGRAM test --junit report.xml -- python3 system.py
  PROGRAM scenarios --cover transitions -o scenarios_test.go
  PROGRAM check -p 'P=? [ F<=20 "deadlock" ]'
`

func (c commandLine) program(commands ...*cobra.Command) cli.Program {
	named := strings.NewReplacer("PROGRAM", c.programName).Replace
	for _, cmd := range commands {
		cmd.Long = named(cmd.Long)
	}
	return cli.Program{
		Name: c.programName, Introduction: named(fmt.Sprintf(mainIntroduction, show.Printable(c.Name))), Examples: named(mainExamples), Commands: commands,
	}
}

package target

import (
	"context"
	"errors"
	"time"

	"github.com/odds/odds/program"
)

// A TestFinder finds packages, and loads their tests.
type TestFinder interface {
	// Packages lists those that the patterns match and that have test files. It returns an error if they match none at all.
	Packages(ctx context.Context, config program.Config, patterns []string) ([]TestPackage, error)
	// Suite loads the tests of config.Target.
	Suite(ctx context.Context, config program.Config, runs func(test string) bool) (Suite, error)
}

// TestMainFile is where positions put the main function of a suite.
const TestMainFile = "_testmain.go"

// A TestPackage is a package that has test files.
type TestPackage struct {
	Path   string // its import path
	Target string // as a command names it
}

// A Suite is the tests of one package. Its Tests may be used at once.
type Suite interface {
	// Names lists the tests, fuzz tests and examples, in the order that go test runs them.
	Names() []string
	// Test returns a program that runs some of them as go test does. They must be in that order.
	Test(names []string, rules TestRules) (Test, error)
	// Imports reports whether --skip with this argument would skip anything.
	Imports(pattern string) bool
	Inputs() []string
}

// TestRules say how a test runs, beyond the config of its suite.
type TestRules struct {
	Run, Skip      string // as go test takes them
	Short, Verbose bool
	Leaks          bool // a goroutine that is left blocked is a failure
	Processors     int
	// Ticks, if set, replaces that of the config.
	Ticks bool
	// Clock, unless zero, replaces that of the config.
	Clock time.Time
	// Initialising, if set, is told when the initialisers of packages, or the loading of more of them, begin and end.
	// It may be told of an end again.
	Initialising func(begins bool)
}

// The outcomes of a [Test]. It can also panic, exit or never return.
const (
	TestPassed  = "passed"
	TestSkipped = "skipped"
	TestFailed  = "failed"
)

// Passes reports whether an outcome of a [Test] is no failure. An initialiser may end the program before any test.
func Passes(outcome string) bool {
	return outcome == TestPassed || outcome == TestSkipped || outcome == "exit 0"
}

// A Test is a program that runs one test or several, and ends at its first failure.
type Test interface {
	Target
	// Met says what the latest System or Walker has come across.
	Met() Encounters
	// Variables says which of them it has touched. It must come before Release.
	Variables() Variables
	// Release lets other tests reuse what the systems and walkers so far have built. Those must not be used again.
	Release()
	// Replay is Run, with the words of the test's failure.
	Replay(ctx context.Context, execution program.Execution) (TestEnding, error)
}

// Encounters are the things in a test that can make runs differ.
type Encounters struct {
	Chance, Choice bool
	MapOrder       bool // it is among the choices
	Clock          bool // it is read
	Processors     bool // their number is asked for
	Assumptions    []string
}

// Variables are those that outlast a test, by name.
type Variables struct {
	Used    []string
	Changed []string // in themselves, or in what they lead to
}

// A TestEnding is how one run of a test ended.
type TestEnding struct {
	Outcome string // TestPassed, TestSkipped or TestFailed
	Test    string // the subtest that failed, if that is known
	Message string // why it failed or was skipped
}

// ErrClockStart is wrapped by the refusal of a program that depends on the time at which it starts.
var ErrClockStart = errors.New("the program depends on when it starts")

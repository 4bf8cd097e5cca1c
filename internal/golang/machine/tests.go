package machine

import (
	"slices"
	"strconv"

	"github.com/odds/odds/internal/golang/machine/race"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/internal/testname"
)

// A Test says which tests of a suite the program runs, and how.
type Test struct {
	target.TestRules
	Names  []string
	Filter testname.Filter
	// Ended, if set, is told how the model of package testing has ended a run.
	Ended func(target.TestEnding)
}

// testOutcomes go by the numbers that package odds/machine gives them.
var testOutcomes = [...]string{target.TestPassed, target.TestSkipped, target.TestFailed}

// test returns the test that the program runs, or an empty one.
func (im *Image) test() *Test {
	if im.Options.Test == nil {
		return &noTest
	}
	return im.Options.Test
}

var noTest Test

// TellInitialising calls Initialising, if there is a test and it has that.
func (t *Test) TellInitialising(begins bool) {
	if t != nil && t.Initialising != nil {
		t.Initialising(begins)
	}
}

// Reassignable reports whether the image can go on to another test of its suite.
func (im *Image) Reassignable() bool {
	return im.restart != nil && !im.restart.concurrent && !im.restart.early
}

// Reassign gives the image to another test, whose rules must differ only in Test and Seeds, and in nothing that the image rests on.
func (im *Image) Reassign(rules Options) {
	im.Options, im.startedGoroutine, im.observations = rules, false, observations{}
	im.meet(rules.Seeds.current())
	clear(im.otherOrderAccesses)
	for i := range im.statics {
		im.statics[i].used, im.statics[i].written, im.statics[i].readUnrecorded = false, false, false
	}
}

// OfImages lists the needs that shape an image's code or its static objects.
func (p *SeedPlan) OfImages() []SeedNeed {
	return slices.DeleteFunc(p.current(), SeedNeed.isOfSchedules)
}

var testRoutines = Routines{
	"machine.testSetup": func(c Call) {
		var setup uint64
		if c.image.test().Names != nil {
			setup = c.image.FuncValue(c.image.Function(c.image.Package("testing").Func("oddsSetup")))
		}
		c.Give(setup)
	},
	"machine.EndTest":        endTest,
	"machine.InTest":         func(c Call) { c.GiveBool(slices.ContainsFunc(c.frames, Frame.runsTest)) },
	"machine.leaveTest":      leaveTest,
	"machine.TestProcessors": testProcessors,
	"machine.overshoot":      func(c Call) { c.GiveBool(c.image.Options.Test != nil) },
	"machine.acquireAll":     acquireAll,
	"machine.waitsForLock":   func(c Call) { c.GiveBool(c.waitsForLock()) },

	"testing.oddsSelected":   selectedTest,
	"testing.oddsShort":      func(c Call) { c.GiveBool(c.image.test().Short) },
	"testing.oddsVerbose":    func(c Call) { c.GiveBool(c.image.test().Verbose) },
	"testing.oddsRewrite":    func(c Call) { c.GiveText([]byte(testname.Rewrite(c.String(0)))) },
	"testing.oddsSelects":    func(c Call) { c.GiveBool(c.image.test().Filter.Selects(c.String(0))) },
	"testing.oddsKeepsNames": func(c Call) { c.GiveBool(c.image.keepsTestNames()) },
	"testing.oddsNeedNames": func(c Call) {
		if !c.image.keepsTestNames() {
			c.image.Require(needsTestNames)
		}
	},
}

// selectedTest is func(n int) string.
func selectedTest(c Call) {
	var name string
	if names := c.image.test().Names; c.Int(0) < len(names) {
		name = names[c.Int(0)]
	}
	c.Give(c.image.Text(name), uint64(len(name)))
}

// needsTestNames says that the program asks for the name of a subtest.
const needsTestNames SeedNeed = 1 << 61

func (im *Image) keepsTestNames() bool {
	return im.Options.Stdout != nil || im.Meets(needsTestNames) || im.test().Filter.ChoosesSubtests()
}

// runsTest reports whether the frame stands for the start of a test's goroutine.
func (f Frame) runsTest() bool { return f.Fn.Name == "testing.tRunner" }

func leaveTest(c Call) {
	c.unprovable()
	depth := len(c.frames) - 1
	for !c.frames[depth].runsTest() {
		depth--
	}
	c.frames = c.frames[:depth]
}

// endTest is func(how int, name, message string).
func endTest(c Call) {
	outcome := testOutcomes[c.Int(0)]
	ending := Ending{Kind: Exited, Outcome: []byte(outcome)}
	// Only after a return of the main goroutine may the others go on, to see whether they leak.
	if outcome != target.TestFailed && c.current == 0 {
		ending.Kind = Returned
		if !c.m.mayReturn() {
			return
		}
	} else if !c.m.hasTurn(concluding) {
		return
	}
	if tell := c.image.test().Ended; tell != nil {
		tell(target.TestEnding{Outcome: outcome, Test: c.String(1), Message: c.String(2)})
	}
	c.m.finish(ending, nil)
}

func testProcessors(c Call) {
	count := c.image.test().Processors
	if count > 0 {
		c.image.note(&c.image.countedProcessors)
		c.Assume("the number of processors is " + strconv.Itoa(count) + "; -cpu gives another")
	}
	c.GiveInt(count)
}

// CountedProcessors reports whether a test has asked for the number of processors.
func (im *Image) CountedProcessors() bool { return im.countedProcessors }

// ReadClock reports whether any run has.
func (im *Image) ReadClock() bool { return im.readClock }

func acquireAll(c Call) {
	if c.ordering() == nil {
		return
	}
	carrier := race.Carrier{At: race.Address(c.image.runtimeVariable("idler"))}
	for _, g := range c.all {
		c.races.Release(&g.order, carrier)
	}
	c.forgetFresh()
	c.races.Acquire(c.ordering(), carrier)
	c.races.Clear(carrier)
}

// lockers are the calls in which a goroutine waits for a mutex.
var lockers = []string{"(*sync.Mutex).Lock", "(*sync.RWMutex).Lock", "(*sync.RWMutex).RLock"}

func (m *Memory) waitsForLock() bool {
	for t := range m.threads {
		if slices.ContainsFunc(t.frames, func(f Frame) bool { return slices.Contains(lockers, f.Fn.Name) }) {
			return true
		}
	}
	return false
}

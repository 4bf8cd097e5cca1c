package machine

import (
	"cmp"
	"go/token"
	"math"
	"strings"
	"time"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
)

// The clock starts in one of these seconds of Unix time: from 2026 to 2099.
const earliestStart, startsInAll = 1767225600, 4102444800 - 1767225600

// clockSeconds gives the whole seconds of the clock's start.
func clockSeconds(c call) {
	first, start := int64(earliestStart), c.image.options.Clock
	if !start.IsZero() {
		first = start.Unix()
	}
	c.giveLazy(c.must(c.space.Add(c.unknown(startSeconds, startsInAll, !start.IsZero(), 0), lazy.Int(first))))
}

// clockFraction gives the nanoseconds past those seconds.
func clockFraction(c call) {
	var sum lazy.Value
	start, weight := c.image.options.Clock, uint64(1)
	for _, name := range [...]lazy.Name{startNanos, startMicros, startMillis} {
		digits := c.unknown(name, 1000, !start.IsZero(), uint64(start.Nanosecond())/weight%1000)
		sum = c.must(c.space.Add(sum, c.must(c.space.Mul(digits, lazy.Uint(weight)))))
		weight *= 1000
	}
	c.giveLazy(sum)
}

// localZone is func(seconds int64) (name string, offset int, start, end int64, isDST bool).
func localZone(c call) {
	zone := time.Local
	for _, pair := range c.image.options.Env {
		if name, ok := strings.CutPrefix(pair, "TZ="); ok {
			named, _ := time.LoadLocation(strings.TrimPrefix(name, ":"))
			zone = cmp.Or(named, time.UTC) // as Go does with a name that it cannot find
		}
	}
	t := time.Unix(int64(c.word(0)), 0).In(zone)
	name, offset := t.Zone()
	bound := func(t time.Time, open int64) uint64 {
		if t.IsZero() {
			return uint64(open)
		}
		return uint64(t.Unix())
	}
	start, end := t.ZoneBounds()
	c.give(uint64(c.newString([]byte(name))), uint64(len(name)), uint64(offset), bound(start, math.MinInt64), bound(end, math.MaxInt64), truth(t.IsDST()))
}

// A clockWatch is how a run has used the clock since its last state or draw.
// Virtual time stands still until the program sleeps, so a loop that waits for
// it to move would get another answer than a real one.
type clockWatch struct {
	clockRead     token.Pos // where it last read the clock
	comparedTimes bool
}

// stillReadsLimit is how often the clock may be read, between two states, while it stands still.
func (m *Machine) stillReadsLimit() int64 { return max(1<<20, m.image.options.Limits.Steps>>10) }

// stillLooksLimit is after how many random choices a program may still look at a clock that has not moved.
func (m *Machine) stillLooksLimit() int {
	return int(max(1000, m.image.options.Limits.Steps/1_000_000))
}

func noteClockRead(c call) {
	if c.permanent {
		return
	}
	c.clockRead = c.userPos()
	c.clockInRound = c.clockRead
	c.stillReads++
	if c.stillReads > c.stillReadsLimit() {
		refusal := c.image.watchesClock(c.clockRead)
		refusal.Advice, refusal.Costly = refusal.Advice+" or, if it does end, raise the limit with --max-steps", true
		panic(refusal)
	}
}

// noteDifference notices times that are compared as numbers.
func (m *Machine) noteDifference(x, y lazy.Value) {
	s := m.space
	if m.clockRead.IsValid() && s.DependsOn(x, startSeconds) && !s.DependsOn(m.must(s.Sub(x, y)), startSeconds) {
		m.comparedTimes = true
	}
}

// watchesClock reports whether the run has looked at the clock. To go on while a
// timer has a function to call is to do so, as a loop does that polls a context.
func (m *Machine) watchesClock() bool {
	return m.comparedTimes && m.clockRead.IsValid() || m.image.startedTimer && m.awaitsFunction()
}

// countLook counts a look at the clock in the state, and refuses one too many.
func (m *Machine) countLook() {
	where := m.clockRead
	if !where.IsValid() {
		where = m.userPos()
	}
	m.clockWatch = clockWatch{}
	looks := m.writable(pointer(m.image.Global(m.image.pkg(intrinsics).Var("stillLooks"))), code.Word)
	count := intIn(looks.bytes, 0) + 1
	if count > m.stillLooksLimit() {
		refusal := m.image.watchesClock(where)
		refusal.Advice, refusal.Fatal = refusal.Advice+" or, if it ends long before its deadline, raise the limit with --max-steps", true
		panic(refusal)
	}
	m.setWords(looks, uint64(count))
}

// watchesClock returns the refusal of a loop that reads the clock at pos.
func (im *Image) watchesClock(pos token.Pos) *Refusal {
	return &Refusal{
		Where:  im.source.Where(pos),
		Cause:  "a loop watches the clock, but time is virtual and moves only when the program sleeps or waits",
		Advice: "call time.Sleep in the loop",
	}
}

func init() {
	define(map[string]routine{
		"machine.StartSeconds":   clockSeconds,
		"machine.StartFraction":  clockFraction,
		"machine.LocalZone":      localZone,
		"machine.mark":           func(c call) { c.giveLazy(c.space.Mark()) },
		"machine.noteClockRead":  noteClockRead,
		"machine.NoteComparison": func(c call) { c.comparedTimes = true },
		"machine.noteTimePassed": func(c call) { c.stillReads, c.clockWatch = 0, clockWatch{} },
	})
}

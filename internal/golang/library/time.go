package library

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/golang/machine/arith"
)

var timeRoutines = machine.Routines{
	"machine.StartSeconds":  clockSeconds,
	"machine.StartFraction": clockFraction,
	"machine.LocalZone":     localZone,
	"machine.mark":          func(c call) { c.GiveLazy(c.Space().Mark()) },
}

// The clock starts in one of these seconds of Unix time: from 2026 to 2099.
const earliestStart, startsInAll = 1767225600, 4102444800 - 1767225600

// clockSeconds gives the whole seconds of the clock's start.
func clockSeconds(c call) {
	first, start := int64(earliestStart), c.Image().Options.Clock
	if !start.IsZero() {
		first = start.Unix()
	}
	c.GiveLazy(arith.Must(c.Space().Add(c.Unknown(machine.StartSeconds, startsInAll, !start.IsZero(), 0), lazy.Int(first))))
}

// clockFraction gives the nanoseconds past those seconds.
func clockFraction(c call) {
	var sum lazy.Value
	start, weight := c.Image().Options.Clock, uint64(1)
	for _, name := range [...]lazy.Name{machine.StartNanos, machine.StartMicros, machine.StartMillis} {
		digits := c.Unknown(name, 1000, !start.IsZero(), uint64(start.Nanosecond())/weight%1000)
		sum = arith.Must(c.Space().Add(sum, arith.Must(c.Space().Mul(digits, lazy.Uint(weight)))))
		weight *= 1000
	}
	c.GiveLazy(sum)
}

// localZone is func(seconds int64) (name string, offset int, start, end int64, isDST bool).
func localZone(c call) {
	zone := time.Local
	for _, pair := range c.Image().Options.Env {
		if name, ok := strings.CutPrefix(pair, "TZ="); ok {
			named, _ := time.LoadLocation(strings.TrimPrefix(name, ":"))
			zone = cmp.Or(named, time.UTC) // as Go does with a name that it cannot find
		}
	}
	t := time.Unix(int64(c.Word(0)), 0).In(zone)
	name, offset := t.Zone()
	bound := func(t time.Time, open int64) uint64 {
		if t.IsZero() {
			return uint64(open)
		}
		return uint64(t.Unix())
	}
	start, end := t.ZoneBounds()
	c.Give(uint64(c.NewString([]byte(name))), uint64(len(name)), uint64(offset), bound(start, math.MinInt64), bound(end, math.MaxInt64), arith.Truth(t.IsDST()))
}

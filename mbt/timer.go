package mbt

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/odds/odds/mbt/internal/gospace"
	"github.com/odds/odds/mbt/internal/spec"
)

// A Timer, anywhere in a model's state, is the time left until something happens. Convert a
// [time.Duration] to set it. The tester counts it down to zero, where it stays. See [Model.Wait].
//
// On the real clock the tester is sure only of whether a timer is at zero, so ask no more of it there.
type Timer = gospace.Timer

// Wait adds the input "wait", which lets one of the durations pass. It ends sooner if a [Timer]
// comes to zero. The tester does the waiting, and the adapter never gets this input.
// Inside [testing/synctest.Test] it takes no real time, and is exact.
func (m *Model[S]) Wait(durations ...time.Duration) {
	durations = slices.Clone(durations)
	p := From(spec.WaitParam, func(s S) (spans []string) {
		nearest := gospace.NearestTimer(reflect.ValueOf(&s))
		for _, d := range durations {
			spans = append(spans, spec.Sooner(d, nearest).String())
		}
		return spans
	})
	if len(durations) == 0 || slices.Min(durations) <= 0 {
		p.param.Mistake = errors.New("it needs one or more durations, each above 0")
	}
	m.Input(spec.WaitName, p).action.IsWait = true
}

// nearestTimer returns the least timer that runs in any candidate, or 0.
func (b *belief) nearestTimer() (nearest time.Duration) {
	for _, c := range b.candidates {
		nearest = spec.Sooner(nearest, c.node.timer)
	}
	return nearest
}

// lingers reports whether time may pass in a node. A hidden action that is owed comes first.
func (b *belief) lingers(n *node) bool { return n.due || b.quiet(n) }

// elapse returns the seeds that a wait leaves. It must not outlast the nearest timer.
func (b *belief) elapse(wait Event) (seeds []*candidate) {
	for _, c := range b.candidates {
		if !b.lingers(c.node) || !c.settled() && spec.WaitOf(wait) >= b.latency {
			continue
		}
		readings, _ := b.read(c, Input, wait)
		for _, r := range readings {
			b.note(r.edge)
			seeds = append(seeds, b.along(c, r.edge, r.bound))
		}
	}
	return seeds
}
